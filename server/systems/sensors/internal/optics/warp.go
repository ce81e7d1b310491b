package optics

import (
	"image"
	"math"
)

// warp resamples a pinhole picture as a distorting lens would see it.
type warp struct {
	// source is the part of the pinhole's picture plane to draw. Barrel distortion
	// pulls in what lies outside the frame, so it may be larger than the picture.
	source image.Rectangle
	// samples holds, for each pixel, where in the plane its colour comes from, or NaN for black.
	samples []sample
}

// sample is a place at which whole numbers are the centres of pixels.
type sample struct{ x, y float32 }

func (c *Camera) newWarp() *warp {
	// The margin is bounded, as rays near the fold of a strong distortion run far out.
	marginX, marginY := min(c.width, maxSide-c.width)/2, min(c.height, maxSide-c.height)/2
	least := point{float64(-marginX), float64(-marginY)}
	most := point{float64(c.width + marginX - 1), float64(c.height + marginY - 1)}

	w := &warp{source: image.Rect(0, 0, 1, 1), samples: make([]sample, 0, c.width*c.height)}
	for row := range c.height {
		for column := range c.width {
			ray, found := c.distortion.undo(c.projection.ray(pixelCenter(column, row)))
			at := c.projection.project(ray)
			x, y := at.x-0.5, at.y-0.5
			if !found || x < least.x || y < least.y || x > most.x || y > most.y {
				w.samples = append(w.samples, sample{x: float32(math.NaN())})
				continue
			}
			w.samples = append(w.samples, sample{float32(x), float32(y)})
			w.source = w.source.Union(image.Rect(int(math.Floor(x)), int(math.Floor(y)), int(math.Ceil(x))+1, int(math.Ceil(y))+1))
		}
	}
	return w
}

// apply returns the distorted picture, given the RGB pixels of w.source.
func (w *warp) apply(source []byte) []byte {
	const one = 256 // the weights are in fixed point
	width, height := w.source.Dx(), w.source.Dy()
	picture := make([]byte, 3*len(w.samples))
	for i, s := range w.samples {
		if math.IsNaN(float64(s.x)) {
			continue
		}
		x := int(math.Round((float64(s.x) - float64(w.source.Min.X)) * one))
		y := int(math.Round((float64(s.y) - float64(w.source.Min.Y)) * one))
		left, across := 3*(x/one), x%one
		top, down := 3*width*(y/one), y%one
		right, bottom := 3*min(x/one+1, width-1), 3*width*min(y/one+1, height-1)
		for channel := range 3 {
			upper := int(source[top+left+channel])*(one-across) + int(source[top+right+channel])*across
			lower := int(source[bottom+left+channel])*(one-across) + int(source[bottom+right+channel])*across
			picture[3*i+channel] = byte((upper*(one-down) + lower*down + one*one/2) / (one * one))
		}
	}
	return picture
}
