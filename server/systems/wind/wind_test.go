package wind_test

import (
	"math"
	"testing"

	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/internal/bodytest"
	"github.com/pergola-sim/pergola/server/internal/servertest"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/server/systems/internal/sensortest"
)

func start(t *testing.T, params ...string) *bodytest.World {
	t.Helper()
	return bodytest.Start(t, bodytest.Weightless, "<wind><linear_velocity>0 4 1</linear_velocity></wind>", bodytest.Plugin("wind-effects", "WindEffects", params...),
		bodytest.Model("leaf", "0 0 2", "enable_wind=true", bodytest.Link("l", 3)),
		bodytest.Model("kite", "10 0 3", bodytest.Link("l", 3, "enable_wind=true")),
		bodytest.Model("tree", "0 0 0", "static=true", "enable_wind=true", bodytest.Link("l", 3)),
		bodytest.Model("stone", "0 0 0", bodytest.Link("l", 3)))
}

func blowing(w *bodytest.World) spatial.Vec3 {
	return component.Wind.Of(w.View(), component.WorldEntity(w.View()))
}

const sudden = "<horizontal><magnitude><time_for_rise>1e-4</time_for_rise></magnitude></horizontal><vertical><time_for_rise>1e-4</time_for_rise></vertical>"

func TestWindRisesAndSwings(t *testing.T) {
	w := start(t, "<horizontal><magnitude><sin><amplitude_percent>0.5</amplitude_percent><period>4</period></sin></magnitude>"+
		"<direction><sin><amplitude>90</amplitude><period>4</period></sin></direction></horizontal>")
	w.Step(1000)
	w.NearVec("the wind", blowing(w), spatial.V(-6, 0, 1).Scale(1-1/math.E), 2e-3)
	w.ExpectNoAllocation()
	w.Expect()
}

func TestOnlyLinksThatEnableItAreDragged(t *testing.T) {
	w := start(t, sudden, "force_approximation_scaling_factor=2")
	w.Step(250)
	for link, share := range map[string]float64{"leaf::l": 1 - 1/math.E, "kite::l": 1 - 1/math.E, "stone::l": 0, "tree::l": 0} {
		w.NearVec("the velocity of "+link, w.Velocity(link).Linear, spatial.V(0, 4, 1).Scale(share), 4e-3)
	}
	w.Expect()
}

func TestCouplingDependsOnThePlace(t *testing.T) {
	w := start(t, sudden, `force_approximation_scaling_factor=<when xgt="0" xle="10"><k>2</k><px>0 0 1 0</px><rz>1 0 0 1</rz></when>`)
	w.Step(1)
	w.Near("the kite's acceleration", w.Velocity("kite::l").Linear.Y*1000, 4*2*(10+27+1), 1e-9)
	w.Near("the leaf's", w.Velocity("leaf::l").Linear.Y, 0, 0)
}

func TestTopicSetsTheWindAndServiceTellsIt(t *testing.T) {
	const gale = "linear_velocity: {y: 20} enable_wind: true"
	start(t, `<vertical><noise type="gaussian"><stddev>1</stddev></noise></vertical>`).ExpectCleanReset("leaf::l", "/world/w/wind", gale)
	w := start(t, sudden)
	winds := servertest.Listen[*msgs.Wind](t, w, "/world/w/wind_info")
	w.Publish("/world/w/wind", gale)
	info := servertest.Ask[*msgs.Wind](w.Fixture, "/world/w/wind_info", &msgs.Empty{})
	w.NearVec("the forecast", info.GetLinearVelocity().Vec3(), spatial.V(0, 20, 0), 0)
	w.NearVec("the wind", sensortest.Last(t, winds()).GetLinearVelocity().Vec3(), spatial.V(0, 20, 0), 1e-9)
	before := w.Velocity("leaf::l").Linear
	w.Publish("/world/w/wind", "enable_wind: false")
	w.Step(100)
	w.NearVec("the velocity with no wind", w.Velocity("leaf::l").Linear, before, 1e-12)
}
