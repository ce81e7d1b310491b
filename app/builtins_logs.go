package app

import "github.com/pergola-sim/pergola/app/plugin"

// registerLogs offers the plugins that record and play logs.
func registerLogs(*plugin.Registry) {}
