package server

import (
	"github.com/pergola-sim/pergola/server/system"
	"github.com/pergola-sim/pergola/server/systems/ackermannsteering"
	"github.com/pergola-sim/pergola/server/systems/diffdrive"
	"github.com/pergola-sim/pergola/server/systems/mecanumdrive"
)

// registerVehicles offers the systems that drive on the ground, and those that report motion.
func registerVehicles(registry *system.Registry) {
	diffdrive.Register(registry)
	ackermannsteering.Register(registry)
	mecanumdrive.Register(registry)
}
