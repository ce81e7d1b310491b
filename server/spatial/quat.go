package spatial

import "math"

// Quat is a rotation, as a unit quaternion. The zero value is not a rotation:
// start from [NoRotation].
type Quat struct{ W, X, Y, Z float64 }

// NoRotation returns the rotation that changes nothing.
func NoRotation() Quat { return Quat{W: 1} }

// AxisAngle returns the right-handed turn by angle radians about a unit axis.
func AxisAngle(axis Vec3, angle float64) Quat {
	sin, cos := Sincos(float64(angle * 0.5))
	v := axis.Scale(sin)
	return Quat{cos, v.X, v.Y, v.Z}
}

// FromRotationVector returns the turn about a vector by its length, in radians.
func FromRotationVector(v Vec3) Quat { return AxisAngle(v.Normalized(), v.Length()) }

// RPY returns the rotation that SDF writes as roll, pitch and yaw: turns about
// the fixed X, Y and Z axes, in that order.
func RPY(roll, pitch, yaw float64) Quat {
	return AxisAngle(Vec3{Z: 1}, yaw).Mul(AxisAngle(Vec3{Y: 1}, pitch)).Mul(AxisAngle(Vec3{X: 1}, roll))
}

// Between returns the shortest turn that takes one unit vector onto another.
func Between(from, to Vec3) Quat {
	// The half-way vector stays accurate for nearly opposite inputs, where 1 + from·to does not.
	half := from.Add(to)
	if half.Dot(half) < 1e-20 {
		axis := from.Cross(Vec3{X: 1})
		if axis.Dot(axis) < 0.1 {
			axis = from.Cross(Vec3{Y: 1})
		}
		return Quat{0, axis.X, axis.Y, axis.Z}.Normalized()
	}
	axis := from.Cross(half)
	return Quat{float64(0.5 * half.Dot(half)), axis.X, axis.Y, axis.Z}.Normalized()
}

// Mul returns the rotation that applies r first and then q.
func (q Quat) Mul(r Quat) Quat {
	return Quat{
		float64(q.W*r.W) - float64(q.X*r.X) - float64(q.Y*r.Y) - float64(q.Z*r.Z),
		float64(q.W*r.X) + float64(q.X*r.W) + float64(q.Y*r.Z) - float64(q.Z*r.Y),
		float64(q.W*r.Y) - float64(q.X*r.Z) + float64(q.Y*r.W) + float64(q.Z*r.X),
		float64(q.W*r.Z) + float64(q.X*r.Y) - float64(q.Y*r.X) + float64(q.Z*r.W),
	}
}

// Inverse returns the rotation that undoes q.
func (q Quat) Inverse() Quat { return Quat{q.W, -q.X, -q.Y, -q.Z} }

// Rotate turns v by q.
func (q Quat) Rotate(v Vec3) Vec3 {
	u := Vec3{q.X, q.Y, q.Z}
	t := u.Cross(v)
	t = t.Add(t)
	return v.AddScaled(t, q.W).Add(u.Cross(t))
}

// Normalized returns q with unit length. The zero quaternion, which is what an
// omitted orientation decodes to, becomes [NoRotation].
func (q Quat) Normalized() Quat {
	length := math.Sqrt(float64(q.W*q.W) + float64(q.X*q.X) + float64(q.Y*q.Y) + float64(q.Z*q.Z))
	if length == 0 {
		return NoRotation()
	}
	return Quat{q.W / length, q.X / length, q.Y / length, q.Z / length}
}

// Angle returns how far q turns, from 0 to π.
func (q Quat) Angle() float64 {
	return float64(2 * Atan2(Vec3{q.X, q.Y, q.Z}.Length(), math.Abs(q.W)))
}

// RotationVector undoes [FromRotationVector]. Its length is at most π.
func (q Quat) RotationVector() Vec3 {
	return Vec3{q.X, q.Y, q.Z}.Normalized().Scale(math.Copysign(q.Angle(), q.W))
}

// RPY returns angles from which [RPY] makes q again. At a pitch of ±π/2, where
// roll and yaw turn about the same axis, the yaw is zero.
func (q Quat) RPY() (roll, pitch, yaw float64) {
	m := q.Matrix()
	cosPitch := Vec3{X: m.X.X, Y: m.Y.X}.Length()
	pitch = Atan2(-m.Z.X, cosPitch)
	if cosPitch < 1e-8 {
		return Atan2(-m.Y.Z, m.Y.Y), pitch, 0
	}
	return Atan2(m.Z.Y, m.Z.Z), pitch, Atan2(m.Y.X, m.X.X)
}

// Matrix returns q as a rotation matrix.
func (q Quat) Matrix() Mat3 {
	x2, y2, z2 := q.X+q.X, q.Y+q.Y, q.Z+q.Z
	xx, yy, zz := float64(q.X*x2), float64(q.Y*y2), float64(q.Z*z2)
	xy, xz, yz := float64(q.X*y2), float64(q.X*z2), float64(q.Y*z2)
	wx, wy, wz := float64(q.W*x2), float64(q.W*y2), float64(q.W*z2)
	return Mat3{
		Vec3{1 - yy - zz, xy - wz, xz + wy},
		Vec3{xy + wz, 1 - xx - zz, yz - wx},
		Vec3{xz - wy, yz + wx, 1 - xx - yy},
	}
}

// IsFinite reports whether no component is infinite or NaN.
func (q Quat) IsFinite() bool { return finite(q.W) && Vec3{q.X, q.Y, q.Z}.IsFinite() }
