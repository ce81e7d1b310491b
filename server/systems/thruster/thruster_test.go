package thruster_test

import (
	"testing"

	"github.com/pergola-sim/pergola/server/internal/bodytest"
	"github.com/pergola-sim/pergola/server/internal/servertest"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/server/systems/internal/sensortest"
)

const joint = "/model/m/joint/shaft/"

// boat has a mass of 10 kg. Its propeller gives 0.4 N per (rad/s)², unless a parameter says otherwise.
func boat(t *testing.T, others string, params ...string) *bodytest.World {
	t.Helper()
	return bodytest.Start(t, bodytest.Weightless, bodytest.Model("m", "0 0 0", bodytest.Link("hull", 9), bodytest.Link("screw", 1),
		bodytest.Hinge("shaft", "hull", "screw", "1 0 0"),
		bodytest.Plugin("thruster", "Thruster", append(params, "joint_name=shaft", "propeller_diameter=0.2", "alpha_1=0.25")...), others))
}

func TestAForceCommandPushesAndSpins(t *testing.T) {
	w := boat(t, "", "p_gain=50", "max_thrust_cmd=1000")
	w.ExpectCleanReset("m::screw", joint+"cmd_thrust", "data: 10")
	w.Publish(joint+"cmd_thrust", "data: -10")
	w.Step(1000)
	w.ExpectNoAllocation()
	speeds := servertest.Listen[*msgs.Double](t, w, joint+"ang_vel")
	w.Step(1)
	w.NearVec("the velocity", w.Velocity("m::hull").Linear, spatial.V(-w.SimTime().Seconds(), 0, 0), 1e-9)
	w.Near("the propeller's speed", sensortest.Last(t, speeds()).GetData(), -5, 0.1)
	w.Expect()
}

func TestASpeedCommandIsLimitedAndHasADeadband(t *testing.T) {
	w := boat(t, "", "use_angvel_cmd=true", "velocity_control=true", "topic=screw", "max_thrust_cmd=10", "deadband=1")
	forces := servertest.Listen[*msgs.Double](t, w, "/m/screw/force")
	for _, c := range []struct {
		topic, text string
		force       float64
	}{{"", "data: 5", 10}, {"", "data: 99", 40}, {"", "data: 1", 0}, {"/enable_deadband", "data: false", 0.4}, {"", "data: nan", 0}} {
		w.Publish("/m/screw"+c.topic, c.text)
		w.Step(1)
		w.Near("the force after "+c.text, sensortest.Last(t, forces()).GetData(), c.force, 1e-9)
	}
	w.Expect("so the thruster stops")
}

func TestAThrusterDrainsItsBatteryAndStops(t *testing.T) {
	// 36 W at 10 V takes 0.0005 Ah in half a second.
	w := boat(t, bodytest.Plugin("linearbatteryplugin", "LinearBatteryPlugin", "battery_name=b", "voltage=10", "capacity=0.0005",
		"open_circuit_voltage_constant_coef=10", "smooth_current_tau=0.001", "fix_issue_225=true", "start_draining=true"), "battery_name=b", "power_load=36")
	w.Publish(joint+"cmd_thrust", "data: 10")
	w.Step(1000)
	w.Near("the speed", w.Velocity("m::hull").Linear.X, 0.5, 2e-3)
	w.Expect()
	w = boat(t, "", "battery_name=b", "power_load=36", "d_gain=1")
	w.Step(5)
	w.Expect("<d_gain> has no effect", `there is no battery "b"`)
}

func TestAJetGivesItsShareOfFullThrust(t *testing.T) {
	w := bodytest.Start(t, bodytest.Weightless, bodytest.Model("m", "0 0 0", bodytest.Link("l", 2), bodytest.Plugin("spacecraft-thruster-model",
		"SpacecraftThrusterModel", "link_name=l", "actuator_number=1", "max_thrust=8", "duty_cycle_frequency=4", "sub_topic=jets")))
	w.ExpectCleanReset("m::l", "/m/jets", "normalized: [0, 0.5]")
	w.Publish("/m/jets", "normalized: [1, 0.5]")
	w.Publish("/m/jets", "normalized: [1]")
	for _, speed := range []float64{0.5, 0.5, 1, 1} {
		w.Step(125)
		w.Near("the speed", w.Velocity("m::l").Linear.Z, speed, 1e-9)
	}
	w.Expect("no finite normalized value for actuator 1")
}
