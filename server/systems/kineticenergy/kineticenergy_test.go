package kineticenergy_test

import (
	"testing"

	"github.com/pergola-sim/pergola/server/internal/bodytest"
	"github.com/pergola-sim/pergola/server/internal/servertest"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/systems/internal/sensortest"
)

func TestACrashLosesTheEnergyOfTheFall(t *testing.T) {
	w := bodytest.Start(t, bodytest.Model("floor", "0 0 0", "static=true", bodytest.Link("l", 1, bodytest.Collision("plane"))),
		bodytest.Model("box", "0 0 2.5", bodytest.Link("l", 3, bodytest.Collision("box")),
			bodytest.Plugin("kinetic-energy-monitor", "KineticEnergyMonitor", "link_name=l", "kinetic_energy_threshold=55")))
	losses := servertest.Listen[*msgs.Double](t, w, "/model/box/kinetic_energy")
	w.Step(600)
	w.Reset() // which is no crash
	w.Step(600)
	w.Near("the number of crashes in the air", float64(len(losses())), 0, 0)
	w.Step(400)
	crashes := losses()
	w.Near("the number of crashes", float64(len(crashes)), 1, 0)
	w.Near("the energy lost", sensortest.Last(t, crashes).GetData(), 3*9.8*2, 0.3)
	w.Expect()
}
