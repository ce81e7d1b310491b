package ackermannsteering_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/pergola-sim/pergola/server/internal/rigtest"
	"github.com/pergola-sim/pergola/server/internal/servertest"
	"github.com/pergola-sim/pergola/server/internal/vehicletest"
	"github.com/pergola-sim/pergola/server/msgs"
)

const (
	wheelbase, halfTrack = 0.8, 0.25

	steers = "<left_steering_joint>left_pivot</left_steering_joint><right_steering_joint>right_pivot</right_steering_joint>" +
		"<wheel_base>0.8</wheel_base><wheel_separation>0.5</wheel_separation><steer_p_gain>50</steer_p_gain>"
	drives = steers + "<left_joint>left</left_joint><right_joint>right</right_joint>" +
		"<kingpin_width>0.5</kingpin_width><wheel_radius>0.1</wheel_radius>"
)

// start builds a car whose origin is the middle of its rear axle.
func start(t *testing.T, params string) *vehicletest.Ground {
	t.Helper()
	side := func(name string, y float64) string {
		return vehicletest.Wheel(name, "base", 0, y, "") +
			vehicletest.Link(name+"_hub", fmt.Sprintf("%g %g 0.1 0 0 0", wheelbase, y), 2, "") +
			vehicletest.Joint(name+"_pivot", "revolute", "base", name+"_hub", "0 0 1") +
			vehicletest.Wheel(name+"_front", name+"_hub", wheelbase, y, "")
	}
	return vehicletest.Start(t, vehicletest.Base()+side("left", halfTrack)+side("right", -halfTrack)+
		rigtest.Plugin("ackermann-steering", "AckermannSteering", params))
}

func expectCircle(g *vehicletest.Ground, radius float64) {
	left, _ := g.Joint("left_pivot")
	right, _ := g.Joint("right_pivot")
	g.Near("the left wheel's angle", left, math.Atan(wheelbase/(radius-halfTrack)), 1e-5)
	g.Near("the right wheel's angle", right, math.Atan(wheelbase/(radius+halfTrack)), 1e-5)
}

func TestDrivesACircleAndReckonsIt(t *testing.T) {
	g := start(t, drives)
	g.Publish("/model/car/cmd_vel", "linear {x: 0.3} angular {z: 0.1}")
	g.Step(300)
	g.ExpectNoAllocation()
	odometry := servertest.Listen[*msgs.Odometry](t, g, "/model/car/odometry")
	g.Step(1600)
	expectCircle(g, 3)
	g.Near("the rate of turn", g.Velocity("car::base").Angular.Z, 0.1, 1e-3)
	arc, last := vehicletest.Arc(0.3, 0, 0.1, 2), vehicletest.Last(g, odometry(), 80)
	g.NearPose("the car", g.Pose("car"), arc, 0.01)
	g.NearPose("odometry", last.GetPose().Spatial(), arc, 0.003)
	g.Near("its speed", last.GetTwist().GetLinear().GetX(), 0.3, 1e-6)
	g.Near("its turn", last.GetTwist().GetAngular().GetZ(), 0.1, 1e-3)
	g.ExpectFrames(last.GetHeader(), "car/odom", "car/base")
	g.Expect()
}

func TestTheTightestCircleIsKeptTo(t *testing.T) {
	g, tightest := start(t, drives+"<steering_limit>0.4</steering_limit><sub_topic>go</sub_topic>"), wheelbase/math.Sin(0.4)
	for _, c := range []struct {
		command string
		radius  float64
	}{
		{"linear {x: 0.1} angular {z: 5}", tightest},
		{"linear {x: -0.1} angular {z: 5}", -tightest},
		{"angular {z: 0.1}", tightest},
		{"linear {x: 0.1} angular {z: 0.0009}", math.Inf(1)},
	} {
		g.Publish("/model/car/go", c.command)
		g.Step(300)
		expectCircle(g, c.radius)
	}
}

func TestSteeringOnly(t *testing.T) {
	for _, c := range []struct {
		params, topic, command string
		angle                  float64
	}{
		{"<steering_only>true</steering_only>", "/model/car/steer_angle", "data: 0.3", 0.3},
		{"<steering_only>true</steering_only><topic>wheel</topic>", "/wheel", "data: -1e300", -0.5},
		{"<use_actuator_msg>true</use_actuator_msg><actuator_number>1</actuator_number>", "/actuators", "position: [9, 0.2]", 0.2},
	} {
		g := start(t, steers+c.params)
		g.Publish(c.topic, c.command)
		g.Step(300)
		expectCircle(g, wheelbase/math.Tan(c.angle))
		g.Reset()
		g.Step(10)
		expectCircle(g, math.Inf(1))
		g.Expect()
	}
}

func TestParametersOfTheOtherModeAreReported(t *testing.T) {
	start(t, steers+"<steering_only>1</steering_only><wheel_radius>1</wheel_radius>").Expect("<wheel_radius> has no effect when the system only steers")
	start(t, drives+"<use_actuator_msg>1</use_actuator_msg>").Expect("<use_actuator_msg> is ignored without an <actuator_number>")
	start(t, drives+"<steering_limit>30</steering_limit>").Expect("error: car: AckermannSteering not loaded: <steering_limit> is 30; give the largest angle to either side, in radians")
}

func TestReset(t *testing.T) {
	g := start(t, drives+"<max_acceleration>2</max_acceleration>")
	vehicletest.ExpectCleanReset[*msgs.Odometry](g, "/model/car/odometry",
		func() { g.Publish("/model/car/cmd_vel", "linear {x: 1} angular {z: 1}") }, func() {})
}
