// Package mecanumdrive is the MecanumDrive system, which moves a robot in any direction on
// four wheels whose rollers are set at 45 degrees.
package mecanumdrive

import (
	"errors"

	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/system"
	"github.com/pergola-sim/pergola/server/systems/internal/limiter"
	"github.com/pergola-sim/pergola/server/systems/internal/vehicle"
)

// Register offers the system under Gazebo's names.
func Register(registry *system.Registry) {
	registry.AddSystem(system.Definition{
		Filename: "gz-sim-mecanum-drive-system",
		Name:     "gz::sim::systems::MecanumDrive",
		New:      func() system.System { return &drive{} },
	})
}

// corners says which way each wheel rolls when the robot moves to the left, and when it turns left.
var corners = [...]struct {
	parameter  string
	left, turn float64
}{
	{"front_left_joint", -1, -1},
	{"front_right_joint", 1, 1},
	{"back_left_joint", 1, -1},
	{"back_right_joint", -1, 1},
}

type drive struct {
	wheels [len(corners)]vehicle.Wheels
	// lever is how far each wheel rolls for a radian of turn.
	lever    float64
	command  vehicle.Command
	odometer vehicle.Odometer
}

func (d *drive) Configure(setup *system.Setup) error {
	model, err := setup.Model()
	if err != nil {
		return err
	}
	params := setup.Params
	d.lever = (vehicle.Dimension(params, "wheel_separation", 1) + params.Float("wheelbase", 1)) / 2
	if !vehicle.IsDimension(d.lever) {
		err = params.Place("wheelbase").Errorf("<wheelbase> and <wheel_separation> add up to %v", 2*d.lever).Advise("give the distances between the wheels")
	}
	radius, limits := vehicle.Dimension(params, "wheel_radius", 0.2), limiter.Read(params)
	for i, corner := range corners {
		err = errors.Join(err, d.wheels[i].Configure(setup, corner.parameter, radius))
	}
	return errors.Join(err,
		d.command.Listen(setup, vehicle.Topic(setup, "cmd_vel"), limits, limits),
		d.odometer.Configure(setup, model.CanonicalLink(setup.Entities), vehicle.Smoothing),
	)
}

func (d *drive) PreUpdate(step system.Step, store *ecs.Store) {
	if step.Paused {
		return
	}
	velocity := d.command.Next(step)
	for i, corner := range corners {
		d.wheels[i].Roll(store, velocity.Forward+float64(corner.left*velocity.Left)+float64(corner.turn*velocity.Turn*d.lever))
	}
}

func (d *drive) PostUpdate(step system.Step, view ecs.View) {
	if step.Paused {
		return
	}
	var travel vehicle.Motion
	for i, corner := range corners {
		share := float64(d.wheels[i].Travel(view) / float64(len(corners)))
		travel.Forward += share
		travel.Left += float64(corner.left * share)
		travel.Turn += corner.turn * share / d.lever
	}
	d.odometer.Advance(step, travel)
}

func (d *drive) Reset(_ system.Step, store *ecs.Store) {
	for i := range d.wheels {
		d.wheels[i].Reset(store)
	}
	d.command.Reset()
	d.odometer.Reset()
}
