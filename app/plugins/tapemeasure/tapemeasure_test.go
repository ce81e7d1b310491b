package tapemeasure

import (
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"github.com/pergola-sim/pergola/app/internal/plugintest"
	"github.com/pergola-sim/pergola/app/plugin"
	"github.com/pergola-sim/pergola/render/overlay"
	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/widgets"
)

func TestTwoClicksAreMeasuredAndReachNobodyElse(t *testing.T) {
	f := plugintest.New(t, "")
	scene := f.ShareScene()
	scene.Hits = map[[2]float64]plugin.Hit{{4, 5}: {Point: spatial.V(4, 5, 12)}}
	clicks := 0
	plugin.On(scene.Host, func(event plugin.ScenePointer) {
		if event.Action == widgets.Click {
			clicks++
		}
	})
	click := func(x, y float64) {
		for _, action := range []widgets.PointerAction{widgets.Press, widgets.Release, widgets.Click} {
			scene.Point(widgets.Pointer{Action: action, X: x, Y: y, Button: desktop.MouseButtonPrimary})
		}
	}
	f.Load(Register, "")
	f.Command("Measure").Run()
	click(1, 1)
	scene.Point(widgets.Pointer{Action: widgets.Hover, X: 1, Y: 3})
	f.UntilShown("2.000 m")
	click(4, 5)
	click(9, 9)
	f.UntilShown("13.000 m|X 3.000   Y 4.000   Z 12.000")
	if labels := plugintest.ShapesOf[overlay.Text](scene); clicks != 1 || f.StandingHint != "" || labels[0].Pose.Position != spatial.V(2.5, 3, 6) {
		t.Errorf("%d clicks got through, the hint is %q and the label %v", clicks, f.StandingHint, labels)
	}
	f.Tap("Measure")
	click(1, 1)
	if f.Hub.PressKey(fyne.KeyEscape); len(scene.Shapes()) != 0 {
		t.Errorf("Esc leaves %v", scene.Shapes())
	}
}
