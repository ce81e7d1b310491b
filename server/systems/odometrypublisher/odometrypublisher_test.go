package odometrypublisher_test

import (
	"math"
	"testing"

	"github.com/pergola-sim/pergola/server/internal/rigtest"
	"github.com/pergola-sim/pergola/server/internal/servertest"
	"github.com/pergola-sim/pergola/server/internal/vehicletest"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/spatial"
)

// start flies a helix from far off: forward at 1 m/s, up at 0.5 m/s, and turning at 2 rad/s.
func start(t *testing.T, params string) *vehicletest.Ground {
	t.Helper()
	return vehicletest.StartWorld(t, `<gravity>0 0 0</gravity><model name="car"><pose>50 0 1 0 0 3</pose>`+vehicletest.Link("base", "0 0 0 0 0 0", 1, "")+
		rigtest.Plugin("velocity-control", "VelocityControl", "<initial_linear>1 0 0.5</initial_linear><initial_angular>0 0 2</initial_angular>")+
		rigtest.Plugin("odometry-publisher", "OdometryPublisher", params)+"</model>")
}

func TestPlanarOdometryIsRightFromTheFirstStep(t *testing.T) {
	g := start(t, "<odom_publish_frequency>0</odom_publish_frequency>")
	odometry, transforms := servertest.Listen[*msgs.Odometry](t, g, "/model/car/odometry"), servertest.Listen[*msgs.Pose_V](t, g, "/model/car/pose")
	g.Step(200) // The heading passes through half a turn.
	all := odometry()
	for _, m := range all {
		g.NearVector("the speed", m.GetTwist().GetLinear().Vec3(), spatial.V(1, 0, 0), 0.003)
		g.NearVector("the turn", m.GetTwist().GetAngular().Vec3(), spatial.V(0, 0, 2), 1e-5)
	}
	want := spatial.Pose{Position: spatial.V(50, 0, 0), Rotation: spatial.RPY(0, 0, 3)}.Mul(vehicletest.Arc(1, 0, 2, 0.2))
	last, transform := vehicletest.Last(g, all, 200), vehicletest.Last(g, transforms(), 200).GetPose()[0]
	g.NearPose("odometry", last.GetPose().Spatial(), want, 1e-3)
	g.NearPose("the transform", transform.Spatial(), want, 1e-3)
	g.ExpectFrames(last.GetHeader(), "car/odom", "car/base_footprint")
	g.ExpectFrames(transform.GetHeader(), "car/odom", "car/base_footprint")
	g.Expect()
}

func TestAnOffsetFrameInThreeDimensions(t *testing.T) {
	g := start(t, "<dimensions>3</dimensions><xyz_offset>1 0 0</xyz_offset><rpy_offset>1.5707963268 0 0</rpy_offset>"+
		"<odom_frame>map</odom_frame><robot_base_frame>nose</robot_base_frame><odom_topic>truth</odom_topic>")
	g.ExpectNoAllocation()
	odometry := servertest.Listen[*msgs.Odometry](t, g, "/truth")
	g.Step(100)
	last := vehicletest.Last(g, odometry(), 5)
	g.NearPose("odometry", last.GetPose().Spatial(), g.Pose("car").Mul(spatial.Pose{Position: spatial.V(1, 0, 0), Rotation: spatial.RPY(math.Pi/2, 0, 0)}), 1e-9)
	g.NearVector("the speed", last.GetTwist().GetLinear().Vec3(), spatial.V(1, 0.5, -2), 0.005)
	g.NearVector("the turn", last.GetTwist().GetAngular().Vec3(), spatial.V(0, 2, 0), 1e-5)
	g.ExpectFrames(last.GetHeader(), "map", "nose")
	g.Expect()
}

func TestNoiseHasTheCovarianceThatIsPublished(t *testing.T) {
	const count = 1000
	g := start(t, "<gaussian_noise>0.5</gaussian_noise><odom_publish_frequency>0</odom_publish_frequency>")
	odometry := servertest.Listen[*msgs.OdometryWithCovariance](t, g, "/model/car/odometry_with_covariance")
	g.Step(count)
	all := odometry()
	var variance spatial.Vec3
	for _, m := range all {
		twist := m.GetTwistWithCovariance().GetTwist()
		off := spatial.V(twist.GetLinear().GetX()-1, twist.GetLinear().GetZ(), twist.GetAngular().GetZ()-2)
		variance = variance.AddScaled(off.Mul(off), 1.0/count)
	}
	g.NearVector("the variances", variance, spatial.V(0.25, 0.25, 0.25), 0.05)
	matrix := vehicletest.Last(g, all, count).GetTwistWithCovariance().GetCovariance().GetData()
	if len(matrix) != 36 || matrix[0] != 0.25 || matrix[1] != 0 || matrix[35] != 0.25 {
		t.Errorf("the covariance is %v", matrix)
	}
}

func TestBadParametersAreReported(t *testing.T) {
	start(t, "<dimensions>4</dimensions>").Expect("error: car: OdometryPublisher not loaded: <dimensions> is 4; give 2 or 3")
	start(t, "<gaussian_noise>-1</gaussian_noise>").Expect("error: car: OdometryPublisher not loaded: <gaussian_noise>")
}

func TestReset(t *testing.T) {
	g := start(t, "<gaussian_noise>0.1</gaussian_noise><odom_publish_frequency>200</odom_publish_frequency>")
	vehicletest.ExpectCleanReset[*msgs.Odometry](g, "/model/car/odometry", func() {}, func() {})
}
