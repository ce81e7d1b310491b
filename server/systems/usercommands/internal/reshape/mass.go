package reshape

import (
	"math"

	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/spatial"
)

// Solid is a shape at its place in a link.
type Solid struct {
	Geometry sdf.Geometry
	Pose     spatial.Pose
}

// filled returns the solid's mass, in its link's frame.
func (s Solid) filled(density float64) sdf.Inertial {
	inertial := s.Geometry.Solid(density)
	inertial.Pose = s.Pose.Mul(inertial.Pose)
	return inLinkAxes(inertial)
}

// bounds returns the box around the solid: its middle in the link, and half its size.
func (s Solid) bounds() (spatial.Pose, spatial.Vec3) {
	g := s.Geometry
	if g.Mesh == nil {
		return s.Pose, halfSize(g)
	}
	low, high := g.Mesh.Bounds()
	middle := spatial.Pose{Position: s.Pose.Apply(low.Add(high).Scale(0.5).Mul(g.Scale)), Rotation: s.Pose.Rotation}
	return middle, high.Sub(low).Scale(0.5).Mul(halfSize(g))
}

func inLinkAxes(inertial sdf.Inertial) sdf.Inertial {
	inertial.Inertia = inertial.Inertia.Rotated(inertial.Pose.Rotation)
	inertial.Pose.Rotation = spatial.NoRotation()
	return inertial
}

// Follow returns the mass of a link whose one shape has changed, at the same density.
// Matter that filled the shape evenly still does; any other is stretched as the shape was.
func Follow(inertial sdf.Inertial, before, after Solid) sdf.Inertial {
	volume := before.Geometry.Solid(1).Mass
	if volume == 0 || after.Geometry.Solid(1).Mass == 0 {
		return inertial
	}
	density := inertial.Mass / volume
	if isAlike(inLinkAxes(inertial), before.filled(density)) {
		even := after.filled(density)
		inertial.Mass, inertial.Pose, inertial.Inertia = Tidy(even.Mass), even.Pose, even.Inertia
		return inertial
	}
	mass := after.Geometry.Solid(density).Mass
	oldBox, from := before.bounds()
	newBox, to := after.bounds()
	inertial.Pose = oldBox.Inverse().Mul(inertial.Pose)
	inertial = StretchMass(inertial, spatial.V(to.X/from.X, to.Y/from.Y, to.Z/from.Z))
	inertial.Pose = newBox.Mul(inertial.Pose)
	return Weigh(inLinkAxes(inertial), Tidy(mass))
}

// isAlike allows for the few digits that files give.
func isAlike(a, b sdf.Inertial) bool {
	const share = 0.01
	size, difference := trace(b.Inertia), a.Inertia.Add(b.Inertia.Scale(-1))
	return difference.X.Length()+difference.Y.Length()+difference.Z.Length() <= share*size &&
		a.Pose.Position.Sub(b.Pose.Position).Length() <= share*math.Sqrt(size/b.Mass)
}

// StretchMass moves each bit of a link's matter by factors along the link's axes, at the same density.
func StretchMass(inertial sdf.Inertial, factors spatial.Vec3) sdf.Inertial {
	inertial = inLinkAxes(inertial)
	growth, stretch := float64(factors.X*factors.Y*factors.Z), spatial.Diagonal(factors)
	// The second moment of the mass, which is trace(I)/2 - I, stretches as a tensor does.
	moment := uniform(trace(inertial.Inertia) / 2).Add(inertial.Inertia.Scale(-1))
	moment = stretch.Mul(moment).Mul(stretch).Scale(growth)
	inertial.Inertia = uniform(trace(moment)).Add(moment.Scale(-1))
	inertial.Mass, inertial.Pose.Position = Tidy(inertial.Mass*growth), Scale(inertial.Pose.Position, factors)
	return inertial
}

// Weigh gives a link another mass, spread as the old one was.
func Weigh(inertial sdf.Inertial, mass float64) sdf.Inertial {
	if inertial.Mass > 0 {
		inertial.Inertia = inertial.Inertia.Scale(mass / inertial.Mass)
	}
	inertial.Mass = mass
	return inertial
}

func trace(m spatial.Mat3) float64 { return m.X.X + m.Y.Y + m.Z.Z }

func uniform(value float64) spatial.Mat3 { return spatial.Diagonal(spatial.V(value, value, value)) }
