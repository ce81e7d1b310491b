package mecanumdrive_test

import (
	"fmt"
	"testing"

	"github.com/pergola-sim/pergola/server/internal/rigtest"
	"github.com/pergola-sim/pergola/server/internal/servertest"
	"github.com/pergola-sim/pergola/server/internal/vehicletest"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/spatial"
)

// start builds wheels that grip only along the axis of the roller that is on the ground.
func start(t *testing.T, params string) *vehicletest.Ground {
	t.Helper()
	robot := vehicletest.Base()
	for _, wheel := range []struct {
		name string
		x, y float64
	}{{"front_left", 1, 1}, {"front_right", 1, -1}, {"back_left", -1, 1}, {"back_right", -1, -1}} {
		rollers := fmt.Sprintf(`<mu>1</mu><mu2>0</mu2><fdir1 gz:expressed_in="base">1 %g 0</fdir1>`, -wheel.x*wheel.y)
		robot += vehicletest.Wheel(wheel.name, "base", 0.3*wheel.x, 0.2*wheel.y, rollers)
		params += fmt.Sprintf("<%[1]s_joint>%[1]s</%[1]s_joint>", wheel.name)
	}
	params += "<wheel_separation>0.4</wheel_separation><wheelbase>0.6</wheelbase><wheel_radius>0.1</wheel_radius>"
	return vehicletest.Start(t, robot+rigtest.Plugin("mecanum-drive", "MecanumDrive", params))
}

func TestSlidesWhileTurningAndReckonsIt(t *testing.T) {
	g := start(t, "")
	g.Publish("/model/car/cmd_vel", "linear {x: 0.1 y: -0.2} angular {z: 0.4}")
	g.Step(100)
	g.ExpectNoAllocation()
	odometry := servertest.Listen[*msgs.Odometry](t, g, "/model/car/odometry")
	g.Step(1800)
	arc, last := vehicletest.Arc(0.1, -0.2, 0.4, 2), vehicletest.Last(g, odometry(), 90)
	g.NearPose("the robot", g.Pose("car"), arc, 0.02)
	g.NearPose("odometry", last.GetPose().Spatial(), arc, 1e-6)
	g.NearVector("its speed", last.GetTwist().GetLinear().Vec3(), spatial.V(0.1, -0.2, 0), 1e-6)
	g.Near("its turn", last.GetTwist().GetAngular().GetZ(), 0.4, 1e-6)
	g.ExpectFrames(last.GetHeader(), "car/odom", "car/base")
	g.Expect()
}

func TestSidewaysSpeedIsLimitedToo(t *testing.T) {
	g := start(t, "<max_acceleration>2</max_acceleration>")
	g.Publish("/model/car/cmd_vel", "linear {y: 5}")
	g.Step(100)
	g.NearVector("the velocity", g.Velocity("car::base").Linear, spatial.V(0, 0.2, 0), 1e-3)
}

func TestReset(t *testing.T) {
	g := start(t, "<max_acceleration>2</max_acceleration>")
	vehicletest.ExpectCleanReset[*msgs.Odometry](g, "/model/car/odometry",
		func() { g.Publish("/model/car/cmd_vel", "linear {x: 1 y: 1} angular {z: 1}") }, func() {})
}
