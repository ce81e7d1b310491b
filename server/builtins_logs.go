package server

import "github.com/pergola-sim/pergola/server/system"

// registerLogs offers recording and playback.
func registerLogs(*system.Registry) {}
