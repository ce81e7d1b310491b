// Package ackermannsteering is the AckermannSteering system, which drives a car: its steered
// wheels all point along circles about one centre.
package ackermannsteering

import (
	"errors"

	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/system"
	"github.com/pergola-sim/pergola/server/systems/internal/actuator"
	"github.com/pergola-sim/pergola/server/systems/internal/limiter"
	"github.com/pergola-sim/pergola/server/systems/internal/vehicle"
)

// Register offers the system under Gazebo's names.
func Register(registry *system.Registry) {
	registry.AddSystem(system.Definition{
		Filename: "gz-sim-ackermann-steering-system",
		Name:     "gz::sim::systems::AckermannSteering",
		New:      func() system.System { return &car{} },
	})
}

// mode is one of the two ways of commanding a car.
type mode interface {
	system.System
	system.PreUpdater
	system.PostUpdater
	system.Resetter
}

type car struct{ mode }

func (c *car) Configure(setup *system.Setup) error {
	if _, err := setup.Model(); err != nil {
		return err
	}
	params := setup.Params
	shared := params.Bool("use_actuator_msg", false) && params.Has("actuator_number")
	if params.Bool("steering_only", false) || shared {
		c.mode = &byAngle{}
	} else {
		c.mode = &byVelocity{}
	}
	return c.mode.Configure(setup)
}

// byVelocity steers and drives so as to follow a gz.msgs.Twist.
type byVelocity struct {
	steering    steering
	left, right vehicle.Wheels
	// separation is between the driven wheels, and kingpins between the pivots of the steered ones.
	separation, kingpins float64
	command              vehicle.Command
	odometer             vehicle.Odometer
}

func (c *byVelocity) Configure(setup *system.Setup) error {
	params := setup.Params
	if params.Bool("use_actuator_msg", false) {
		params.Report(params.Place("use_actuator_msg").Warningf("<use_actuator_msg> is ignored without an <actuator_number>").
			Advise("add the index of the steering angle in the message"))
	}
	actuator.Ignore(params, "<use_actuator_msg>", "actuator_number")
	c.separation, c.kingpins = params.Float("wheel_separation", 1), params.Float("kingpin_width", 0.8)
	radius, limits := vehicle.Dimension(params, "wheel_radius", 0.2), limiter.Read(params)
	return errors.Join(
		c.steering.configure(setup),
		c.left.Configure(setup, "left_joint", radius),
		c.right.Configure(setup, "right_joint", radius),
		c.command.Listen(setup, vehicle.Topic(setup, params.String("sub_topic", "cmd_vel")), limits, limits),
		c.odometer.Configure(setup, system.Model{Entity: setup.Entity}.CanonicalLink(setup.Entities), 1),
	)
}

func (c *byVelocity) PreUpdate(step system.Step, store *ecs.Store) {
	if step.Paused {
		return
	}
	velocity := c.command.Next(step)
	curvature := c.steering.curvatureFor(velocity)
	c.steering.follow(store, curvature, c.kingpins)
	velocity.Turn = velocity.Forward * curvature
	left, right := velocity.Sides(c.separation)
	c.left.Roll(store, left)
	c.right.Roll(store, right)
}

func (c *byVelocity) PostUpdate(step system.Step, view ecs.View) {
	if !step.Paused {
		distance := (c.left.Travel(view) + c.right.Travel(view)) / 2
		c.odometer.Advance(step, vehicle.Motion{Forward: distance, Turn: distance * c.steering.curvature(view)})
	}
}

func (c *byVelocity) Reset(_ system.Step, store *ecs.Store) {
	c.left.Reset(store)
	c.right.Reset(store)
	c.command.Reset()
	c.odometer.Reset()
}
