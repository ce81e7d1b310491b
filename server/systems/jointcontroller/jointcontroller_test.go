package jointcontroller_test

import (
	"math"
	"testing"

	"github.com/pergola-sim/pergola/server/internal/rigtest"
)

func start(t *testing.T, params string) *rigtest.Rig {
	t.Helper()
	return rigtest.Start(t, rigtest.Plugin("joint-controller", "JointController", params))
}

const byForce = "<use_force_commands>true</use_force_commands>"

func TestHoldsASpeedAgainstGravity(t *testing.T) {
	rig := start(t, "<joint_name>z</joint_name><initial_velocity>0.5</initial_velocity>")
	rig.Step(1000)
	rig.ExpectPosition("z", 0.5, 1e-6)
	rig.Publish("/model/rig/joint/z/cmd_vel", "data: -2")
	rig.Step(1)
	rig.ExpectSpeed("z", -2, 1e-6)
	rig.ExpectNoAllocation()
	rig.Expect()
}

func TestDrivesEveryJointThatIsNamed(t *testing.T) {
	rig := start(t, "<joint_name>x</joint_name><joint_name>inner::x</joint_name>")
	rig.Publish("/model/rig/joint/x/cmd_vel", "data: 3")
	rig.Step(1)
	rig.ExpectSpeed("x", 3, 1e-6)
	rig.ExpectSpeed("inner::x", 3, 1e-6)
	rig.ExpectSpeed("y", 0, 0)
}

func TestForceModeApproachesExponentially(t *testing.T) {
	rig := start(t, "<joint_name>x</joint_name><p_gain>4</p_gain><initial_velocity>1</initial_velocity>"+byForce)
	rig.Step(500)
	rig.ExpectSpeed("x", 1-math.Exp(-0.5*4/rigtest.Mass), 1e-3)
	rig.ExpectNoAllocation()
	rig.Expect()
}

func TestIntegralTermCarriesTheWeight(t *testing.T) {
	rig := start(t, "<joint_name>z</joint_name><p_gain>40</p_gain><i_gain>200</i_gain><i_min>-50</i_min>"+byForce)
	rig.Step(3000)
	rig.ExpectSpeed("z", 0, 1e-6)
	rig.ExpectPosition("z", -rigtest.Mass*9.8/200, 1e-3)
}

func TestWithoutBrakingAJointCoasts(t *testing.T) {
	rig := start(t, "<joint_name>x</joint_name><p_gain>200</p_gain><disable_braking>true</disable_braking>"+byForce)
	for _, c := range []struct {
		command string
		want    float64
	}{{"data: 2", 2}, {"data: 1", 2}, {"data: 0", 2}, {"data: -1", -1}, {"data: -0.5", -1}} {
		rig.Publish("/model/rig/joint/x/cmd_vel", c.command)
		rig.Step(300)
		rig.ExpectSpeed("x", c.want, 1e-6)
	}
}

func TestGainsWithoutForceModeAreReported(t *testing.T) {
	start(t, "<joint_name>x</joint_name>\n<p_gain>4</p_gain>").Expect(":3: warning: rig: <p_gain> has no effect; remove it, or set <use_force_commands>")
}

func TestResetForgetsTheCommandAndTheIntegral(t *testing.T) {
	start(t, "<joint_name>x</joint_name><i_gain>1</i_gain><initial_velocity>1</initial_velocity>"+byForce).
		ExpectCleanReset("/model/rig/joint/x/cmd_vel", "data: 5")
}
