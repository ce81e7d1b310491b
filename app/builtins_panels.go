package app

import (
	"github.com/pergola-sim/pergola/app/plugin"
	"github.com/pergola-sim/pergola/app/plugins/plotting"
	"github.com/pergola-sim/pergola/app/plugins/problems"
	"github.com/pergola-sim/pergola/app/plugins/publisher"
	"github.com/pergola-sim/pergola/app/plugins/systems"
	"github.com/pergola-sim/pergola/app/plugins/topicecho"
	"github.com/pergola-sim/pergola/app/plugins/topicviewer"
)

// registerPanels offers the panels that report on the run.
func registerPanels(registry *plugin.Registry) {
	problems.Register(registry)
	systems.Register(registry)
	plotting.Register(registry)
	topicviewer.Register(registry)
	topicecho.Register(registry)
	publisher.Register(registry)
}
