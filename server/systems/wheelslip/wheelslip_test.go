package wheelslip_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/pergola-sim/pergola/server/internal/rigtest"
	"github.com/pergola-sim/pergola/server/internal/vehicletest"
	"github.com/pergola-sim/pergola/server/msgs"
)

// Gravity leans so that each of four wheels carries this load, and these parts of it backwards and to the right.
const load, backwards, rightwards = 10 * 9.8 / 4, 0.1, 0.05

func tyre(link string, lateral, longitudinal float64) string {
	return fmt.Sprintf(`<wheel link_name="%s"><slip_compliance_lateral>%g</slip_compliance_lateral>`+
		"<slip_compliance_longitudinal>%g</slip_compliance_longitudinal>"+
		"<wheel_normal_force>%g</wheel_normal_force><wheel_radius>0.1</wheel_radius></wheel>", link, lateral, longitudinal, load)
}

// start has a car climb a slope with its rims at 1 m/s.
func start(t *testing.T, lateral, longitudinal float64) *vehicletest.Ground {
	t.Helper()
	car, tyres, motors := vehicletest.Base(), "", "<initial_velocity>10</initial_velocity>"
	for i, name := range strings.Fields("a b c d") {
		car += vehicletest.Wheel(name, "base", 0.6*float64(i/2)-0.3, 0.6*float64(i%2)-0.3, "<fdir1>0 1 0</fdir1>")
		tyres += tyre(name+"_wheel", lateral, longitudinal)
		motors += "<joint_name>" + name + "</joint_name>"
	}
	return vehicletest.StartWorld(t, fmt.Sprintf("<gravity>%g %g -9.8</gravity>", -9.8*backwards, -9.8*rightwards)+`<model name="car">`+car+
		rigtest.Plugin("wheel-slip", "WheelSlip", tyres)+rigtest.Plugin("joint-controller", "JointController", motors)+"</model>")
}

func expectSlip(g *vehicletest.Ground, lateral, longitudinal float64) {
	g.Step(800)
	velocity := g.Velocity("car::base").Linear
	g.Near("the speed up the slope", velocity.X, 1-longitudinal*backwards, 1e-3)
	g.Near("the drift", velocity.Y, -lateral*rightwards, 1e-3)
}

func change(g *vehicletest.Ground, name string, lateral, longitudinal float64) bool {
	return g.Request("/world/w/wheel_slip", &msgs.WheelSlipParametersCmd{
		Entity: &msgs.Entity{Name: name}, SlipComplianceLateral: lateral, SlipComplianceLongitudinal: longitudinal,
	}).GetData()
}

func TestSlipRatioIsComplianceTimesForceRatio(t *testing.T) {
	g := start(t, 0.8, 0.5)
	expectSlip(g, 0.8, 0.5)
	g.ExpectNoAllocation()
	g.Expect()
}

func TestTheServiceChangesTyresUntilAReset(t *testing.T) {
	g := start(t, 0, 0)
	if !change(g, "car", 0.4, 0.7) {
		t.Error("a model is refused")
	}
	expectSlip(g, 0.4, 0.7)
	for _, link := range []string{"car::a_wheel", "b_wheel", "w::car::c_wheel", "car::d_wheel"} {
		change(g, link, 0.9, 0.2)
	}
	expectSlip(g, 0.9, 0.2)
	g.Reset()
	expectSlip(g, 0, 0)
	g.Expect()

	if change(g, "car::base", 1, 1) || change(g, "bus", 1, 1) || change(g, "car", -1, 1) {
		t.Error("a bad request is accepted")
	}
	g.Expect(`no WheelSlip system lists "car::base"`, `nothing called "bus"`, "a slip compliance is negative")
}

func TestBadWheelsAreReported(t *testing.T) {
	for tyres, want := range map[string]string{
		"":                                "error: car: WheelSlip not loaded: <wheel> is missing",
		`<wheel link_name="left_wheel"/>`: "error: car: WheelSlip not loaded: the wheel's <wheel_radius> is 0",
		tyre("base", 0, 0):                `link "base" is the child of no joint`,
		tyre("left_wheel", -1, 0):         "is negative",
		tyre("left_wheel", 0, 0) + "\n" + tyre("rigt_wheel", 0, 0): `:2: warning: car: the model has no link "rigt_wheel"`,
	} {
		vehicletest.Start(t, vehicletest.Cart()+rigtest.Plugin("wheel-slip", "WheelSlip", tyres)).Expect(want)
	}
}
