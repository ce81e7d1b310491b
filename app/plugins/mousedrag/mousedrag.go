// Package mousedrag is the MouseDrag plugin. With Ctrl held, a right drag pulls a body
// by a spring and a left drag turns it. Its card sets how hard, also for the hand of
// TransformControl.
package mousedrag

import (
	"strconv"

	"fyne.io/fyne/v2"

	"github.com/pergola-sim/pergola/app/plugin"
	"github.com/pergola-sim/pergola/app/plugins/internal/form"
	"github.com/pergola-sim/pergola/app/plugins/internal/grab"
	"github.com/pergola-sim/pergola/server/xmlfile"
	"github.com/pergola-sim/pergola/widgets"
)

const stiffest = 1e6

// Register offers the plugin.
func Register(registry *plugin.Registry) {
	registry.Add(plugin.Definition{
		Filename: "MouseDrag", Title: "Mouse drag", Summary: "Pull and turn bodies by a spring", Group: plugin.RunGroup,
		Size: fyne.NewSize(290, 210), Load: load,
	})
}

func load(host plugin.Host, parameters *xmlfile.Reader) (fyne.CanvasObject, error) {
	settings := grab.Defaults()
	if err := parameters.Decode(&settings); err != nil {
		return nil, err
	}
	settings.PositionStiffness, settings.RotationStiffness = min(settings.PositionStiffness, stiffest), min(settings.RotationStiffness, stiffest)
	hand, err := grab.NewHand(host)
	plugin.On(host, func(wanted grab.SettingsWanted) { *wanted.Settings = settings })
	plugin.On(host, func(event plugin.ScenePointer) {
		if event.Action == widgets.Press && !host.Emit(grab.Offered{}) {
			hand.Press(event.Pointer, false)
		}
	})
	host.KeepParameters(func(element *xmlfile.Draft) {
		element.Set("position_stiffness", strconv.FormatFloat(settings.PositionStiffness, 'g', -1, 64), element.Place)
		element.Set("rotation_stiffness", strconv.FormatFloat(settings.RotationStiffness, 'g', -1, 64), element.Place)
		element.Set("apply_at_com", strconv.FormatBool(settings.AtCenterOfMass), element.Place)
	})
	stiffness := func(value *float64, name string) fyne.CanvasObject {
		return form.NewNumber(host, form.Range{Name: name, Unit: "/s²", Least: 1 / stiffest, Most: stiffest}, *value, func(entered float64) { *value = entered })
	}
	return form.Card(
		form.Row("Pull", stiffness(&settings.PositionStiffness, "Acceleration for each metre of stretch")),
		form.Row("Turn", stiffness(&settings.RotationStiffness, "Acceleration for each radian left to turn")),
		form.Row("At centre", form.NewToggle(&settings.AtCenterOfMass, func() {})),
		widgets.NewCaption("Ctrl+right-drag pulls a body."),
		widgets.NewCaption("Ctrl+left-drag turns it."),
	), err
}
