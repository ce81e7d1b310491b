package thruster

import (
	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/system"
	"github.com/pergola-sim/pergola/server/systems/internal/port"
)

// supply is a thruster's steady load on a battery.
type supply struct {
	setup   *system.Setup
	battery string
	watts   float64
	load    ecs.Entity
	missed  bool
}

func (s *supply) configure(setup *system.Setup) {
	params := setup.Params
	switch s.setup = setup; {
	case !params.Has("power_load"):
		port.Inert(params, "without a <power_load>", "battery_name")
	case !params.Has("battery_name"):
		port.Inert(params, "without a <battery_name>", "power_load")
	default:
		s.battery, s.watts = params.String("battery_name", ""), params.Float("power_load", 0)
	}
}

// connect looks for the battery, which may start after the thruster. One in the same model is preferred.
func (s *supply) connect(store *ecs.Store) {
	if s.battery == "" || store.Exists(s.load) {
		return
	}
	found := ecs.None
	for battery := range component.BatteryCharge.All(store) {
		if component.Name.Of(store, battery) == s.battery && (found == ecs.None || store.Parent(battery) == s.setup.Entity) {
			found = battery
		}
	}
	if found != ecs.None {
		s.load = store.Create(found)
		component.PowerLoad.Set(store, s.load, s.watts)
	} else if !s.missed {
		s.setup.Report(s.setup.Params.Place("battery_name").Warningf("there is no battery %q, so the thruster draws no power", s.battery).
			Advise("add a LinearBatteryPlugin with that <battery_name>"))
	}
	s.missed = found == ecs.None
}

func (s *supply) disconnect() {
	if s.load != ecs.None {
		s.setup.Entities.Remove(s.load)
	}
}
