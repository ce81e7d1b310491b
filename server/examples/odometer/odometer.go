// Package odometer is a type of sensor that publishes how far it has travelled.
package odometer

import (
	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/server/system"
)

// Register offers the type.
func Register(registry *system.Registry) {
	registry.AddSensorType(system.SensorType{Name: "odometer", New: func() system.Sensor { return new(trip) }})
}

type trip struct {
	entity   ecs.Entity
	last     spatial.Vec3
	distance float64
}

func (t *trip) Configure(setup *system.SensorSetup) error {
	t.entity, t.last = setup.Entity, component.WorldPose(setup.Entities, setup.Entity).Position
	noise := setup.Noise(setup.Params.Child("noise"))
	// This is called at the <update_rate>, while the topic has a subscriber.
	system.AddOutput(setup, "", func(system.Step, ecs.View) *msgs.Double {
		return &msgs.Double{Data: noise.Apply(t.distance)}
	})
	return nil
}

// PostUpdate is called at every step.
func (t *trip) PostUpdate(_ system.Step, view ecs.View) {
	now := component.WorldPose(view, t.entity).Position
	t.distance += now.Sub(t.last).Length()
	t.last = now
}
