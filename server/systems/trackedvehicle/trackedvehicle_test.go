package trackedvehicle_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/pergola-sim/pergola/server/internal/rigtest"
	"github.com/pergola-sim/pergola/server/internal/servertest"
	"github.com/pergola-sim/pergola/server/internal/vehicletest"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/spatial"
)

// The tracks touch the ground at their corners, which are these distances from the middle of the robot.
const halfLength, halfSeparation = 0.3, 0.25

func start(t *testing.T, params, trackParams string) *vehicletest.Ground {
	t.Helper()
	track := func(name string, y float64) string {
		params += fmt.Sprintf("<%[1]s_track><link>%[1]s</link></%[1]s_track>", name)
		return vehicletest.Link(name, fmt.Sprintf("0 %g 0.05 0 0 0", y), 2, vehicletest.Collision("<box><size>0.6 0.002 0.1</size></box>", "")) +
			vehicletest.Joint(name+"_mount", "fixed", "base", name, "0 0 1") +
			rigtest.Plugin("track-controller", "TrackController", "<link>"+name+"</link>"+trackParams)
	}
	robot := vehicletest.Base() + track("left", halfSeparation) + track("right", -halfSeparation)
	return vehicletest.Start(t, robot+rigtest.Plugin("tracked-vehicle", "TrackedVehicle", params+"<tracks_separation>0.5</tracks_separation>"))
}

func TestDrivesStraightWithinItsLimitsAndReckonsIt(t *testing.T) {
	g := start(t, "<linear_velocity><max_acceleration>1</max_acceleration></linear_velocity><tracks_height>0.1</tracks_height>", "")
	g.Publish("/model/car/cmd_vel", "linear {x: 0.5}")
	g.Step(600)
	g.ExpectNoAllocation()
	odometry := servertest.Listen[*msgs.Odometry](t, g, "/model/car/odometry")
	g.Step(300)
	last, want := vehicletest.Last(g, odometry(), 15), spatial.At(0.5*0.5/2+0.5*0.5, 0, 0)
	g.NearPose("the robot", g.Pose("car"), want, 0.002)
	g.NearPose("odometry", last.GetPose().Spatial(), want, 0.001)
	g.ExpectFrames(last.GetHeader(), "car/odom", "car/base")
	g.Expect()
}

func TestTurnsOnTheSpotAsFastAsItsCornersRun(t *testing.T) {
	g := start(t, "", "")
	g.Publish("/model/car/cmd_vel", "angular {z: 0.4}")
	for _, efficiency := range []float64{0.5, 0.8} {
		g.Step(300)
		g.Near("the rate of turn", g.Velocity("car::base").Angular.Z, 0.4*halfSeparation/efficiency/math.Hypot(halfLength, halfSeparation), 0.005)
		g.Publish("/model/car/steering_efficiency", "data: 0.8")
	}
	g.NearVector("the robot", g.Pose("car").Position, spatial.Vec3{}, 0.002)
	g.Publish("/model/car/steering_efficiency", "data: 0")
	g.Step(1)
	g.Expect("a message on /model/car/steering_efficiency was ignored")
}

func TestTracksAreToldTheirSpeedsAndTheCentreOnce(t *testing.T) {
	g := start(t, "<body_link>left</body_link><steering_efficiency>1</steering_efficiency>", "<max_command_age>0.1</max_command_age>")
	speeds := servertest.Listen[*msgs.Double](t, g, "/model/car/link/right/track_cmd_vel")
	centres := servertest.Listen[*msgs.Vector3D](t, g, "/model/car/link/right/track_cmd_center_of_rotation")
	g.Publish("/model/car/cmd_vel", "linear {x: 0.3} angular {z: 0.1}")
	g.Step(300)
	g.Near("the right track's speed", vehicletest.Last(g, speeds(), 1).GetData(), 0.3+0.1*halfSeparation, 1e-12)
	g.NearVector("the centre", vehicletest.Last(g, centres(), 1).Vec3(), spatial.V(0, halfSeparation+3, 0.05), 1e-3)
	g.NearVector("the velocity once the command is old", g.Velocity("car::base").Linear, spatial.Vec3{}, 1e-4)
}

func TestProblemsAreReported(t *testing.T) {
	start(t, "<left_track><link>flipper</link></left_track>", "").Expect(`warning: car: the model has no link "flipper"`)
	start(t, "<linear_velocity><max_speed>1</max_speed></linear_velocity>", "").Expect("<max_speed>")
	vehicletest.Start(t, vehicletest.Base()+rigtest.Plugin("tracked-vehicle", "TrackedVehicle", "")).
		Expect("error: car: TrackedVehicle not loaded: <left_track> is missing", "<right_track> is missing")
}

func TestReset(t *testing.T) {
	g := start(t, "<angular_velocity><max_acceleration>1</max_acceleration></angular_velocity>", "")
	vehicletest.ExpectCleanReset[*msgs.Odometry](g, "/model/car/odometry",
		func() { g.Publish("/model/car/cmd_vel", "linear {x: 1} angular {z: 1}") },
		func() { g.Publish("/model/car/steering_efficiency", "data: 1") })
	// The tracks are being sent commands at the moment of this reset.
	g.Reset()
	g.Step(50)
	g.NearPose("the robot", g.Pose("car"), spatial.Identity(), 1e-4)
}
