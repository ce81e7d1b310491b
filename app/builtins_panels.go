package app

import (
	"github.com/pergola-sim/pergola/app/plugin"
	"github.com/pergola-sim/pergola/app/plugins/problems"
	"github.com/pergola-sim/pergola/app/plugins/systems"
)

// registerPanels offers the panels that report on the run.
func registerPanels(registry *plugin.Registry) {
	problems.Register(registry)
	systems.Register(registry)
}
