package system

import (
	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/spatial"
)

// Link is a handle on a link. Forces, torques and velocities are in the world's
// axes, and points in the link's frame. A force lasts one step.
type Link struct{ Entity ecs.Entity }

// Name returns the link's own name.
func (l Link) Name(r ecs.Reader) string { return component.Name.Of(r, l.Entity) }

// Mass is in kilograms.
func (l Link) Mass(r ecs.Reader) float64 { return component.Inertial.Of(r, l.Entity).Mass }

// CenterOfMass returns that point in the link's frame.
func (l Link) CenterOfMass(r ecs.Reader) spatial.Vec3 {
	return component.Inertial.Of(r, l.Entity).Pose.Position
}

// Pose returns the link's pose in the world.
func (l Link) Pose(r ecs.Reader) spatial.Pose { return component.WorldPose(r, l.Entity) }

// Velocity returns that of the link's origin.
func (l Link) Velocity(r ecs.Reader) spatial.Twist { return component.Velocity.Of(r, l.Entity) }

// VelocityAt returns that of a point of the link.
func (l Link) VelocityAt(r ecs.Reader, point spatial.Vec3) spatial.Vec3 {
	return moved(l.Velocity(r), l.Pose(r).Rotation.Rotate(point)).Linear
}

// SetVelocity throws the link, and what is jointed to it, with a velocity of its origin.
func (l Link) SetVelocity(s *ecs.Store, velocity spatial.Twist) {
	component.Velocity.Set(s, l.Entity, velocity)
}

// AddForce pushes at the centre of mass.
func (l Link) AddForce(s *ecs.Store, force spatial.Vec3) { l.AddForceAt(s, force, l.CenterOfMass(s)) }

// AddForceAt pushes at a point of the link.
func (l Link) AddForceAt(s *ecs.Store, force, point spatial.Vec3) {
	wrench := spatial.Wrench{Force: force}
	if point != (spatial.Vec3{}) {
		wrench.Torque = l.Pose(s).Rotation.Rotate(point).Cross(force)
	}
	component.AddWrench(s, l.Entity, wrench)
}

// AddTorque twists the link.
func (l Link) AddTorque(s *ecs.Store, torque spatial.Vec3) {
	component.AddWrench(s, l.Entity, spatial.Wrench{Torque: torque})
}
