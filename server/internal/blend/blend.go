// Package blend finds the positions and rotations between given ones.
package blend

import "github.com/pergola-sim/pergola/server/spatial"

// Number returns the value a fraction t of the way from a to b.
func Number(a, b, t float64) float64 { return a + float64((b-a)*t) }

// Point returns the point a fraction t of the way from a to b.
func Point(a, b spatial.Vec3, t float64) spatial.Vec3 { return a.AddScaled(b.Sub(a), t) }

// Rotation returns the rotation a fraction t of the shorter way from a to b.
func Rotation(a, b spatial.Quat, t float64) spatial.Quat { return Arc(a, Beside(a, b), t) }

// Arc is like [Rotation], but goes the longer way if b is not [Beside] a.
func Arc(a, b spatial.Quat, t float64) spatial.Quat {
	return a.Mul(spatial.FromRotationVector(ToVector(a.Inverse().Mul(b)).Scale(t)))
}

// Beside returns that one of the two quaternions for the rotation b which is nearer to a.
func Beside(a, b spatial.Quat) spatial.Quat {
	if Dot(a, b) < 0 {
		return spatial.Quat{W: -b.W, X: -b.X, Y: -b.Y, Z: -b.Z}
	}
	return b
}

// Dot returns the scalar product of two quaternions.
func Dot(a, b spatial.Quat) float64 {
	return float64(a.W*b.W) + spatial.V(a.X, a.Y, a.Z).Dot(spatial.V(b.X, b.Y, b.Z))
}

// ToVector is like [spatial.Quat.RotationVector], but goes the longer way if W is negative.
func ToVector(q spatial.Quat) spatial.Vec3 {
	axis := spatial.V(q.X, q.Y, q.Z)
	return axis.Normalized().Scale(2 * spatial.Atan2(axis.Length(), q.W))
}
