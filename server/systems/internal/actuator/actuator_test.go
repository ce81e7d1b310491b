package actuator_test

import (
	"testing"

	"github.com/pergola-sim/pergola/server"
	"github.com/pergola-sim/pergola/server/internal/rigtest"
	"github.com/pergola-sim/pergola/server/internal/servertest"
)

func controller(params string) string {
	return rigtest.Plugin("joint-controller", "JointController", params)
}

const (
	onX    = "<joint_name>x</joint_name>"
	shared = "<use_actuator_msg>true</use_actuator_msg><actuator_number>1</actuator_number>"
)

func TestTopics(t *testing.T) {
	for _, c := range []struct{ params, topic, text string }{
		{"", "/model/rig/joint/x/cmd_vel", "data: 2"},
		{"<sub_topic>left/speed</sub_topic>", "/model/rig/left/speed", "data: 2"},
		{"<topic>my speed</topic>", "/my_speed", "data: 2"},
		{"<topic>/wins</topic><sub_topic>loses</sub_topic>", "/wins", "data: 2"},
		{shared, "/actuators", "velocity: [1, 2, 3], position: [4, 5]"},
		{shared + "<sub_topic>motors</sub_topic>", "/model/rig/motors", "velocity: [1, 2]"},
	} {
		rig := rigtest.Start(t, controller(onX+c.params))
		rig.Publish(c.topic, c.text)
		rig.Step(1)
		rig.ExpectSpeed("x", 2, 1e-6)
		rig.Expect()
	}
}

func TestBadParametersAreReportedWithTheirLines(t *testing.T) {
	for params, want := range map[string]string{
		"":                                 ":2: error: rig: JointController not loaded: <joint_name> is missing",
		"\n<joint_name>crass</joint_name>": `:3: error: rig: JointController not loaded: the model has no joint "crass"; did you mean "cross"?`,
		"\n<joint_name>elbow</joint_name>": "its joints are inner::x, x, y, z, cross, weld",
		"\n<joint_name/>":                  `:3: error: rig: JointController not loaded: the model has no joint ""`,
		"\n<joint_name>weld</joint_name>":  `:3: error: rig: JointController not loaded: joint "weld" is fixed and has no axis`,
		onX + "\n<topic>@</topic>":         `:3: error: rig: JointController not loaded: "@" cannot be the name of a topic`,
		onX + "\n<sub_topc>a</sub_topc>":   "sub_topic",
		onX + "\n<initial_velocity>fast</initial_velocity>": ":3: error",
		onX + "\n<use_actuator_msg>1</use_actuator_msg>":    ":3: warning: rig: <use_actuator_msg> is ignored without",
		onX + "\n<actuator_number>1</actuator_number>":      ":3: warning: rig: <actuator_number> has no effect",
	} {
		rigtest.Start(t, controller(params)).Expect(want)
	}
}

func TestAMissingJointLeavesTheOthersDriven(t *testing.T) {
	rig := rigtest.Start(t, controller("<joint_name>gone</joint_name>"+onX+"<initial_velocity>1</initial_velocity>"))
	rig.Step(1)
	rig.ExpectSpeed("x", 1, 1e-6)
	rig.Expect(`warning: rig: the model has no joint "gone"`)
}

func TestNeedsAModel(t *testing.T) {
	servertest.Start(t, server.Config{SDF: servertest.World(controller(onX))}).Expect("move the <plugin> into a <model>")
}

func TestBadCommandsKeepTheLastAndAreReportedOnce(t *testing.T) {
	rig := rigtest.Start(t, controller(onX+shared))
	rig.Publish("/actuators", "velocity: [0, 1]")
	rig.Publish("/actuators", "velocity: [5]")
	rig.Publish("/actuators", "velocity: [6]")
	rig.Step(1)
	rig.ExpectSpeed("x", 1, 1e-6)
	rig.Expect("<actuator_number> is 1, but it has only 1 values")

	rig.Publish("/actuators", "velocity: [0, 2]")
	rig.Publish("/actuators", "velocity: [0, nan]")
	rig.Publish("/actuators", "velocity: [0, inf]")
	rig.Step(1)
	rig.ExpectSpeed("x", 2, 1e-6)
	rig.Expect("a command of NaN on /actuators was ignored")
}
