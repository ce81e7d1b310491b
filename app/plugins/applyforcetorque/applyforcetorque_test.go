package applyforcetorque

import (
	"math"
	"testing"

	"github.com/pergola-sim/pergola/app/internal/plugintest"
	"github.com/pergola-sim/pergola/app/internal/uitest"
	"github.com/pergola-sim/pergola/render/overlay"
	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/widgets"
)

func TestTheSelectedLinkGetsTheImpulseAlongItsOwnAxes(t *testing.T) {
	f := plugintest.New(t, `<gravity>0 0 0</gravity><model name="wall"><static>true</static><link name="brick"/></model>
		<model name="box"><pose>0 0 0 0 0 1.5707963267948966</pose><link name="link"><inertial><pose>0 0 3 0 0 0</pose><mass>2</mass></inertial></link></model>`)
	lens := f.ShareLens(spatial.V(-9, 0, 0))
	host := lens.Host
	rows := uitest.Find[*widgets.NumberRow](f.Load(Register, "").Content)
	f.UntilShown("Select a body")
	host.Select(f.Entity("wall"))
	f.UntilShown("wall is static")
	host.Select(f.Entity("box"))
	f.UntilShown("a push waits")

	// The force starts upwards. Its tip is dragged to the world's Y, which is the link's X.
	arrow := plugintest.ShapesOf[overlay.Arrow](lens.Scene)[0].Form.(overlay.Arrow)
	lens.Mouse(widgets.Press, arrow.To, 0)
	lens.Mouse(widgets.Drag, spatial.V(0, 2, 3), 0)
	if force := vectorOf(rows[0]); force.Sub(spatial.V(50, 0, 0)).Length() > 1e-9 {
		t.Fatalf("the force is %v", force)
	}
	velocity := func() spatial.Twist { return component.Velocity.Of(host.Entities(), f.Entity("link")) }
	rows[1].SetValues(0, 0, 4)
	f.Tap("Apply force")
	plugintest.Ask[*msgs.Boolean](f, "/world/test/control", &msgs.WorldControl{})
	f.Until("50 N for 0.1 s on 2 kg", func() bool {
		return velocity().Linear.Sub(spatial.V(0, 2.5, 0)).Length() < 1e-9 && velocity().Angular.Length() < 1e-9
	})
	f.Tap("Apply torque")
	f.Until("4 Nm for 0.1 s on 1 kg m²", func() bool {
		return math.Abs(velocity().Angular.Z-0.4) < 1e-9 && math.Abs(velocity().Linear.Y-2.5) < 1e-9
	})
}
