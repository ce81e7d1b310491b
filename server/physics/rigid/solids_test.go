package rigid_test

import (
	"math"

	"github.com/pergola-sim/pergola/server/physics"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/spatial"
)

func plane() sdf.Geometry { return sdf.Geometry{Shape: sdf.Plane, Normal: alongZ} }

func box(x, y, z float64) sdf.Geometry { return sdf.Geometry{Shape: sdf.Box, Size: v(x, y, z)} }

func cube(edge float64) sdf.Geometry { return box(edge, edge, edge) }

func sphere(radius float64) sdf.Geometry { return sdf.Geometry{Shape: sdf.Sphere, Radius: radius} }

func cylinder(radius, length float64) sdf.Geometry {
	return sdf.Geometry{Shape: sdf.Cylinder, Radius: radius, Length: length}
}

// solids returns one of each finite shape, all of a height when upright.
func solids(height float64) []sdf.Geometry {
	r := height / 2
	return []sdf.Geometry{
		cube(height), sphere(r), cylinder(r, height),
		{Shape: sdf.Capsule, Radius: r / 2, Length: r},
		{Shape: sdf.Cone, Radius: r, Length: height},
		{Shape: sdf.Ellipsoid, Radii: v(1.5*r, 1.25*r, r)},
	}
}

// gyration returns the principal moments of a unit mass. Those of a capsule and a
// cone are their cylinder's, which is all that the tests need.
func gyration(g sdf.Geometry) vec3 {
	sums := func(s vec3) vec3 { return v(s.Y+s.Z, s.X+s.Z, s.X+s.Y) }
	round := v(g.Radius, g.Radius, g.Length)
	switch g.Shape {
	case sdf.Box:
		return sums(g.Size.Mul(g.Size)).Scale(1.0 / 12)
	case sdf.Sphere:
		return v(1, 1, 1).Scale(0.4 * g.Radius * g.Radius)
	case sdf.Ellipsoid:
		return sums(g.Radii.Mul(g.Radii)).Scale(0.2)
	default:
		return sums(round.Mul(round).Mul(v(0.25, 0.25, 1.0/12)))
	}
}

func turned(pose spatial.Pose, roll, pitch, yaw float64) spatial.Pose {
	pose.Rotation = spatial.RPY(roll, pitch, yaw)
	return pose
}

// lying turns a cylinder's axis to Y.
func lying(pose spatial.Pose) spatial.Pose { return turned(pose, -math.Pi/2, 0, 0) }

// The rest are edits to a body's description.

func moving(linear, angular vec3) func(*physics.Body) {
	return func(b *physics.Body) { b.Velocity = spatial.Twist{Linear: linear, Angular: angular} }
}

func surface(edit func(*sdf.Surface)) func(*physics.Body) {
	return func(b *physics.Body) { edit(&b.Shapes[0].Surface) }
}

func mu(value float64) func(*physics.Body) {
	return surface(func(s *sdf.Surface) { s.Mu, s.Mu2 = value, value })
}

func bouncy(restitution float64) func(*physics.Body) {
	return surface(func(s *sdf.Surface) { s.Restitution = restitution })
}

func inGroup(group id) func(*physics.Body) { return func(b *physics.Body) { b.Group = group } }

func kinematic(b *physics.Body) { b.Motion = physics.Kinematic }

func shapeless(b *physics.Body) { b.Shapes = nil }

// axis edits a joint's first axis.
func axis(edit func(*sdf.Axis)) func(*physics.Joint) {
	return func(j *physics.Joint) { edit(&j.Axes[0]) }
}

func limited(lower, upper float64) func(*physics.Joint) {
	return axis(func(a *sdf.Axis) { a.Lower, a.Upper = lower, upper })
}

func effort(most float64) func(*physics.Joint) { return axis(func(a *sdf.Axis) { a.Effort = most }) }

func damped(damping float64) func(*physics.Joint) {
	return axis(func(a *sdf.Axis) { a.Damping = damping })
}
