package sdf

import (
	"math"

	"github.com/pergola-sim/pergola/server/spatial"
)

// Solid returns the mass of the shape at an even density, in the shape's frame. It
// is zero for a shape without volume.
func (g Geometry) Solid(density float64) Inertial {
	rr, ll := float64(g.Radius*g.Radius), float64(g.Length*g.Length)
	centre := spatial.Identity()
	var volume float64
	// spread holds the mean of x², y² and z² over the shape, about its centre of mass.
	var spread spatial.Vec3
	switch g.Shape {
	case Box:
		volume, spread = g.Size.X*g.Size.Y*g.Size.Z, g.Size.Mul(g.Size).Scale(1.0/12)
	case Sphere:
		volume, spread = 4*math.Pi/3*rr*g.Radius, spatial.V(rr/5, rr/5, rr/5)
	case Ellipsoid:
		volume, spread = 4*math.Pi/3*g.Radii.X*g.Radii.Y*g.Radii.Z, g.Radii.Mul(g.Radii).Scale(1.0/5)
	case Cylinder:
		volume, spread = math.Pi*rr*g.Length, spatial.V(rr/4, rr/4, ll/12)
	case Cone:
		volume, spread = math.Pi/3*rr*g.Length, spatial.V(3*rr/20, 3*rr/20, 3*ll/80)
		centre = spatial.At(0, 0, -g.Length/4)
	case Mesh, Polyline:
		return filledMesh(g, density)
	case Capsule:
		return capsule(g, density)
	default:
	}
	mass := float64(density * volume)
	moments := spatial.V(spread.Y+spread.Z, spread.X+spread.Z, spread.X+spread.Y)
	return Inertial{Mass: mass, Pose: centre, Inertia: spatial.Diagonal(moments.Scale(mass))}
}

// filledMesh stretches the measures of a mesh by its scale.
func filledMesh(g Geometry, density float64) Inertial {
	inside, stretch := g.Mesh.Solid(), spatial.Diagonal(g.Scale)
	mass := float64(density * inside.Volume * math.Abs(stretch.Determinant()))
	spread := stretch.Mul(inside.Spread).Mul(stretch)
	inertia := uniform(spread.X.X + spread.Y.Y + spread.Z.Z).Add(spread.Scale(-1)).Scale(mass)
	if !isPossible(inertia) { // some of its triangles face the wrong way
		return Inertial{}
	}
	return Inertial{Mass: mass, Pose: spatial.Pose{Position: inside.Centre.Mul(g.Scale), Rotation: spatial.NoRotation()}, Inertia: inertia}
}

// capsule is a cylinder and a ball whose halves are each moved out by half the length.
// A half's centre of mass is 3/8 of the radius from its flat side.
func capsule(g Geometry, density float64) Inertial {
	tube := Geometry{Shape: Cylinder, Radius: g.Radius, Length: g.Length}.Solid(density)
	ball := Geometry{Shape: Sphere, Radius: g.Radius}.Solid(density)
	moved := ball.Mass * g.Length * (float64(2*g.Length) + float64(3*g.Radius)) / 8
	return Inertial{
		Mass:    tube.Mass + ball.Mass,
		Pose:    spatial.Identity(),
		Inertia: tube.Inertia.Add(ball.Inertia).Add(spatial.Diagonal(spatial.V(moved, moved, 0))),
	}
}

func uniform(value float64) spatial.Mat3 { return spatial.Diagonal(spatial.V(value, value, value)) }

// isPossible reports whether some spread of matter has this inertia I. That is so
// if trace(I)/2 - I, the second moment of the mass, has no negative eigenvalue.
func isPossible(inertia spatial.Mat3) bool {
	const rounding = 1e-6 // of the trace: files give few digits
	if inertia == (spatial.Mat3{}) {
		return true
	}
	trace := inertia.X.X + inertia.Y.Y + inertia.Z.Z
	return trace > 0 && !math.IsInf(trace, 0) && isPositiveDefinite(uniform(0.5+rounding).Add(inertia.Scale(-1/trace)))
}

// canMoveAlone reports whether every force and torque gives a finite acceleration.
func canMoveAlone(body Inertial) bool {
	trace := body.Inertia.X.X + body.Inertia.Y.Y + body.Inertia.Z.Z
	return body.Mass > 0 && trace > 0 && isPositiveDefinite(body.Inertia.Scale(1/trace))
}

func isPositiveDefinite(m spatial.Mat3) bool {
	return m.X.X > 0 && m.X.X*m.Y.Y > m.X.Y*m.Y.X && m.Determinant() > 0
}
