package app

import (
	"github.com/pergola-sim/pergola/app/plugin"
	"github.com/pergola-sim/pergola/app/plugins/playbackscrubber"
)

// registerLogs offers the plugin that plays logs. WorldControl records them.
func registerLogs(registry *plugin.Registry) { playbackscrubber.Register(registry) }
