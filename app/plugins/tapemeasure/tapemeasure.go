// Package tapemeasure is the TapeMeasure plugin, which measures the distance
// between two points that the user clicks in the 3D view.
package tapemeasure

import (
	"fmt"
	"math"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/layout"

	"github.com/pergola-sim/pergola/app/plugin"
	"github.com/pergola-sim/pergola/render/overlay"
	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/server/xmlfile"
	"github.com/pergola-sim/pergola/widgets"
	"github.com/pergola-sim/pergola/widgets/icon"
)

// Register offers the plugin.
func Register(registry *plugin.Registry) {
	registry.Add(plugin.Definition{
		Filename: "TapeMeasure", Title: "Tape measure", Summary: "Measure between two points", Group: plugin.ViewGroup,
		Size: fyne.NewSize(330, 92), Compact: true, Load: load,
	})
}

type tape struct {
	host      plugin.Host
	layer     *plugin.Layer
	measuring bool
	// ends holds the points that have been placed.
	ends []spatial.Vec3

	start, clear  *widgets.Button
	length, parts *widgets.Text
}

func load(host plugin.Host, _ *xmlfile.Reader) (fyne.CanvasObject, error) {
	t := &tape{host: host, layer: plugin.NewLayer(host), length: widgets.NewText(""), parts: widgets.NewCaption("")}
	t.start = widgets.NewButton(icon.Ruler, "Measure (M)", func() { t.reset(!t.measuring) })
	t.clear = widgets.NewButton(icon.Close, "Clear the measurement", func() { t.reset(false) })
	t.start.IconSize, t.length.Bold, t.length.Shrinks, t.parts.Shrinks = 24, true, true, true
	host.AddCommand(plugin.Command{
		Menu: plugin.ViewMenu, Section: "Tools", Label: "Measure", Shortcut: plugin.Shortcut{Key: fyne.KeyM}, Run: func() { t.reset(true) },
	})
	host.OnKey(fyne.KeyEscape, func() {
		if t.measuring {
			t.reset(false)
		}
	})
	plugin.On(host, t.point)
	t.reset(false)
	readout := container.New(layout.NewCustomPaddedLayout(0, 0, 4, 0), container.New(layout.NewCustomPaddedVBoxLayout(0), t.length, t.parts))
	return container.New(layout.NewCustomPaddedLayout(6, 6, 6, 6), container.NewVBox(container.NewBorder(nil, nil, t.start, t.clear, readout))), nil
}

func (t *tape) reset(measuring bool) {
	t.measuring, t.ends = measuring, nil
	t.show()
}

func (t *tape) point(event plugin.ScenePointer) {
	scene := t.host.Scene()
	if !t.measuring || scene == nil {
		return
	}
	switch {
	case event.Action == widgets.Hover:
		t.show(plugin.Aim(scene, event.X, event.Y).Point)
	case event.Action == widgets.Leave:
		t.show()
	case event.Action == widgets.Press && event.Button == desktop.MouseButtonPrimary && event.Modifiers == 0:
		scene.Capture(func(pointer widgets.Pointer) { t.press(scene, pointer) })
	}
}

// press places an end where the button goes up.
func (t *tape) press(scene plugin.Scene, pointer widgets.Pointer) {
	if !t.measuring || pointer.Action == widgets.Click {
		return
	}
	at := plugin.Aim(scene, pointer.X, pointer.Y).Point
	if pointer.Action == widgets.Drag {
		t.show(at)
		return
	}
	t.ends = append(t.ends, at)
	t.measuring = len(t.ends) < 2
	t.show()
}

// show draws the ends that have been placed, and the one under the cursor if it is given.
func (t *tape) show(aimed ...spatial.Vec3) {
	points := append(append([]spatial.Vec3{}, t.ends...), aimed...)
	length, parts, hint := "No measurement", "Press M, then click two points", ""
	if t.measuring {
		hint = [...]string{"Click where to measure from. Esc cancels.", "Click where to measure to. Esc cancels."}[len(t.ends)]
		length, parts = "Measuring", "Click two points"
	}
	var shapes []overlay.Shape
	if len(points) > 0 {
		shapes = []overlay.Shape{
			{Form: overlay.Lines{Points: points, Width: 4.5}, Color: overlay.Faded(overlay.Ink, 0.8), OnTop: true},
			{Form: overlay.Dots{Points: points, Size: 11}, Color: overlay.Ink, OnTop: true},
			{Form: overlay.Lines{Points: points, Width: 2}, Color: overlay.Yellow, OnTop: true},
			{Form: overlay.Dots{Points: points, Size: 7}, Color: overlay.Yellow, OnTop: true},
		}
	}
	if len(points) == 2 {
		span := points[1].Sub(points[0])
		length = fmt.Sprintf("%.3f m", span.Length())
		parts = fmt.Sprintf("X %.3f   Y %.3f   Z %.3f", math.Abs(span.X), math.Abs(span.Y), math.Abs(span.Z))
		middle := spatial.Pose{Position: points[0].AddScaled(span, 0.5)}
		shapes = append(shapes, overlay.Shape{Form: overlay.Text{Text: length, Background: overlay.Ink}, Color: overlay.White, Pose: middle})
	}
	t.layer.Show(shapes...)
	t.length.SetText(length)
	t.parts.SetText(parts)
	if len(aimed) == 0 {
		t.host.Hint(hint)
		t.start.Active, t.clear.Disabled = t.measuring, len(t.ends) == 0
		t.start.Refresh()
		t.clear.Refresh()
	}
}
