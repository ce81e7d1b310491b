package server

import (
	"github.com/pergola-sim/pergola/server/examples/counter"
	"github.com/pergola-sim/pergola/server/physics/rigid"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/system"
	"github.com/pergola-sim/pergola/server/systems/ackermannsteering"
	"github.com/pergola-sim/pergola/server/systems/applyjointforce"
	"github.com/pergola-sim/pergola/server/systems/applylinkwrench"
	"github.com/pergola-sim/pergola/server/systems/battery"
	"github.com/pergola-sim/pergola/server/systems/breadcrumbs"
	"github.com/pergola-sim/pergola/server/systems/buoyancy"
	"github.com/pergola-sim/pergola/server/systems/comms"
	"github.com/pergola-sim/pergola/server/systems/detachablejoint"
	"github.com/pergola-sim/pergola/server/systems/diffdrive"
	"github.com/pergola-sim/pergola/server/systems/drivetopose"
	"github.com/pergola-sim/pergola/server/systems/elevator"
	"github.com/pergola-sim/pergola/server/systems/environment"
	"github.com/pergola-sim/pergola/server/systems/flashlight"
	"github.com/pergola-sim/pergola/server/systems/followactor"
	"github.com/pergola-sim/pergola/server/systems/hydrodynamics"
	"github.com/pergola-sim/pergola/server/systems/instruments"
	"github.com/pergola-sim/pergola/server/systems/jointcontroller"
	"github.com/pergola-sim/pergola/server/systems/jointpositioncontroller"
	"github.com/pergola-sim/pergola/server/systems/jointstatepublisher"
	"github.com/pergola-sim/pergola/server/systems/jointtrajectory"
	"github.com/pergola-sim/pergola/server/systems/kineticenergy"
	"github.com/pergola-sim/pergola/server/systems/led"
	"github.com/pergola-sim/pergola/server/systems/levels"
	"github.com/pergola-sim/pergola/server/systems/lidar"
	"github.com/pergola-sim/pergola/server/systems/liftdrag"
	"github.com/pergola-sim/pergola/server/systems/mecanumdrive"
	"github.com/pergola-sim/pergola/server/systems/multicopter"
	"github.com/pergola-sim/pergola/server/systems/odometrypublisher"
	"github.com/pergola-sim/pergola/server/systems/physics"
	"github.com/pergola-sim/pergola/server/systems/posepublisher"
	"github.com/pergola-sim/pergola/server/systems/scenebroadcaster"
	"github.com/pergola-sim/pergola/server/systems/sensors"
	"github.com/pergola-sim/pergola/server/systems/sensors/segmentation"
	"github.com/pergola-sim/pergola/server/systems/thruster"
	"github.com/pergola-sim/pergola/server/systems/touch"
	"github.com/pergola-sim/pergola/server/systems/trackcontroller"
	"github.com/pergola-sim/pergola/server/systems/trackedvehicle"
	"github.com/pergola-sim/pergola/server/systems/trajectoryfollower"
	"github.com/pergola-sim/pergola/server/systems/triggeredpublisher"
	"github.com/pergola-sim/pergola/server/systems/usercommands"
	"github.com/pergola-sim/pergola/server/systems/velocitycontrol"
	"github.com/pergola-sim/pergola/server/systems/wheelslip"
	"github.com/pergola-sim/pergola/server/systems/wind"
)

// NewRegistry returns the built-in systems, sensor types and physics engines, behind
// a search for users' libraries. Each server makes its own. report may be nil.
func NewRegistry(getenv func(string) string, report problem.Reporter) *system.Registry {
	registry := &system.Registry{}
	registry.SearchLibraries(getenv, report)
	registerBuiltIns(registry)
	return registry
}

func registerBuiltIns(registry *system.Registry) {
	// Gazebo's engines all mean ours.
	registry.AddPhysicsEngine(rigid.New, physics.DefaultEngine, "dartsim", "bullet", "bullet-featherstone", "tpe",
		"gz-physics-dartsim-plugin", "gz-physics-bullet-plugin", "gz-physics-bullet-featherstone-plugin", "gz-physics-tpe-plugin")

	// The world
	physics.Register(registry)
	usercommands.Register(registry)
	scenebroadcaster.Register(registry)
	levels.Register(registry)
	registerLogs(registry)

	// Sensors
	sensors.Register(registry)
	instruments.Register(registry)
	lidar.Register(registry)
	segmentation.Register(registry)
	environment.Register(registry)

	// Joints and links
	applyjointforce.Register(registry)
	applylinkwrench.Register(registry)
	jointcontroller.Register(registry)
	jointpositioncontroller.Register(registry)
	jointtrajectory.Register(registry)

	// Driving
	diffdrive.Register(registry)
	ackermannsteering.Register(registry)
	mecanumdrive.Register(registry)
	trackedvehicle.Register(registry)
	trackcontroller.Register(registry)
	wheelslip.Register(registry)
	velocitycontrol.Register(registry)
	trajectoryfollower.Register(registry)
	drivetopose.Register(registry)

	// Reports of motion
	jointstatepublisher.Register(registry)
	posepublisher.Register(registry)
	odometrypublisher.Register(registry)

	// Air and water
	buoyancy.Register(registry)
	hydrodynamics.Register(registry)
	liftdrag.Register(registry)
	multicopter.Register(registry)
	thruster.Register(registry)
	wind.Register(registry)

	// Mechanisms and tasks
	battery.Register(registry)
	breadcrumbs.Register(registry)
	comms.Register(registry)
	detachablejoint.Register(registry)
	elevator.Register(registry)
	followactor.Register(registry)
	kineticenergy.Register(registry)
	touch.Register(registry)
	triggeredpublisher.Register(registry)

	// Lights
	flashlight.Register(registry)
	led.Register(registry)

	// The example world "introspection" names this one.
	counter.Register(registry)
}
