// Package vehicle holds what the systems that drive on the ground share: commands of
// velocity, wheels that count their turns, and odometry.
package vehicle

import (
	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/system"
	"github.com/pergola-sim/pergola/server/systems/internal/actuator"
	"github.com/pergola-sim/pergola/server/xmlfile"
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

// Topic returns the default topic of a system's model that has an ending, such as "cmd_vel".
func Topic(setup *system.Setup, ending string) string {
	return "/model/" + component.Name.Of(setup.Entities, setup.Entity) + "/" + ending
}

// ScopedTopic is like [Topic], but names each model that the system's is nested in.
func ScopedTopic(setup *system.Setup, ending string) (topic string) {
	for _, model := range component.Path(setup.Entities, setup.Entity) {
		topic += "/model/" + component.Name.Of(setup.Entities, model)
	}
	return topic + "/" + ending
}

// Dimension reads a number that speeds are divided by. It may be negative, which is
// how some robots make up for an axle that points the other way.
func Dimension(params *xmlfile.Reader, name string, fallback float64) float64 {
	value := params.Float(name, fallback)
	if !IsDimension(value) {
		params.Report(params.Place(name).Errorf("<%s> is %v", name, value).Advise("give a size from %v to %v", 1/largest, largest))
	}
	return value
}

// IsDimension reports whether a number is one that [Dimension] accepts.
func IsDimension(value float64) bool { return IsModerate(value) && IsModerate(1/value) }

// largest bounds commands and sizes, so that no product of a few of them overflows.
const largest = 1e9

// IsModerate reports whether a command is a number of a size that can be followed.
func IsModerate(value float64) bool { return -largest <= value && value <= largest }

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
