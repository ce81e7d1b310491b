package jointpositioncontroller_test

import (
	"math"
	"testing"

	"github.com/pergola-sim/pergola/server/internal/rigtest"
)

func start(t *testing.T, params string) *rigtest.Rig {
	t.Helper()
	return rigtest.Start(t, rigtest.Plugin("joint-position-controller", "JointPositionController", params))
}

const (
	stiff      = "<p_gain>200</p_gain><i_gain>0</i_gain><d_gain>40</d_gain>"
	byVelocity = "<use_velocity_commands>true</use_velocity_commands>"
)

func TestSagsByWeightOverGain(t *testing.T) {
	rig := start(t, "<joint_name>z</joint_name>"+stiff)
	rig.Publish("/model/rig/joint/z/0/cmd_pos", "data: 1")
	rig.Step(2500)
	rig.ExpectPosition("z", 1-rigtest.Mass*9.8/200, 1e-6)
	rig.ExpectNoAllocation()
	rig.Expect()
}

func TestOffsetCancelsTheWeight(t *testing.T) {
	rig := start(t, "<joint_name>z</joint_name><cmd_offset>19.6</cmd_offset><initial_position>-1</initial_position>"+stiff)
	rig.Step(2500)
	rig.ExpectPosition("z", -1, 1e-6)
}

func TestFirstStepKicksWithTheDefaultGains(t *testing.T) {
	for params, force := range map[string]float64{"": 1 + 0.1*0.001 + 0.01/0.001, "<cmd_max>3</cmd_max>": 3} {
		rig := start(t, "<joint_name>x</joint_name><initial_position>1</initial_position>"+params)
		rig.Step(1)
		rig.ExpectSpeed("x", force/rigtest.Mass*0.001, 1e-12)
	}
}

func TestVelocityModeGoesStraightThere(t *testing.T) {
	limited := start(t, "<joint_name>z</joint_name><initial_position>-0.3</initial_position><cmd_max>2</cmd_max>"+byVelocity)
	limited.Step(100)
	limited.ExpectPosition("z", -0.2, 1e-6)
	limited.Step(100)
	limited.ExpectPosition("z", -0.3, 1e-6)

	free := start(t, "<joint_name>z</joint_name><initial_position>5</initial_position>"+byVelocity)
	free.Step(1)
	free.ExpectPosition("z", 5, 1e-6)
}

func TestVelocityModeSaysThatItHasNoGains(t *testing.T) {
	start(t, "<joint_name>z</joint_name><p_gain>5</p_gain>"+byVelocity).Expect("<p_gain> has no effect beside <use_velocity_commands>")
}

func TestJointIndexChoosesTheAxis(t *testing.T) {
	rig := start(t, "<joint_name>cross</joint_name><joint_index>1</joint_index>"+stiff)
	rig.Publish("/model/rig/joint/cross/1/cmd_pos", "data: 0.4")
	rig.Step(3000)
	if got := rig.State("cross").Position; math.Abs(got[0]) > 1e-9 || math.Abs(got[1]-0.4) > 1e-6 {
		t.Errorf("the joint is at %v, want 0 and 0.4", got)
	}
}

func TestReadsPositionsFromActuatorMessages(t *testing.T) {
	rig := start(t, "<joint_name>x</joint_name><use_actuator_msg>true</use_actuator_msg><actuator_number>1</actuator_number>"+byVelocity)
	rig.Publish("/actuators", "position: [1, 0.2], velocity: [3, 4]")
	rig.Step(2)
	rig.ExpectPosition("x", 0.2, 1e-6)
}

func TestBadJointIndexIsRefused(t *testing.T) {
	start(t, "<joint_name>x</joint_name><joint_index>1</joint_index>").Expect(`joint "x" is prismatic and has no axis 1`)
	start(t, "<joint_name>x</joint_name>\n<joint_index>-1</joint_index>").Expect(":3: error: rig: JointPositionController not loaded: <joint_index> is -1")
}

func TestResetForgetsTheCommandAndTheErrors(t *testing.T) {
	start(t, "<joint_name>x</joint_name><initial_position>1</initial_position>").ExpectCleanReset("/model/rig/joint/x/0/cmd_pos", "data: 5")
}
