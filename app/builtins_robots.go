package app

import (
	"github.com/pergola-sim/pergola/app/plugin"
	"github.com/pergola-sim/pergola/app/plugins/jointpositioncontroller"
	"github.com/pergola-sim/pergola/app/plugins/keypublisher"
	"github.com/pergola-sim/pergola/app/plugins/teleop"
)

// registerRobots offers the plugins that command a robot.
func registerRobots(registry *plugin.Registry) {
	jointpositioncontroller.Register(registry)
	keypublisher.Register(registry)
	teleop.Register(registry)
}
