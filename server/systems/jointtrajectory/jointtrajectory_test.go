package jointtrajectory_test

import (
	"math"
	"testing"

	"github.com/pergola-sim/pergola/server/internal/bodytest"
	"github.com/pergola-sim/pergola/server/internal/rigtest"
	"github.com/pergola-sim/pergola/server/internal/servertest"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/systems/internal/sensortest"
)

const topic = "/model/rig/joint_trajectory"

func start(t *testing.T, params ...string) *rigtest.Rig {
	t.Helper()
	return rigtest.Start(t, bodytest.Plugin("joint-trajectory-controller", "JointTrajectoryController", params...))
}

// stiff is critically damped at 50 rad/s.
const stiff = "<joint_name>x</joint_name><position_p_gain>5000</position_p_gain><velocity_p_gain>200</velocity_p_gain>"

func TestAimsAtEachPointUntilItsTime(t *testing.T) {
	rig := start(t, stiff, "initial_position=-1")
	rig.ExpectCleanReset(topic, `joint_names: "x" points: {positions: 1}`)
	progress := servertest.Listen[*msgs.Float](t, rig, topic+"_progress")
	rig.Step(300)
	rig.ExpectPosition("x", -1, 1e-4)
	rig.Publish(topic, `joint_names: "x" points: {positions: 1 time_from_start: {nsec: 500000000}} points: {positions: 2 time_from_start: {sec: 9}}`)
	for _, want := range []float64{1, 2} {
		rig.Step(500)
		rig.ExpectPosition("x", want, 1e-4)
		if got := sensortest.Last(t, progress()).GetData(); got != float32(want/2) {
			t.Errorf("the progress is %g, want %g", got, want/2)
		}
	}
	rig.ExpectNoAllocation()
	rig.Expect()
}

func TestNthGainBelongsToNthJointAndEffortIsFedForward(t *testing.T) {
	rig := start(t, "velocity_p_gain=0", "velocity_p_gain=4")
	rig.Expect(`joint "cross" is universal`)
	rig.Publish(topic, `joint_names: ["y", "x", "z"] points: {velocities: [1, 1] effort: [0, 6, 19.6]}`)
	rig.Step(500)
	rig.ExpectSpeed("x", 6/rigtest.Mass*0.5, 1e-9)
	rig.ExpectSpeed("y", 1-1/math.E, 1e-3)
	rig.ExpectSpeed("z", 0, 1e-9)
}

func TestWaitsForTheStamp(t *testing.T) {
	rig := start(t, stiff, "use_header_start_time=true")
	rig.Publish(topic, `header: {stamp: {sec: 1}} joint_names: "x" points: {positions: 1}`)
	rig.Step(999)
	rig.ExpectPosition("x", 0, 0)
	rig.Step(500)
	rig.ExpectPosition("x", 1, 1e-4)
}

func TestBadTrajectoriesAreReported(t *testing.T) {
	rig := start(t, stiff)
	for _, text := range []string{"", `joint_names: "x" points: {positions: inf}`, `joint_names: "x"`, `joint_names: "q" points: {accelerations: 1}`} {
		rig.Publish(topic, text)
		rig.Publish(topic, text)
		rig.Step(5)
	}
	rig.Expect("names no joint", "not finite", "accelerations", `names "q"`)
	rig.ExpectPosition("x", 0, 0)
}

func TestAJointThatIsListedTwiceHasOneServo(t *testing.T) {
	rig := start(t, stiff, stiff)
	rig.Expect(`"x" is listed twice`, "<position_p_gain> is ignored", "<velocity_p_gain> is ignored")
	rig.Publish(topic, `joint_names: "x" points: {positions: 1}`)
	rig.Step(500)
	rig.ExpectPosition("x", 1, 1e-4)
}

func TestAFixedJointThatIsListedIsReported(t *testing.T) {
	start(t, "joint_name=weld", stiff).Expect(`joint "weld" is fixed`)
}
