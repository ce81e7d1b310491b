package diffdrive_test

import (
	"testing"
	"time"

	"github.com/pergola-sim/pergola/server/internal/rigtest"
	"github.com/pergola-sim/pergola/server/internal/servertest"
	"github.com/pergola-sim/pergola/server/internal/vehicletest"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/spatial"
)

const (
	joints = "<left_joint>left</left_joint><right_joint>right</right_joint>"
	sizes  = "<wheel_separation>0.4</wheel_separation><wheel_radius>0.1</wheel_radius>"
)

func start(t *testing.T, params string) *vehicletest.Ground {
	t.Helper()
	return vehicletest.Start(t, vehicletest.Cart()+rigtest.Plugin("diff-drive", "DiffDrive", params))
}

func TestDrivesAnArcAndReckonsIt(t *testing.T) {
	g := start(t, joints+sizes)
	odometry, transforms := servertest.Listen[*msgs.Odometry](t, g, "/model/car/odometry"), servertest.Listen[*msgs.Pose_V](t, g, "/model/car/tf")
	g.Publish("/model/car/cmd_vel", "linear {x: 0.2} angular {z: 0.5}")
	g.Step(500) // The wheels skid as it starts.
	underWay := g.Pose("car")
	g.Step(1500)
	g.NearPose("the robot", g.Pose("car"), underWay.Mul(vehicletest.Arc(0.2, 0, 0.5, 1.5)), 1e-3)

	arc := vehicletest.Arc(0.2, 0, 0.5, 2)
	last := vehicletest.Last(g, odometry(), 100)
	g.NearPose("odometry", last.GetPose().Spatial(), arc, 1e-6)
	g.NearVector("its speed", last.GetTwist().GetLinear().Vec3(), spatial.V(0.2, 0, 0), 1e-6)
	g.NearVector("its turn", last.GetTwist().GetAngular().Vec3(), spatial.V(0, 0, 0.5), 1e-6)
	g.ExpectFrames(last.GetHeader(), "car/odom", "car/base")

	transform := vehicletest.Last(g, vehicletest.Last(g, transforms(), 100).GetPose(), 1)
	g.NearPose("the transform", transform.Spatial(), arc, 1e-6)
	g.ExpectFrames(transform.GetHeader(), "car/odom", "car/base")
	if stamp := transform.GetHeader().GetStamp().Duration(); stamp != 2*time.Second {
		t.Errorf("the stamp is %v", stamp)
	}
	g.Expect()
}

func TestTopicsFramesAndRateAreChosen(t *testing.T) {
	g := start(t, joints+sizes+"<topic>cmd_vel</topic><odom_topic>odom</odom_topic><tf_topic>/tf</tf_topic>"+
		"<frame_id>odom</frame_id><child_frame_id>footprint</child_frame_id><odom_publish_frequency>10</odom_publish_frequency>")
	odometry, transforms := servertest.Listen[*msgs.Odometry](t, g, "/odom"), servertest.Listen[*msgs.Pose_V](t, g, "/tf")
	g.Publish("/cmd_vel", "linear {x: -1}")
	g.Step(300)
	last := vehicletest.Last(g, odometry(), 3)
	g.Near("the distance", last.GetPose().GetPosition().GetX(), -0.3, 1e-6)
	g.ExpectFrames(last.GetHeader(), "odom", "footprint")
	vehicletest.Last(g, transforms(), 3)
	g.Expect()
}

func TestLimitsApplyToEachSpeedAndOdometryIsSmoothed(t *testing.T) {
	g := start(t, joints+sizes+"<max_acceleration>1</max_acceleration><max_angular_acceleration>4</max_angular_acceleration>"+
		"<max_angular_velocity>0.6</max_angular_velocity>")
	odometry := servertest.Listen[*msgs.Odometry](t, g, "/model/car/odometry")
	g.Publish("/model/car/cmd_vel", "linear {x: 9} angular {z: 9}")
	g.Step(200)
	_, left := g.Joint("left")
	_, right := g.Joint("right")
	g.Near("the left rim's speed", left*vehicletest.Radius, 0.2-0.6*0.2, 1e-6)
	g.Near("the right rim's speed", right*vehicletest.Radius, 0.2+0.6*0.2, 1e-6)
	g.Near("the mean of ten steps", vehicletest.Last(g, odometry(), 10).GetTwist().GetLinear().GetX(), 0.2-0.0045, 1e-6)
}

