package app

import "github.com/pergola-sim/pergola/app/plugin"

// registerViewing offers the plugins that draw in the 3D view or move its camera.
func registerViewing(*plugin.Registry) {}
