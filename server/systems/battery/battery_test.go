package battery_test

import (
	"math"
	"testing"

	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/internal/bodytest"
	"github.com/pergola-sim/pergola/server/internal/rigtest"
	"github.com/pergola-sim/pergola/server/internal/servertest"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/systems/internal/sensortest"
)

const base = "/model/rig/battery/b/"

func start(t *testing.T, params ...string) (*rigtest.Rig, func() *msgs.BatteryState) {
	t.Helper()
	rig := rigtest.Start(t, bodytest.Plugin("linearbatteryplugin", "LinearBatteryPlugin", append(params, "battery_name=b", "voltage=10",
		"open_circuit_voltage_constant_coef=10", "smooth_current_tau=0.001", "capacity=0.001")...)+
		bodytest.Plugin("joint-controller", "JointController", "joint_name=z"))
	states := servertest.Listen[*msgs.BatteryState](t, rig, base+"state")
	return rig, func() *msgs.BatteryState { return sensortest.Last(t, states()) }
}

func near(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s is %.9g, want %.9g", what, got, want)
	}
}

func TestDischargeCurveAtConstantPower(t *testing.T) {
	rig, state := start(t, "power_load=9", "open_circuit_voltage_linear_coef=-4", "fix_issue_225=true", "start_draining=true")
	for range 3 {
		rig.Step(1000)
		// With V = 10 - 4·q/C and dq/dt = P/V, V² falls at 2·4·P/C.
		volts, got := math.Sqrt(100-2*4*9/3.6*rig.SimTime().Seconds()), state()
		near(t, "the voltage", got.GetVoltage(), volts, 1e-3)
		near(t, "the current", got.GetCurrent(), 9/volts, 1e-3)
		near(t, "the percentage", got.GetPercentage(), 100*(1-(10-volts)/4), 0.02)
	}
	rig.Expect()
}

func TestResistanceLowersTheVoltage(t *testing.T) {
	rig, state := start(t, "power_load=9", "resistance=1", "fix_issue_225=true", "start_draining=true", "invert_current_sign=true")
	rig.Step(100)
	near(t, "the voltage", state().GetVoltage(), 9, 1e-9)
	rig.Step(20)
	near(t, "the current", state().GetCurrent(), -1, 1e-9)
}

func TestDrainsFromTheFirstMotionAndThenLetsTheJointsGo(t *testing.T) {
	rig, state := start(t, "power_load=72", "fix_issue_225=true")
	for range 2 {
		rig.Step(1000)
		if got := state(); got.GetPowerSupplyStatus() != msgs.BatteryState_FULL || got.GetPercentage() != 100 {
			t.Errorf("an idle battery reads %v", got)
		}
		rig.Publish("/model/rig/joint/z/cmd_vel", "data: 1")
		rig.Step(490)
		rig.ExpectSpeed("z", 1, 1e-6)
		rig.Step(510)
		rig.ExpectSpeed("z", 1-9.8*0.5, 0.02)
		rig.Reset()
	}
}

func TestByDefaultEachStepCountsAHundredTimes(t *testing.T) {
	rig, state := start(t, "power_load=0.036", "power_draining_topic=/go", "stop_power_draining_topic=/halt")
	for _, topic := range []string{"/go", "/halt"} {
		rig.Publish(topic, "")
		rig.Step(1000)
	}
	got := state()
	near(t, "the charge", got.GetCharge(), 0.000999, 1e-12)
	near(t, "the fraction", got.GetPercentage(), 1-1e-6*(100*1000-99*50), 1e-9)
}

func TestRechargesToNineTenths(t *testing.T) {
	rig, state := start(t, "initial_charge=0", "fix_issue_225=true", "enable_recharge=true", "charging_time=0.0002777777777777778", "recharge_by_topic=true")
	rig.Publish(base+"recharge/start", "data: true")
	rig.Step(500)
	near(t, "the percentage", state().GetPercentage(), 50, 1e-6)
	rig.Step(1000)
	servertest.Ask[*msgs.Empty](rig.Fixture, base+"recharge/stop", &msgs.Boolean{})
	rig.Step(20)
	got := state()
	if near(t, "the percentage", got.GetPercentage(), 90, 0.11); got.GetPowerSupplyStatus() == msgs.BatteryState_CHARGING {
		t.Error("it is still charging")
	}
	rig.Expect()
}

func TestACloneOfAFlatRobotHasAFreshBattery(t *testing.T) {
	rig, _ := start(t, "power_load=720", "fix_issue_225=true", "power_draining_topic=/go")
	rig.Publish("/go", "")
	rig.Step(100)
	rig.Request("/world/w/create", &msgs.EntityFactory{From: &msgs.EntityFactory_CloneName{CloneName: "rig"}, Name: "twin"})
	rig.Step(1)
	if old, twin := component.BatteryIsFlat(rig.View(), rig.Entity("rig")), component.BatteryIsFlat(rig.View(), rig.Entity("twin")); !old || twin {
		t.Errorf("the original is flat: %v; the clone is flat: %v", old, twin)
	}
}

func TestAllocatesNothingWhileNobodyListens(t *testing.T) {
	rig := rigtest.Start(t, bodytest.Plugin("linearbatteryplugin", "LinearBatteryPlugin", "battery_name=b", "voltage=10", "capacity=1", "power_load=1")+
		bodytest.Plugin("joint-controller", "JointController", "joint_name=z", "initial_velocity=1"))
	rig.Step(10)
	rig.ExpectNoAllocation()
}
