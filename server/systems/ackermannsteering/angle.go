package ackermannsteering

import (
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/system"
	"github.com/pergola-sim/pergola/server/systems/internal/actuator"
	"github.com/pergola-sim/pergola/server/systems/internal/limiter"
	"github.com/pergola-sim/pergola/server/systems/internal/port"
	"github.com/pergola-sim/pergola/server/systems/internal/vehicle"
)

// byAngle only steers, to the angle of a wheel in the middle, and leaves the driving to another system.
type byAngle struct {
	steering   steering
	separation float64
	angle      actuator.Target
	limiter    limiter.Limiter
}

func (c *byAngle) Configure(setup *system.Setup) error {
	params := setup.Params
	port.Inert(params, "when the system only steers", "left_joint", "right_joint", "wheel_radius", "kingpin_width",
		"odom_publish_frequency", "odom_topic", "tf_topic", "frame_id", "child_frame_id")
	c.separation, c.limiter = params.Float("wheel_separation", 1), limiter.Read(params)
	if err := c.steering.configure(setup); err != nil {
		return err
	}
	return c.angle.Configure(setup, &c.steering.left, actuator.Source{
		Topic: vehicle.Topic(setup, "steer_angle"), Field: (*msgs.Actuators).GetPosition,
	})
}

func (c *byAngle) PreUpdate(step system.Step, store *ecs.Store) {
	if step.Paused {
		return
	}
	withinLimit := func(angle float64) float64 { return max(-c.steering.limit, min(c.steering.limit, angle)) }
	angle := withinLimit(c.limiter.Next(withinLimit(c.angle.Value), step.Dt.Seconds()))
	c.steering.follow(store, c.steering.curvatureAt(angle), c.separation)
}

func (c *byAngle) PostUpdate(system.Step, ecs.View) {}

func (c *byAngle) Reset(system.Step, *ecs.Store) {
	c.angle.Reset()
	c.limiter.Reset()
}
