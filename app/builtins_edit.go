package app

import "github.com/pergola-sim/pergola/app/plugin"

// registerEditing offers the plugins that select and change entities.
func registerEditing(*plugin.Registry) {}
