package system

import (
	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/physics"
)

// Joint is a handle on one axis of a joint. Its units are radians and newton
// metres, or metres and newtons for one that slides.
type Joint struct {
	Entity ecs.Entity
	// Axis counts from zero.
	Axis int
}

// Name returns the joint's own name.
func (j Joint) Name(r ecs.Reader) string { return component.Name.Of(r, j.Entity) }

// Position returns the angle or the travel.
func (j Joint) Position(r ecs.Reader) float64 {
	return component.JointState.Of(r, j.Entity).Position[j.Axis]
}

// Velocity returns how fast the position changes.
func (j Joint) Velocity(r ecs.Reader) float64 {
	return component.JointState.Of(r, j.Entity).Velocity[j.Axis]
}

// AddForce drives the joint for one step, within its effort limit.
func (j Joint) AddForce(s *ecs.Store, force float64) {
	component.CommandJoint(s, j.Entity, j.Axis, physics.Force, force)
}

// SetVelocity has a servo hold a speed for one step, within the effort limit.
// After that the servo holds the joint still, until it is given a force.
func (j Joint) SetVelocity(s *ecs.Store, velocity float64) {
	component.CommandJoint(s, j.Entity, j.Axis, physics.Velocity, velocity)
}

// ResetPosition puts the joint at a position at once.
func (j Joint) ResetPosition(s *ecs.Store, position float64) {
	component.CommandJoint(s, j.Entity, j.Axis, physics.ResetPosition, position)
}

// ResetVelocity gives the joint a speed at once, and leaves it free.
func (j Joint) ResetVelocity(s *ecs.Store, velocity float64) {
	component.CommandJoint(s, j.Entity, j.Axis, physics.ResetVelocity, velocity)
}
