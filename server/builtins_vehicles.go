package server

import (
	"github.com/pergola-sim/pergola/server/system"
	"github.com/pergola-sim/pergola/server/systems/ackermannsteering"
	"github.com/pergola-sim/pergola/server/systems/diffdrive"
	"github.com/pergola-sim/pergola/server/systems/jointstatepublisher"
	"github.com/pergola-sim/pergola/server/systems/mecanumdrive"
	"github.com/pergola-sim/pergola/server/systems/odometrypublisher"
	"github.com/pergola-sim/pergola/server/systems/posepublisher"
	"github.com/pergola-sim/pergola/server/systems/trackcontroller"
	"github.com/pergola-sim/pergola/server/systems/trackedvehicle"
	"github.com/pergola-sim/pergola/server/systems/trajectoryfollower"
	"github.com/pergola-sim/pergola/server/systems/velocitycontrol"
	"github.com/pergola-sim/pergola/server/systems/wheelslip"
)

// registerVehicles offers the systems that drive on the ground, and those that report motion.
func registerVehicles(registry *system.Registry) {
	diffdrive.Register(registry)
	ackermannsteering.Register(registry)
	mecanumdrive.Register(registry)
	trackedvehicle.Register(registry)
	trackcontroller.Register(registry)
	wheelslip.Register(registry)
	velocitycontrol.Register(registry)
	trajectoryfollower.Register(registry)

	jointstatepublisher.Register(registry)
	posepublisher.Register(registry)
	odometrypublisher.Register(registry)
}
