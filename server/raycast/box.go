package raycast

import (
	"math"

	"github.com/pergola-sim/pergola/server/spatial"
)

type vec = spatial.Vec3

// box is aligned with the axes.
type box struct{ low, high vec }

func emptyBox() box {
	inf := math.Inf(1)
	return box{vec{X: inf, Y: inf, Z: inf}, vec{X: -inf, Y: -inf, Z: -inf}}
}

// boxAround returns the box that reaches half from a centre along each axis.
func boxAround(centre, half vec) box { return box{centre.Sub(half), centre.Add(half)} }

// lesser and greater pass over a NaN in b, and are several times faster than min and max.
func lesser(a, b float64) float64 {
	if b < a {
		return b
	}
	return a
}

func greater(a, b float64) float64 {
	if b > a {
		return b
	}
	return a
}

func (b *box) include(other *box) {
	b.low = vec{X: lesser(b.low.X, other.low.X), Y: lesser(b.low.Y, other.low.Y), Z: lesser(b.low.Z, other.low.Z)}
	b.high = vec{X: greater(b.high.X, other.high.X), Y: greater(b.high.Y, other.high.Y), Z: greater(b.high.Z, other.high.Z)}
}

func (b *box) includePoint(p vec) { b.include(&box{p, p}) }

func (b *box) centre() vec { return b.low.Add(b.high).Scale(0.5) }

func (b *box) half() vec { return b.high.Sub(b.low).Scale(0.5) }

// area is in proportion to the chance that a ray meets the box.
func (b *box) area() float64 {
	size := b.high.Sub(b.low)
	return size.Dot(vec{X: size.Y, Y: size.Z, Z: size.X})
}

// padded returns a box that rounding cannot make a ray miss, if the ray meets what is in this one.
func (b *box) padded() box {
	centre, half := b.centre(), b.half()
	pad := float64(1e-6*half.Length()) + float64(1e-12*centre.Length())
	return boxAround(centre, half.Add(vec{X: pad, Y: pad, Z: pad}))
}

// moved returns the box around this one after a linear map and a shift.
func (b *box) moved(linear spatial.Mat3, shift vec) box {
	spread := spatial.Mat3{X: absolute(linear.X), Y: absolute(linear.Y), Z: absolute(linear.Z)}
	return boxAround(linear.Apply(b.centre()).Add(shift), spread.Apply(b.half()))
}

func absolute(v vec) vec { return vec{X: math.Abs(v.X), Y: math.Abs(v.Y), Z: math.Abs(v.Z)} }

func reciprocal(v vec) vec { return vec{X: 1 / v.X, Y: 1 / v.Y, Z: 1 / v.Z} }

// span is a stretch of a ray, in lengths of its direction. It is empty unless enter <= leave.
type span struct{ enter, leave float64 }

var (
	everywhere = span{math.Inf(-1), math.Inf(1)}
	nowhere    = span{math.Inf(1), math.Inf(-1)}
)

func (s span) exists() bool { return s.enter <= s.leave }

// between keeps the part between two planes, at distances from the origin along an axis.
// Inverse is one over the direction along that axis.
func (s span) between(low, high, inverse float64) span {
	if inverse < 0 {
		low, high = high, low
	}
	return span{greater(s.enter, low*inverse), lesser(s.leave, high*inverse)}
}

// within keeps the part in a box.
func (s span) within(b *box, origin, inverse vec) span {
	return s.between(b.low.X-origin.X, b.high.X-origin.X, inverse.X).
		between(b.low.Y-origin.Y, b.high.Y-origin.Y, inverse.Y).
		between(b.low.Z-origin.Z, b.high.Z-origin.Z, inverse.Z)
}
