package velocitycontrol_test

import (
	"testing"

	"github.com/pergola-sim/pergola/server/internal/rigtest"
	"github.com/pergola-sim/pergola/server/internal/vehicletest"
	"github.com/pergola-sim/pergola/server/spatial"
)

var body = vehicletest.Link("base", "0 0 0 0 0 0", 1, "")

func start(t *testing.T, parts, params string) *vehicletest.Ground {
	t.Helper()
	return vehicletest.StartWorld(t, `<gravity>0 0 0</gravity><model name="car">`+parts+rigtest.Plugin("velocity-control", "VelocityControl", params)+"</model>")
}

func TestFliesAHelixFromTheStartAndAgainAfterAReset(t *testing.T) {
	g := start(t, body, "<initial_linear>0.5 0.2 0.3</initial_linear><initial_angular>0 0 1</initial_angular><topic>go</topic>")
	for range 2 {
		g.Step(900)
		g.ExpectNoAllocation()
		g.NearPose("the model", g.Pose("car"), spatial.At(0, 0, 0.3).Mul(vehicletest.Arc(0.5, 0.2, 1, 1)), 1e-3)
		g.Publish("/go", "linear {y: -1}")
		g.Step(1)
		g.NearVector("the new velocity", g.Velocity("car::base").Linear, spatial.V(0, -1, 0), 1e-9)
		g.Reset()
	}
	g.Expect()
}

func TestLinksThatAreNotJointedGoAlong(t *testing.T) {
	g := start(t, body+vehicletest.Link("loose", "1 0 0 0 0 0", 1, ""), "<initial_linear>1 0 0</initial_linear><initial_angular>0 0 2</initial_angular>")
	g.Step(1)
	g.NearVector("the loose link", g.Pose("car::loose").Position, spatial.V(1.001, 0.002, 0), 1e-5)
}

func TestALinkIsCommandedInItsOwnAxes(t *testing.T) {
	g := start(t, body+vehicletest.Link("arm", "1 0 0 0 0 1.5707963268", 1, "")+vehicletest.Joint("weld", "fixed", "base", "arm", "0 0 1"),
		"<link_name>arm</link_name><link_name>leg</link_name>")
	g.Expect(`warning: car: the model has no link "leg"`)
	g.Publish("/model/car/link/arm/cmd_vel", "linear {x: 1}")
	g.Step(100)
	g.NearVector("the model", g.Pose("car").Position, spatial.V(0, 0.1, 0), 1e-9)
	g.Reset()
	g.Step(100)
	g.NearVector("the model after a reset", g.Pose("car").Position, spatial.Vec3{}, 0)
}

func TestAModelThatCannotMoveIsReportedOnce(t *testing.T) {
	for _, parts := range []string{"<static>true</static>" + body, body + vehicletest.Joint("pin", "revolute", "world", "base", "0 0 1")} {
		g := start(t, parts, "<initial_linear>1 0 0</initial_linear>")
		g.Step(2)
		g.Expect("warning: car: VelocityControl has no effect")
	}
}

func TestGravityActsWithinEachStep(t *testing.T) {
	g := vehicletest.Start(t, body+rigtest.Plugin("velocity-control", "VelocityControl", ""))
	g.Step(1000)
	g.NearVector("the model after a second", g.Pose("car").Position, spatial.V(0, 0, -9.8*0.001), 1e-6)
}
