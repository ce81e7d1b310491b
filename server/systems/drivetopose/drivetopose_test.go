package drivetopose_test

import (
	"testing"

	"github.com/pergola-sim/pergola/server/internal/bodytest"
	"github.com/pergola-sim/pergola/server/internal/servertest"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/spatial"
)

const goal = "pose: {position: {x: -1, y: 2} orientation: {z: -1, w: 1}}"

func start(t *testing.T, others ...string) *bodytest.World {
	t.Helper()
	return bodytest.Start(t, bodytest.Weightless, bodytest.Model("m", "0 0 0", append(others, bodytest.Link("l", 1),
		bodytest.Plugin("drive-to-pose-controller", "DriveToPoseController", "linear_p_gain=4", "angular_p_gain=8"))...))
}

func TestArrivesFacingTheWayAskedAndSaysSoOnce(t *testing.T) {
	w := start(t, bodytest.Plugin("velocity-control", "VelocityControl"), bodytest.Plugin("odometry-publisher", "OdometryPublisher"))
	w.ExpectCleanReset("m::l", "/model/m/cmd_pose", goal)
	arrivals := servertest.Listen[*msgs.Pose](t, w, "/model/m/reached_pose")
	w.Publish("/model/m/cmd_pose", goal)
	w.Step(4000)
	w.NearVec("the vehicle", w.Pose("m").Position, spatial.V(-1, 2, 0), 0.1)
	w.NearVec("its heading", w.Pose("m").Rotation.Rotate(spatial.V(1, 0, 0)), spatial.V(0, -1, 0), 0.05)
	w.Near("the number of arrivals", float64(len(arrivals())), 1, 0)
	w.Expect()
}

func TestWhatItLacksIsReported(t *testing.T) {
	w := start(t)
	w.Publish("/model/m/cmd_pose", "")
	w.Publish("/model/m/cmd_pose", goal)
	w.Step(1)
	w.Expect("no finite pose", "does not know where it is", "cannot drive")
}
