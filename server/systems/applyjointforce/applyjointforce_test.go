package applyjointforce_test

import (
	"testing"

	"github.com/pergola-sim/pergola/server/internal/rigtest"
)

const topic = "/model/rig/joint/x/cmd_force"

var plugin = rigtest.Plugin("apply-joint-force", "ApplyJointForce", "<joint_name>x</joint_name>")

func TestKeepsPushingUntilTheNextCommand(t *testing.T) {
	rig := rigtest.Start(t, plugin)
	rig.Publish(topic, "data: 3")
	rig.Step(1000)
	rig.ExpectSpeed("x", 3/rigtest.Mass, 1e-9)
	rig.Publish(topic, "data: 0")
	rig.Step(100)
	rig.ExpectSpeed("x", 3/rigtest.Mass, 1e-9)
	rig.ExpectNoAllocation()
	rig.Expect()
}

func TestAddsToAControllersForce(t *testing.T) {
	rig := rigtest.Start(t, plugin+rigtest.Plugin("joint-controller", "JointController",
		"<joint_name>x</joint_name><use_force_commands>true</use_force_commands><p_gain>100</p_gain>"))
	rig.Publish(topic, "data: 30")
	rig.Step(1000)
	rig.ExpectSpeed("x", 0.3, 1e-9)
}

func TestASecondJointIsReported(t *testing.T) {
	rigtest.Start(t, rigtest.Plugin("apply-joint-force", "ApplyJointForce", "<joint_name>x</joint_name>\n<joint_name>y</joint_name>")).
		Expect(":3: warning: rig: only the first <joint_name>")
}

func TestResetForgetsTheForce(t *testing.T) {
	rigtest.Start(t, plugin).ExpectCleanReset(topic, "data: 5")
}
