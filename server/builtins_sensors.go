package server

import (
	"github.com/pergola-sim/pergola/server/system"
	"github.com/pergola-sim/pergola/server/systems/environment"
	"github.com/pergola-sim/pergola/server/systems/instruments"
	"github.com/pergola-sim/pergola/server/systems/lidar"
	"github.com/pergola-sim/pergola/server/systems/sensors/segmentation"
)

// registerSensors offers the sensors that are not cameras, and their systems.
func registerSensors(registry *system.Registry) {
	instruments.Register(registry)
	lidar.Register(registry)
	segmentation.Register(registry)
	environment.Register(registry)
}
