// Package vehicle holds what the systems that drive vehicles and report their motion share:
// commands of velocity, wheels that count their turns, treads, and odometry.
package vehicle

import (
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/system"
	"github.com/pergola-sim/pergola/server/systems/internal/actuator"
)

// Motion is a movement over the ground in the vehicle's own axes: a velocity, or what a step travelled.
type Motion struct{ Forward, Left, Turn float64 }

// Sides returns the speeds of two wheels or tracks, a separation apart, that give the motion.
func (m Motion) Sides(separation float64) (left, right float64) {
	aside := float64(m.Turn * separation / 2)
	return m.Forward - aside, m.Forward + aside
}

// FromSides is the inverse of [Motion.Sides].
func FromSides(left, right, separation float64) Motion {
	return Motion{Forward: (left + right) / 2, Turn: (right - left) / separation}
}

// Wheels are joints that turn alike. The first carries the encoder.
type Wheels struct {
	joints        actuator.Joints
	radius, angle float64
}

// Configure finds the joints that a parameter lists.
func (w *Wheels) Configure(setup *system.Setup, parameter string, radius float64) (err error) {
	w.radius = radius
	if w.joints, err = actuator.FindListed(setup, parameter, 0); err == nil {
		w.Reset(setup.Entities)
	}
	return err
}

// Roll turns the wheels for one step so that their rims have a speed.
func (w *Wheels) Roll(store *ecs.Store, speed float64) { w.joints.SetVelocity(store, speed/w.radius) }

// Travel returns how far the rim has gone since the last call.
func (w *Wheels) Travel(r ecs.Reader) float64 {
	angle, _, exists := w.joints.State(r)
	if !exists {
		return 0
	}
	turned := angle - w.angle
	w.angle = angle
	return float64(turned * w.radius)
}

// Reset counts from where the wheels now stand.
func (w *Wheels) Reset(r ecs.Reader) { w.angle, _, _ = w.joints.State(r) }
