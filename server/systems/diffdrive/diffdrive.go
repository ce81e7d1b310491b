// Package diffdrive is the DiffDrive system, which steers a robot by turning its left and
// right wheels at different speeds.
package diffdrive

import (
	"errors"

	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/system"
	"github.com/pergola-sim/pergola/server/systems/internal/actuator"
	"github.com/pergola-sim/pergola/server/systems/internal/limiter"
	"github.com/pergola-sim/pergola/server/systems/internal/vehicle"
)

// Register offers the system under Gazebo's names.
func Register(registry *system.Registry) {
	registry.AddSystem(system.Definition{
		Filename: "gz-sim-diff-drive-system",
		Name:     "gz::sim::systems::DiffDrive",
		New:      func() system.System { return &drive{} },
	})
}

type drive struct {
	left, right vehicle.Wheels
	separation  float64
	command     vehicle.Command
	odometer    vehicle.Odometer
}

func (d *drive) Configure(setup *system.Setup) error {
	model, err := setup.Model()
	if err != nil {
		return err
	}
	params := setup.Params
	d.separation = vehicle.Dimension(params, "wheel_separation", 1)
	radius, limits := vehicle.Dimension(params, "wheel_radius", 0.2), limiter.Read(params)
	return errors.Join(
		d.left.Configure(setup, "left_joint", radius),
		d.right.Configure(setup, "right_joint", radius),
		d.command.Listen(setup, vehicle.Topic(setup, "cmd_vel"), limits.Overridden(params, "linear_"), limits.Overridden(params, "angular_")),
		actuator.Subscribe(setup, "", vehicle.Topic(setup, "enable"), d.enable),
		d.odometer.Configure(setup, model.CanonicalLink(setup.Entities), vehicle.Smoothing),
	)
}

func (d *drive) enable(on *msgs.Boolean) {
	if d.command.Disabled = !on.GetData(); d.command.Disabled {
		d.command.Stop()
	}
}

func (d *drive) PreUpdate(step system.Step, store *ecs.Store) {
	if step.Paused {
		return
	}
	left, right := d.command.Next(step).Sides(d.separation)
	d.left.Roll(store, left)
	d.right.Roll(store, right)
}

func (d *drive) PostUpdate(step system.Step, view ecs.View) {
	if !step.Paused {
		d.odometer.Advance(step, vehicle.FromSides(d.left.Travel(view), d.right.Travel(view), d.separation))
	}
}

func (d *drive) Reset(_ system.Step, store *ecs.Store) {
	d.left.Reset(store)
	d.right.Reset(store)
	d.command.Reset()
	d.odometer.Reset()
}
