package server

import (
	"github.com/pergola-sim/pergola/server/system"
	"github.com/pergola-sim/pergola/server/systems/flashlight"
	"github.com/pergola-sim/pergola/server/systems/led"
	"github.com/pergola-sim/pergola/server/systems/physics"
	"github.com/pergola-sim/pergola/server/systems/scenebroadcaster"
	"github.com/pergola-sim/pergola/server/systems/usercommands"
)

func registerBuiltIns(registry *system.Registry) {
	physics.Register(registry)
	usercommands.Register(registry)
	scenebroadcaster.Register(registry)
	flashlight.Register(registry)
	led.Register(registry)
}
