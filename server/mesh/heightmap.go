package mesh

import "github.com/pergola-sim/pergola/server/spatial"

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
