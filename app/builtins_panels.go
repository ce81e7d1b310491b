package app

import "github.com/pergola-sim/pergola/app/plugin"

// registerPanels offers the panels that report on the run.
func registerPanels(*plugin.Registry) {}
