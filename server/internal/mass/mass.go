// Package mass adds up the parts of a rigid body.
package mass

import "github.com/pergola-sim/pergola/server/spatial"

// Body is a mass and how it is spread.
type Body = struct {
	Mass float64
	// Pose places the centre of mass, and the axes of Inertia.
	Pose spatial.Pose
	// Inertia is taken about the centre of mass.
	Inertia spatial.Mat3
}

// Combine returns several parts as one body, along the axes of the frame that holds them.
func Combine[B ~Body](parts []B) B {
	total := Body{Pose: spatial.Identity()}
	for _, part := range parts {
		total.Mass += Body(part).Mass
	}
	for _, part := range parts {
		if part := Body(part); part.Mass != 0 {
			total.Pose.Position = total.Pose.Position.AddScaled(part.Pose.Position, part.Mass/total.Mass)
		}
	}
	for _, part := range parts {
		total.Inertia = total.Inertia.Add(inertiaAbout(total.Pose.Position, Body(part)))
	}
	return B(total)
}

// inertiaAbout is the parallel axis theorem.
func inertiaAbout(point spatial.Vec3, part Body) spatial.Mat3 {
	d := part.Pose.Position.Sub(point)
	outer := spatial.Mat3{X: d.Scale(d.X), Y: d.Scale(d.Y), Z: d.Scale(d.Z)}
	moved := spatial.Diagonal(spatial.V(1, 1, 1)).Scale(d.Dot(d)).Add(outer.Scale(-1)).Scale(part.Mass)
	return part.Inertia.Rotated(part.Pose.Rotation).Add(moved)
}
