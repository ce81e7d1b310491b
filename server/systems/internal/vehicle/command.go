package vehicle

import (
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/server/system"
	"github.com/pergola-sim/pergola/server/systems/internal/actuator"
	"github.com/pergola-sim/pergola/server/systems/internal/limiter"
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
	accept := Guard(setup, topic, "send finite speeds")
	return actuator.Subscribe(setup, parameter, topic, func(m *msgs.Twist) {
		twist := spatial.Twist{Linear: m.GetLinear().Vec3(), Angular: m.GetAngular().Vec3()}
		if accept(IsModerate(twist.Linear.Length()) && IsModerate(twist.Angular.Length())) {
			receive(twist)
		}
	})
}

// Guard returns a function that passes on whether a command on a topic is sound, and
// warns of the first in each run of those that are not.
func Guard(setup *system.Setup, topic, advice string) func(sound bool) bool {
	refusing := false
	return func(sound bool) bool {
		if !sound && !refusing {
			setup.Report(problem.Place{}.Warningf("a command on %s was ignored: it is out of range or not a number", topic).Advise("%s", advice))
		}
		refusing = !sound
		return sound
	}
}
