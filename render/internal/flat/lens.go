// Package flat lays out an overlay's lines, dots, triangles, outlines and text in
// the picture. It works on the processor, in double precision, so that any number
// of shapes is one draw call and a line through the camera keeps its width.
package flat

import (
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/spatial"
)

// Lens is a window's camera, with square pixels and its axis through the middle of the picture.
type Lens struct {
	Pose          spatial.Pose
	Width, Height float64
	// Focal is in pixels, or in pixels per metre if Orthographic.
	Focal        float64
	Orthographic bool
	Near, Far    float64
	// ZeroToOne is whether clip space runs from 0 to 1 in depth, and not from -1.
	ZeroToOne bool
	// Scale is the pixels in a unit of an overlay's widths.
	Scale float64
}

// spot is a point of the picture, in pixels right and up from its middle, with its distance in metres.
type spot struct{ x, y, distance float64 }

// divisor returns the w of a point that is so far ahead.
func (l *Lens) divisor(distance float64) float64 {
	if l.Orthographic {
		return 1
	}
	return distance
}

// spot takes a point in the camera's frame.
func (l *Lens) spot(seen spatial.Vec3) spot {
	perMetre := l.Focal / l.divisor(seen.X)
	return spot{-seen.Y * perMetre, seen.Z * perMetre, seen.X}
}

// clipDepth returns the z, in clip space, of a point that is so far ahead. Depth runs from 1, near, to 0, far.
func (l *Lens) clipDepth(distance float64) float64 {
	z := (l.Far - distance) / (l.Far - l.Near)
	if !l.Orthographic {
		z *= l.Near
	}
	if !l.ZeroToOne {
		z = 2*z - l.divisor(distance)
	}
	return z
}

// lifted returns the depth of a point that is brought so many pixels' widths nearer.
func (l *Lens) lifted(distance, pixels float64) float32 {
	distance = max(distance-pixels*l.divisor(distance)/l.Focal, l.Near*1.001)
	return float32(l.clipDepth(distance) / l.divisor(distance))
}

// visible returns which stretch of a segment, from 0 to 1, is in the picture or within a margin of it.
func (l *Lens) visible(a, b spatial.Vec3, margin float64) (from, to float64, seen bool) {
	if !b.Sub(a).IsFinite() {
		return 0, 0, false
	}
	across, up := (l.Width/2+margin)/l.Focal, (l.Height/2+margin)/l.Focal
	inside := func(p spatial.Vec3) [6]float64 {
		w := l.divisor(p.X)
		return [...]float64{p.X - l.Near, l.Far - p.X, w*across - p.Y, w*across + p.Y, w*up - p.Z, w*up + p.Z}
	}
	starts, ends := inside(a), inside(b)
	from, to = 0, 1
	for i, start := range starts {
		switch end := ends[i]; {
		case start < 0 && end < 0:
			return 0, 0, false
		case start < 0:
			from = max(from, start/(start-end))
		case end < 0:
			to = min(to, start/(start-end))
		}
	}
	return from, to, from <= to
}

// Size returns a width or size that was asked for, or the usual one if none was, within a limit.
func Size(asked, usual, most float64) float64 {
	if asked > 0 {
		return min(asked, most)
	}
	return usual
}

// paint is a linear colour and its alpha, each from 0 to 1.
type paint [4]float32

func paintOf(c sdf.Color) (p paint) {
	for i, value := range [...]float64{c.R, c.G, c.B, c.A} {
		if value > 0 {
			p[i] = float32(min(value, 1))
		}
	}
	return p
}

func (p paint) toward(other paint, share float64) paint {
	for i := range p {
		p[i] += (other[i] - p[i]) * float32(share)
	}
	return p
}
