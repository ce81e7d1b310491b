// Package battery is the LinearBatteryPlugin system: a battery whose voltage falls in
// step with its charge, and without which a model's joints go slack.
package battery

import (
	"slices"

	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/physics"
	"github.com/pergola-sim/pergola/server/system"
	"github.com/pergola-sim/pergola/server/systems/internal/actuator"
	"github.com/pergola-sim/pergola/server/systems/internal/port"
	"github.com/pergola-sim/pergola/server/systems/internal/rate"
	"github.com/pergola-sim/pergola/server/transport"
)

// beforePhysics lets Update see the commands of every PreUpdate before physics takes them.
const beforePhysics = -65

// reportRate is in hertz.
const reportRate = 50

// Register offers the system under Gazebo's names.
func Register(registry *system.Registry) {
	registry.AddSystem(system.Definition{
		Filename: "gz-sim-linearbatteryplugin-system",
		Name:     "gz::sim::systems::LinearBatteryPlugin",
		Priority: beforePhysics,
		New:      func() system.System { return &battery{} },
	})
}

// battery has no Reset, since it owns an entity.
type battery struct {
	cell
	Name              string `sdf:"battery_name,required"`
	PowerLoad         float64
	Draining          bool `sdf:"start_draining"`
	InvertCurrentSign bool

	store    *ecs.Store
	model    system.Model
	entity   ecs.Entity
	charging bool
	state    *transport.Publisher[*msgs.BatteryState]
	gate     rate.Gate

	// The children of the model and of the battery are listed again whenever an entity has been made.
	newest           ecs.Entity
	parts, consumers []ecs.Entity
}

func (b *battery) Configure(setup *system.Setup) (err error) {
	if b.model, err = setup.Model(); err != nil {
		return err
	}
	params := setup.Params
	b.Smoothing, b.gate = 1, rate.Hertz(reportRate)
	if err := params.Decode(b); err != nil {
		return err
	}
	b.fill(params)
	port.Inert(params, "on this battery, as in Gazebo", "start_on_motion", "soc_threshold")

	base := "/model/" + b.model.Name(setup.Entities) + "/battery/" + b.Name
	b.state = port.Advertise[*msgs.BatteryState](setup, "battery_name", base+"/state")
	b.offerRecharging(setup, base+"/recharge")
	for _, topic := range params.Strings("power_draining_topic") {
		port.OnAny(setup, "power_draining_topic", topic, func() { b.Draining = true })
	}
	for _, topic := range params.Strings("stop_power_draining_topic") {
		port.OnAny(setup, "stop_power_draining_topic", topic, func() { b.Draining = false })
	}

	b.store, b.entity = setup.Entities, setup.Entities.Create(b.model.Entity)
	component.Name.Set(b.store, b.entity, b.Name)
	component.BatteryCharge.Set(b.store, b.entity, b.fullness)
	return nil
}

func (b *battery) offerRecharging(setup *system.Setup, base string) {
	params := setup.Params
	if !params.Bool("enable_recharge", false) {
		actuator.Ignore(params, "<enable_recharge>", "charging_time", "recharge_by_topic")
		return
	}
	var charger struct {
		Hours   float64 `sdf:"charging_time,required,positive"`
		ByTopic bool    `sdf:"recharge_by_topic"`
	}
	_ = params.Decode(&charger) // its errors are among the reader's
	b.chargingCurrent = b.Capacity / charger.Hours
	offer := func(name string, charging bool) {
		port.Serve(setup, "battery_name", name, func(*msgs.Boolean) *msgs.Empty {
			b.charging = charging
			return &msgs.Empty{}
		})
		if charger.ByTopic {
			port.Subscribe(setup, "battery_name", name, func(*msgs.Boolean) { b.charging = charging })
		}
	}
	offer(base+"/start", true)
	offer(base+"/stop", false)
}

func (b *battery) Update(step system.Step, store *ecs.Store) {
	if step.Paused {
		return
	}
	if newest := store.View().Newest(); newest != b.newest {
		b.newest, b.parts, b.consumers = newest, slices.Collect(store.Children(b.model.Entity)), slices.Collect(store.Children(b.entity))
	}
	for _, child := range b.parts {
		if commands, given := component.JointCommands.Get(store, child); given {
			b.power(child, &commands)
		}
	}
	if !b.Draining && !b.charging {
		return
	}
	watts := 0.0
	if b.Draining {
		watts = b.PowerLoad
		for _, consumer := range b.consumers {
			watts += component.PowerLoad.Of(store, consumer)
		}
	}
	b.run(watts, b.charging, step.Dt.Seconds())
	component.BatteryCharge.Set(store, b.entity, b.fullness)
}

// power notices a joint that is driven, and lets it go if the battery is flat.
func (b *battery) power(joint ecs.Entity, commands *component.Commands) {
	flat := b.fullness <= 0
	if flat {
		component.JointCommands.Unset(b.store, joint)
	}
	for axis := range component.MaxAxes {
		force, pushed := commands.Get(axis, physics.Force)
		speed, turned := commands.Get(axis, physics.Velocity)
		b.Draining = b.Draining || force != 0 || speed != 0
		if flat && (pushed || turned) {
			component.CommandJoint(b.store, joint, axis, physics.Force, 0) // this releases the servo
		}
	}
}

func (b *battery) PostUpdate(step system.Step, _ ecs.View) {
	if step.Paused || !b.gate.Due(step.SimTime) || !b.state.HasSubscribers() {
		return
	}
	state := &msgs.BatteryState{
		Header: msgs.NewHeader(step.SimTime, ""), Voltage: b.Voltage, Current: b.current,
		Charge: b.charge, Capacity: b.Capacity, Percentage: b.fullness, PowerSupplyStatus: b.status(),
	}
	if b.InvertCurrentSign {
		state.Current = -state.Current
	}
	if b.TrueToCharge {
		state.Percentage *= 100
	}
	b.state.Publish(state)
}

func (b *battery) status() msgs.BatteryState_PowerSupplyStatus {
	switch {
	case b.charging:
		return msgs.BatteryState_CHARGING
	case b.Draining:
		return msgs.BatteryState_DISCHARGING
	case b.fullness > full:
		return msgs.BatteryState_FULL
	}
	return msgs.BatteryState_NOT_CHARGING
}

func (b *battery) Close() {
	if b.entity != ecs.None {
		b.store.Remove(b.entity)
	}
}