func TestDisablingStopsTheRobotAndDropsCommands(t *testing.T) {
	g := start(t, joints+sizes)
	for _, c := range []struct {
		topic, text string
		want        float64
	}{
		{"cmd_vel", "linear {x: 0.1}", 1}, {"enable", "data: false", 0}, {"cmd_vel", "linear {x: 0.2}", 0},
		{"enable", "data: true", 0}, {"cmd_vel", "linear {x: 0.3}", 3},
	} {
		g.Publish("/model/car/"+c.topic, c.text)
		g.Step(2)
		_, speed := g.Joint("left")
		g.Near("the wheel's speed after "+c.text, speed, c.want, 1e-6)
	}
}

func TestCommandsThatCannotBeFollowedAreReportedOnce(t *testing.T) {
	g := start(t, joints+sizes)
	for _, text := range []string{"linear {x: 0.1}", "linear {x: nan}", "angular {z: -inf}", "linear {x: 1e308}"} {
		g.Publish("/model/car/cmd_vel", text)
		g.Step(2)
	}
	_, speed := g.Joint("left")
	g.Near("the wheel's speed", speed, 1, 1e-6)
	g.Expect("a message on /model/car/cmd_vel was ignored")
}

func TestBadParametersAreReported(t *testing.T) {
	for params, want := range map[string]string{
		"<left_joint>left</left_joint>":                                   "error: car: DiffDrive not loaded: <right_joint> is missing",
		"<left_joint>left</left_joint>\n<right_joint>rigth</right_joint>": `:2: error: car: DiffDrive not loaded: the model has no joint "rigth"; did you mean "right"?`,
		joints + "\n<wheel_radius>0</wheel_radius>":                       ":2: error: car: DiffDrive not loaded: <wheel_radius> is 0",
		joints + "<odom_topic>@</odom_topic>":                             "cannot be the name of a topic",
		joints + "<wheel_diameter>1</wheel_diameter>":                     "warning: car: <wheel_diameter>",
		joints + "<left_joint>spare</left_joint><max_jerk>inf</max_jerk>": `warning: car: the model has no joint "spare"`,
	} {
		start(t, params).Expect(want)
	}
	vehicletest.StartWorld(t, rigtest.Plugin("diff-drive", "DiffDrive", joints)).Expect("move the <plugin> into a <model>")
}

func TestANegativeRadiusTurnsTheWheelsTheOtherWay(t *testing.T) {
	g := start(t, joints+"<wheel_radius>-0.1</wheel_radius>")
	odometry := servertest.Listen[*msgs.Odometry](t, g, "/model/car/odometry")
	g.Publish("/model/car/cmd_vel", "linear {x: 0.1}")
	g.Step(20)
	_, speed := g.Joint("left")
	g.Near("the wheel's speed", speed, -1, 1e-6)
	g.Near("the speed reckoned", vehicletest.Last(g, odometry(), 1).GetTwist().GetLinear().GetX(), 0.1, 1e-6)
}

func TestDrivingUnheardAllocatesNothing(t *testing.T) {
	g := start(t, joints+sizes)
	g.Publish("/model/car/cmd_vel", "linear {x: 0.2} angular {z: 0.5}")
	g.Step(100)
	g.ExpectNoAllocation()
}

func TestReset(t *testing.T) {
	g := start(t, joints+sizes+"<max_jerk>20</max_jerk>")
	vehicletest.ExpectCleanReset[*msgs.Odometry](g, "/model/car/odometry",
		func() { g.Publish("/model/car/cmd_vel", "linear {x: 1} angular {z: 1}") },
		func() { g.Publish("/model/car/enable", "data: false") })
}

func TestResettingTheModelAloneRestartsOdometry(t *testing.T) {
	g := start(t, joints+sizes)
	g.Publish("/model/car/cmd_vel", "linear {x: 1} angular {z: 1}")
	g.Step(200)
	if !g.Request("/world/w/control/reset_model", &msgs.Entity{Name: "car"}).GetData() {
		t.Fatal("the reset is refused")
	}
	odometry := servertest.Listen[*msgs.Odometry](t, g, "/model/car/odometry")
	g.Step(40)
	g.NearPose("odometry", vehicletest.Last(g, odometry(), 2).GetPose().Spatial(), spatial.Identity(), 1e-6)
}
