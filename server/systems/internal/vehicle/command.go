package vehicle

import (
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/server/system"
	"github.com/pergola-sim/pergola/server/systems/internal/actuator"
	"github.com/pergola-sim/pergola/server/systems/internal/limiter"
	"github.com/pergola-sim/pergola/server/systems/internal/port"
)

// Command is the last velocity that a vehicle was sent, and its way towards it.
type Command struct {
	// Disabled drops the commands that arrive.
	Disabled bool
	// Fresh is set by each message, for a system that passes them on.
	Fresh bool

	target              Motion
	forward, left, turn limiter.Limiter
}

// Listen follows the gz.msgs.Twist messages on <topic>, or else on a default one.
func (c *Command) Listen(setup *system.Setup, topic string, linear, angular limiter.Limiter) error {
	c.forward, c.left, c.turn = linear, linear, angular
	return ListenForTwists(setup, "topic", setup.Params.String("topic", topic), func(twist spatial.Twist) {
		if !c.Disabled {
			c.target, c.Fresh = Motion{Forward: twist.Linear.X, Left: twist.Linear.Y, Turn: twist.Angular.Z}, true
		}
	})
}

// Next returns the velocity to drive at in a step.
func (c *Command) Next(step system.Step) Motion {
	dt := step.Dt.Seconds()
	return Motion{
		Forward: c.forward.Next(c.target.Forward, dt),
		Left:    c.left.Next(c.target.Left, dt),
		Turn:    c.turn.Next(c.target.Turn, dt),
	}
}

// Stop brings the vehicle to rest, within its limits.
func (c *Command) Stop() { c.target = Motion{} }

// Reset returns to rest at once.
func (c *Command) Reset() {
	c.target, c.Disabled, c.Fresh = Motion{}, false, false
	c.forward.Reset()
	c.left.Reset()
	c.turn.Reset()
}

// ListenForTwists passes on the velocities that arrive on a topic, if they can be followed.
func ListenForTwists(setup *system.Setup, parameter, topic string, receive func(spatial.Twist)) error {
	var guard port.Guard
	return actuator.Subscribe(setup, parameter, topic, func(m *msgs.Twist) {
		twist := spatial.Twist{Linear: m.GetLinear().Vec3(), Angular: m.GetAngular().Vec3()}
		if guard.Admit(IsModerate(twist.Linear.Length()) && IsModerate(twist.Angular.Length()), setup.Report, topic, Immoderate) {
			receive(twist)
		}
	})
}
