// Package spatial holds the vectors, rotations and poses of the simulator.
//
// Its results are the same, bit for bit, on every processor. Go may fuse a*b+c
// into one instruction on some targets, even across inlined calls, so every
// product here is wrapped in float64(), which forbids that. The trigonometric
// functions are our own for the same reason.
package spatial

import "math"

// Vec3 is a point or a direction. The world's Z axis points up.
type Vec3 struct{ X, Y, Z float64 }

// V returns the vector (x, y, z).
func V(x, y, z float64) Vec3 { return Vec3{x, y, z} }

// Add returns a + b.
func (a Vec3) Add(b Vec3) Vec3 { return Vec3{a.X + b.X, a.Y + b.Y, a.Z + b.Z} }

// Sub returns a - b.
func (a Vec3) Sub(b Vec3) Vec3 { return Vec3{a.X - b.X, a.Y - b.Y, a.Z - b.Z} }

// Neg returns -a.
func (a Vec3) Neg() Vec3 { return Vec3{-a.X, -a.Y, -a.Z} }

// Scale returns a·s.
func (a Vec3) Scale(s float64) Vec3 {
	return Vec3{float64(a.X * s), float64(a.Y * s), float64(a.Z * s)}
}

// AddScaled returns a + b·s.
func (a Vec3) AddScaled(b Vec3, s float64) Vec3 {
	return Vec3{a.X + float64(b.X*s), a.Y + float64(b.Y*s), a.Z + float64(b.Z*s)}
}

// Mul multiplies component by component.
func (a Vec3) Mul(b Vec3) Vec3 {
	return Vec3{float64(a.X * b.X), float64(a.Y * b.Y), float64(a.Z * b.Z)}
}

// Dot returns the scalar product.
func (a Vec3) Dot(b Vec3) float64 {
	return float64(a.X*b.X) + float64(a.Y*b.Y) + float64(a.Z*b.Z)
}

// Cross returns the vector product a × b.
func (a Vec3) Cross(b Vec3) Vec3 {
	return Vec3{
		float64(a.Y*b.Z) - float64(a.Z*b.Y),
		float64(a.Z*b.X) - float64(a.X*b.Z),
		float64(a.X*b.Y) - float64(a.Y*b.X),
	}
}

// Length returns the Euclidean norm.
func (a Vec3) Length() float64 { return math.Sqrt(a.Dot(a)) }

// Normalized returns the unit vector along a, or zero if a is zero.
func (a Vec3) Normalized() Vec3 {
	length := a.Length()
	if length == 0 {
		return Vec3{}
	}
	return Vec3{a.X / length, a.Y / length, a.Z / length}
}

// IsFinite reports whether no component is infinite or NaN.
func (a Vec3) IsFinite() bool { return finite(a.X) && finite(a.Y) && finite(a.Z) }

func finite(x float64) bool { return math.Abs(x) <= math.MaxFloat64 }
