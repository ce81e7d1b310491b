package server

import (
	"github.com/pergola-sim/pergola/server/system"
	"github.com/pergola-sim/pergola/server/systems/battery"
	"github.com/pergola-sim/pergola/server/systems/breadcrumbs"
	"github.com/pergola-sim/pergola/server/systems/buoyancy"
	"github.com/pergola-sim/pergola/server/systems/comms"
	"github.com/pergola-sim/pergola/server/systems/detachablejoint"
	"github.com/pergola-sim/pergola/server/systems/drivetopose"
	"github.com/pergola-sim/pergola/server/systems/elevator"
	"github.com/pergola-sim/pergola/server/systems/followactor"
	"github.com/pergola-sim/pergola/server/systems/hydrodynamics"
	"github.com/pergola-sim/pergola/server/systems/jointtrajectory"
	"github.com/pergola-sim/pergola/server/systems/kineticenergy"
	"github.com/pergola-sim/pergola/server/systems/levels"
	"github.com/pergola-sim/pergola/server/systems/liftdrag"
	"github.com/pergola-sim/pergola/server/systems/multicopter"
	"github.com/pergola-sim/pergola/server/systems/thruster"
	"github.com/pergola-sim/pergola/server/systems/touch"
	"github.com/pergola-sim/pergola/server/systems/triggeredpublisher"
	"github.com/pergola-sim/pergola/server/systems/wind"
)

// registerFluids offers the systems of air and water, and those of mechanisms and tasks.
func registerFluids(registry *system.Registry) {
	battery.Register(registry)
	breadcrumbs.Register(registry)
	buoyancy.Register(registry)
	comms.Register(registry)
	detachablejoint.Register(registry)
	drivetopose.Register(registry)
	elevator.Register(registry)
	followactor.Register(registry)
	hydrodynamics.Register(registry)
	jointtrajectory.Register(registry)
	kineticenergy.Register(registry)
	levels.Register(registry)
	liftdrag.Register(registry)
	multicopter.Register(registry)
	thruster.Register(registry)
	touch.Register(registry)
	triggeredpublisher.Register(registry)
	wind.Register(registry)
}
