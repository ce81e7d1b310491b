package visualizecontacts

import (
	"testing"

	"github.com/pergola-sim/pergola/app/internal/plugintest"
	"github.com/pergola-sim/pergola/render/overlay"
	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/spatial"
)

func ball(name, height string) string {
	return `<model name="` + name + `"><pose>0 0 ` + height + ` 0 0 0</pose><link name="l"><inertial><mass>2</mass></inertial>
		<collision name="c"><geometry><sphere><radius>0.5</radius></sphere></geometry></collision></link></model>`
}

func TestArrowsCarryTheWeightOfAStack(t *testing.T) {
	f := plugintest.New(t, `<gravity>0 0 -10</gravity><model name="ground"><static>true</static><link name="l">
		<collision name="c"><geometry><plane><normal>0 0 1</normal></plane></geometry></collision></link></model>`+ball("low", "0.5")+ball("high", "1.5"))
	scene := f.ShareScene()
	instance := f.Load(Register, "")
	watched := func(want int) func() bool {
		return func() bool {
			count := 0
			for range component.Contacts.All(scene.Host.Entities()) {
				count++
			}
			return count == want
		}
	}
	// One ball weighs 20 N, which is two metres of arrow.
	carried := func() bool {
		arrows := plugintest.ShapesOf[overlay.Arrow](scene)
		is := func(i int, from, to float64) bool {
			arrow := arrows[i].Form.(overlay.Arrow)
			return arrow.From.Sub(spatial.V(0, 0, from)).Length()+arrow.To.Sub(spatial.V(0, 0, to)).Length() < 0.01
		}
		return len(arrows) == 2 && is(0, 0, 4) && is(1, 1, 3)
	}
	control := func(request *msgs.WorldControl) { plugintest.Ask[*msgs.Boolean](f, "/world/test/control", request) }
	control(&msgs.WorldControl{Pause: true, MultiStep: 200})
	f.Until("the forces", carried)
	f.UntilShown("Contacts: 2. Strongest: 40 N.")

	control(&msgs.WorldControl{Pause: true, Reset_: &msgs.WorldReset{All: true}})
	f.Until("the reset", func() bool { return !carried() })
	control(&msgs.WorldControl{Pause: true, MultiStep: 200})
	f.Until("the forces after a reset", carried)

	f.Until("both balls to be watched", watched(2))
	instance.Close()
	f.Until("the server to stop reporting", watched(0))
}
