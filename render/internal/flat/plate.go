package flat

import (
	"image"
	"image/color"
	"math"
	"slices"
)

// mostDodges keeps a label in a crowd near the thing that it names.
const mostDodges = 4

// plates are the places that labels have taken on a picture.
type plates []image.Rectangle

// place moves a plate up or down until it covers no other, and takes that place. One that finds no
// room in the picture stays where it is.
func (p *plates) place(wanted, picture image.Rectangle, downward bool) image.Rectangle {
	bounds := wanted
	for dodges := 0; dodges <= mostDodges && bounds.Overlaps(picture); dodges++ {
		i := slices.IndexFunc(*p, bounds.Overlaps)
		if i < 0 {
			*p = append(*p, bounds)
			return bounds
		}
		shift := (*p)[i].Min.Y - bounds.Max.Y - 1
		if downward {
			shift = (*p)[i].Max.Y - bounds.Min.Y + 1
		}
		bounds = bounds.Add(image.Pt(0, shift))
	}
	return wanted
}

// plate is the mask of a rectangle with round corners.
type plate struct {
	bounds image.Rectangle
	radius float64
}

func (p plate) ColorModel() color.Model { return color.AlphaModel }
func (p plate) Bounds() image.Rectangle { return p.bounds }

func (p plate) At(x, y int) color.Color {
	beyond := func(at, low, high int) float64 { return max(p.radius-0.5-float64(min(at-low, high-1-at)), 0) }
	distance := math.Hypot(beyond(x, p.bounds.Min.X, p.bounds.Max.X), beyond(y, p.bounds.Min.Y, p.bounds.Max.Y))
	return color.Alpha{A: uint8(255 * min(max(p.radius+0.5-distance, 0), 1))}
}
