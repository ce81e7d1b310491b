package server

import "github.com/pergola-sim/pergola/server/system"

// registerSensors offers the sensors that are not cameras, and their systems.
func registerSensors(*system.Registry) {}
