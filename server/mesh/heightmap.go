package mesh

import (
	"fmt"
	"image"
	"image/color"
	"slices"

	"github.com/pergola-sim/pergola/server/spatial"
)

const maxHeightmapSide = 4097

// Heightmap is a grid of heights, with at least two columns and two rows.
type Heightmap struct {
	Columns, Rows int
	// Heights holds row after row, each from 0 to 1. Columns run towards +X and rows
	// towards +Y, so the first row is the bottom of the picture.
	Heights []float32
}

// Point returns a point of the grid when it spans size, centred on the origin in X
// and Y and rising from 0 in Z. The two triangles of a cell share the diagonal from
// (column, row) to (column+1, row+1).
func (h *Heightmap) Point(column, row int, size spatial.Vec3) spatial.Vec3 {
	return spatial.V(
		float64(column)/float64(h.Columns-1)-0.5,
		float64(row)/float64(h.Rows-1)-0.5,
		float64(h.Heights[row*h.Columns+column]),
	).Mul(size)
}

// readHeightmap takes the heights from a picture's red. As in Gazebo, black is at
// the bottom and the brightest pixel, however dim, at the top.
func readHeightmap(path string, data []byte) (*Heightmap, error) {
	if isOtherPicture(path, data) {
		return nil, unsupportedError("Pergola reads heightmaps from PNG, JPEG and TGA pictures, and not from elevation models")
	}
	format, err := formatOf(path, data)
	if err != nil {
		return nil, err
	}
	size, _ := format.size(data) // formatOf has checked it.
	if min(size.X, size.Y) < 2 || max(size.X, size.Y) > maxHeightmapSide {
		return nil, fmt.Errorf("the heightmap has %d by %d pixels, expected from 2 to %d each way", size.X, size.Y, maxHeightmapSide)
	}
	picture, err := decodePicture(path, data)
	if err != nil {
		return nil, err
	}
	heights := make([]float32, 0, size.X*size.Y)
	for y := size.Y - 1; y >= 0; y-- {
		for x := range size.X {
			heights = append(heights, float32(redAt(picture, x, y)))
		}
	}
	highest := max(1, slices.Max(heights))
	for i := range heights {
		heights[i] /= highest
	}
	return &Heightmap{Columns: size.X, Rows: size.Y, Heights: heights}, nil
}

// redAt is not dimmed by the pixel's alpha.
func redAt(picture image.Image, x, y int) uint16 {
	switch c := picture.At(x, y).(type) {
	case color.NRGBA:
		return uint16(c.R) * 0x101
	case color.NRGBA64:
		return c.R
	default:
		red, _, _, _ := c.RGBA()
		return uint16(red)
	}
}
