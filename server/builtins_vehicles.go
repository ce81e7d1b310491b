package server

import "github.com/pergola-sim/pergola/server/system"

// registerVehicles offers the systems that drive on the ground, and those that report motion.
func registerVehicles(*system.Registry) {}
