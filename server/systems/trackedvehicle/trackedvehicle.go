// Package trackedvehicle is the TrackedVehicle system, which turns a velocity into commands
// for the TrackController of each track.
package trackedvehicle

import (
	"errors"
	"math"

	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/server/system"
	"github.com/pergola-sim/pergola/server/systems/internal/actuator"
	"github.com/pergola-sim/pergola/server/systems/internal/limiter"
	"github.com/pergola-sim/pergola/server/systems/internal/port"
	"github.com/pergola-sim/pergola/server/systems/internal/vehicle"
)

// Register offers the system under Gazebo's names.
func Register(registry *system.Registry) {
	registry.AddSystem(system.Definition{
		Filename: "gz-sim-tracked-vehicle-system",
		Name:     "gz::sim::systems::TrackedVehicle",
		New:      func() system.System { return &drive{} },
	})
}

// slight is a speed, or a rate of turn, that counts as none.
const slight = 1e-6

type drive struct {
	body        system.Link
	left, right side
	separation  float64
	// efficiency is the part of the tracks' difference in speed that turns the vehicle.
	efficiency, initialEfficiency float64
	command                       vehicle.Command
	// sent is the velocity that the tracks were last given.
	sent     vehicle.Motion
	odometer vehicle.Odometer
}

func (d *drive) Configure(setup *system.Setup) error {
	model, err := setup.Model()
	if err != nil {
		return err
	}
	params := setup.Params
	if d.body = model.CanonicalLink(setup.Entities); params.String("body_link", "") != "" {
		d.body, err = port.FindLink(setup, params, "body_link")
	}
	d.separation = vehicle.Dimension(params, "tracks_separation", 1)
	d.initialEfficiency = vehicle.Dimension(params, "steering_efficiency", 0.5)
	d.efficiency = d.initialEfficiency
	params.Float("tracks_height", 0) // It is the size of wheels that odometry imagines, and cancels out.
	vehicle.IgnoreDebug(params)
	return errors.Join(err,
		d.left.configure(setup, "left_track"),
		d.right.configure(setup, "right_track"),
		d.command.Listen(setup, vehicle.Topic(setup, "cmd_vel"),
			limiter.Read(params.Child("linear_velocity")), limiter.Read(params.Child("angular_velocity"))),
		d.listenForEfficiency(setup),
		d.odometer.Configure(setup, d.body, vehicle.Smoothing),
	)
}

func (d *drive) listenForEfficiency(setup *system.Setup) error {
	topic := setup.Params.String("steering_efficiency_topic", vehicle.Topic(setup, "steering_efficiency"))
	var guard port.Guard
	return actuator.Subscribe(setup, "steering_efficiency_topic", topic, func(m *msgs.Double) {
		if guard.Admit(vehicle.IsDimension(m.GetData()), setup.Report, topic, "it must be above 0, and is usually at most 1") {
			d.efficiency, d.command.Fresh = m.GetData(), true
		}
	})
}

func (d *drive) PostUpdate(step system.Step, view ecs.View) {
	if step.Paused {
		return
	}
	velocity := d.command.Next(step)
	velocity.Left = 0
	left, right := velocity.Sides(d.separation / d.efficiency)
	// The tracks hear nothing while nothing changes, so that their <max_command_age> can run out.
	if d.command.Fresh || velocity != d.sent {
		pivot := d.pivot(view, velocity)
		d.left.send(left, pivot)
		d.right.send(right, pivot)
		d.sent, d.command.Fresh = velocity, false
	}
	dt := step.Dt.Seconds()
	d.odometer.Advance(step, vehicle.FromSides(float64(left*dt), float64(right*dt), d.separation))
}

// pivot returns the point of the world that the vehicle turns about, which is at infinity if it goes straight.
func (d *drive) pivot(view ecs.View, velocity vehicle.Motion) spatial.Vec3 {
	if math.Abs(velocity.Turn) < slight {
		return spatial.V(math.Inf(1), math.Inf(1), math.Inf(1))
	}
	return d.body.Pose(view).Apply(spatial.V(0, velocity.Forward/velocity.Turn, 0))
}

func (d *drive) Reset(system.Step, *ecs.Store) {
	d.efficiency, d.sent = d.initialEfficiency, vehicle.Motion{}
	d.command.Reset()
	d.odometer.Reset()
}
