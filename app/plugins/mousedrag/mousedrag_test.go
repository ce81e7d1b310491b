package mousedrag

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"github.com/pergola-sim/pergola/app/internal/plugintest"
	"github.com/pergola-sim/pergola/app/plugin"
	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/widgets"
)

const box = `<model name="box">%s<link name="link"><visual name="v"><geometry><box><size>1 1 1</size></box></geometry></visual></link></model>`

// grabBox presses a button with Ctrl on the box's near face, and returns a function for what the mouse does next.
func grabBox(f *plugintest.Fixture, button desktop.MouseButton) (plugintest.Lens, func(widgets.PointerAction, float64)) {
	lens, face := f.ShareLens(spatial.V(-5, 0, 0)), spatial.V(-0.5, 0, 0.25)
	lens.Show(plugin.Hit{Visual: f.Entity("v"), Point: face})
	x, y, _ := lens.Project(face)
	mouse := func(action widgets.PointerAction, right float64) {
		lens.Point(widgets.Pointer{Action: action, X: x + right, Y: y, DX: right, Button: button, Modifiers: fyne.KeyModifierControl})
	}
	mouse(widgets.Press, 0)
	return lens, mouse
}

func pose(f *plugintest.Fixture, lens plugintest.Lens) spatial.Pose {
	return component.WorldPose(lens.Host.Entities(), f.Entity("link"))
}

func TestARightDragPullsWithTheGivenStiffnessUntilThePluginGoes(t *testing.T) {
	f := plugintest.New(t, "<gravity>0 0 -10</gravity>"+fmt.Sprintf(box, ""))
	instance := f.Load(Register, "<position_stiffness>400</position_stiffness><apply_at_com>true</apply_at_com>")
	lens, mouse := grabBox(f, desktop.MouseButtonSecondary)
	mouse(widgets.Drag, 100) // 0.9 m, at the face's distance
	plugintest.Ask[*msgs.Boolean](f, "/world/test/control", &msgs.WorldControl{})
	f.Until("the box to hang under the goal", func() bool {
		return pose(f, lens).Position.Sub(spatial.V(0, -0.9, -10.0/400)).Length() < 1e-4
	})
	instance.Close()
	f.Until("the box to fall", func() bool { return pose(f, lens).Position.Z < -0.2 })
}

func TestALeftDragTurns(t *testing.T) {
	f := plugintest.New(t, "<gravity>0 0 0</gravity>"+fmt.Sprintf(box, ""))
	f.Load(Register, "<rotation_stiffness>900</rotation_stiffness>")
	lens, mouse := grabBox(f, desktop.MouseButtonPrimary)
	mouse(widgets.Drag, 100)
	plugintest.Ask[*msgs.Boolean](f, "/world/test/control", &msgs.WorldControl{})
	f.Until("the near face to turn to the right", func() bool {
		return pose(f, lens).Apply(spatial.V(-1, 0, 0)).Sub(spatial.V(-math.Cos(1), -math.Sin(1), 0)).Length() < 1e-3
	})
}

func TestAStaticModelIsExplainedAndAClickIsPassedOn(t *testing.T) {
	f := plugintest.New(t, fmt.Sprintf(box, "<static>true</static>"))
	f.Load(Register, "")
	lens, mouse := grabBox(f, desktop.MouseButtonPrimary)
	clicked := false
	plugin.On(lens.Host, func(event plugin.ScenePointer) { clicked = clicked || event.Action == widgets.Click })
	mouse(widgets.Release, 0)
	mouse(widgets.Click, 0)
	mouse(widgets.Press, 0)
	if mouse(widgets.Drag, 50); !clicked || !strings.Contains(f.StandingHint, "box is static") {
		t.Errorf("clicked is %v, and the hint %q", clicked, f.StandingHint)
	}
}
