package server

import (
	"github.com/pergola-sim/pergola/server/examples/counter"
	"github.com/pergola-sim/pergola/server/physics/rigid"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/system"
	"github.com/pergola-sim/pergola/server/systems/applyjointforce"
	"github.com/pergola-sim/pergola/server/systems/applylinkwrench"
	"github.com/pergola-sim/pergola/server/systems/flashlight"
	"github.com/pergola-sim/pergola/server/systems/jointcontroller"
	"github.com/pergola-sim/pergola/server/systems/jointpositioncontroller"
	"github.com/pergola-sim/pergola/server/systems/led"
	"github.com/pergola-sim/pergola/server/systems/physics"
	"github.com/pergola-sim/pergola/server/systems/scenebroadcaster"
	"github.com/pergola-sim/pergola/server/systems/sensors"
	"github.com/pergola-sim/pergola/server/systems/usercommands"
)

// NewRegistry returns the built-in systems, sensor types and physics engines, behind
// a search for users' libraries. Each server makes its own. report may be nil.
func NewRegistry(getenv func(string) string, report problem.Reporter) *system.Registry {
	registry := &system.Registry{}
	registry.SearchLibraries(getenv, report)
	registerBuiltIns(registry)
	return registry
}

func registerBuiltIns(registry *system.Registry) {
	// Gazebo's engines all mean ours.
	registry.AddPhysicsEngine(rigid.New, physics.DefaultEngine, "dartsim", "bullet", "bullet-featherstone", "tpe",
		"gz-physics-dartsim-plugin", "gz-physics-bullet-plugin", "gz-physics-bullet-featherstone-plugin", "gz-physics-tpe-plugin")

	physics.Register(registry)
	usercommands.Register(registry)
	scenebroadcaster.Register(registry)
	sensors.Register(registry)
	flashlight.Register(registry)
	led.Register(registry)

	applyjointforce.Register(registry)
	applylinkwrench.Register(registry)
	jointcontroller.Register(registry)
	jointpositioncontroller.Register(registry)

	registerVehicles(registry)
	registerFluids(registry)
	registerSensors(registry)
	registerLogs(registry)

	counter.Register(registry)
}
