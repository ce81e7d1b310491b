package transformcontrol

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"

	"github.com/pergola-sim/pergola/app/plugin"
	"github.com/pergola-sim/pergola/app/plugins/internal/form"
	"github.com/pergola-sim/pergola/server/xmlfile"
	"github.com/pergola-sim/pergola/widgets"
	"github.com/pergola-sim/pergola/widgets/icon"
)

type mode int

const (
	selecting mode = iota
	moving
	rotating
	resizing
	dragging
)

type tool struct {
	// name is the service's.
	name, label string
	icon        icon.Icon
	key         fyne.KeyName
}

var tools = [...]tool{
	selecting: {"select", "Select", icon.Pointer, fyne.KeyEscape},
	moving:    {"translate", "Move", icon.Move, fyne.KeyT},
	rotating:  {"rotate", "Rotate", icon.Rotate, fyne.KeyR},
	resizing:  {"scale", "Resize", icon.Resize, fyne.KeyS},
	dragging:  {"drag", "Drag by a spring", icon.Hand, fyne.KeyG},
}

const degree = math.Pi / 180

type settings struct {
	Service    string  `sdf:"service"`
	WorldAxes  bool    `sdf:"world_axes"`
	AlwaysSnap bool    `sdf:"always_snap"`
	Position   float64 `sdf:"position_step,positive"`
	Degrees    float64 `sdf:"angle_step_degrees,positive"`
	Size       float64 `sdf:"size_step,positive"`
}

// steps are what a drag snaps to, in metres and radians. They are zero while it does not.
type steps struct{ position, angle, size float64 }

func (s *settings) read(host plugin.Host, parameters *xmlfile.Reader) error {
	*s = settings{Service: "/gui/transform_mode", Position: 0.5, Degrees: 15, Size: 0.1}
	host.KeepParameters(func(element *xmlfile.Draft) {
		element.Set("world_axes", strconv.FormatBool(s.WorldAxes), element.Place)
		element.Set("always_snap", strconv.FormatBool(s.AlwaysSnap), element.Place)
		element.Set("position_step", fmt.Sprint(s.Position), element.Place)
		element.Set("angle_step_degrees", fmt.Sprint(s.Degrees), element.Place)
		element.Set("size_step", fmt.Sprint(s.Size), element.Place)
	})
	return parameters.Decode(s)
}

func (s *settings) steps(ctrl bool) steps {
	if ctrl == s.AlwaysSnap {
		return steps{}
	}
	return steps{s.Position, s.Degrees * degree, s.Size}
}

func (c *control) toolbar() fyne.CanvasObject {
	row := container.New(layout.NewGridLayoutWithRows(1))
	for i, t := range tools {
		choose := func() { c.setMode(mode(i)) }
		command := plugin.Command{
			Menu: plugin.EditMenu, Section: "Tools", Label: t.label, Shortcut: plugin.Shortcut{Key: t.key}, Run: choose,
			State: func() plugin.CommandState { return plugin.CommandState{Checked: c.mode == mode(i)} },
		}
		button := widgets.NewButton(t.icon, fmt.Sprintf("%s (%s)", t.label, command.Shortcut), choose)
		button.IconSize, button.Active = 24, mode(i) == selecting
		if button.Active {
			command.Shortcut = plugin.Shortcut{} // During a drag, Esc only cancels it.
		}
		c.host.AddCommand(command)
		c.buttons = append(c.buttons, button)
		row.Add(button)
	}
	c.host.AddCommand(plugin.Command{
		Menu: plugin.EditMenu, Section: "Tools", Label: "Use the world's axes", Shortcut: plugin.Shortcut{Key: fyne.KeyL},
		State: func() plugin.CommandState { return plugin.CommandState{Checked: c.settings.WorldAxes} },
		Run: func() {
			c.settings.WorldAxes = !c.settings.WorldAxes
			c.refresh()
		},
	})
	more := widgets.NewButton(icon.Magnet, "Snapping and axes", nil)
	more.IconSize, more.OnTapped = 22, func() { c.showSettings(more) }
	row.Add(more)
	return container.New(layout.NewCustomPaddedLayout(4, 4, 4, 4), container.NewVBox(row))
}

func (c *control) showSettings(under fyne.CanvasObject) {
	const finest, longest = 1e-6, 1000
	s := &c.settings
	axes := form.NewChoice(func(index int) {
		s.WorldAxes = index == 1
		c.refresh()
	}, form.Option{Label: "Local"}, form.Option{Label: "World"})
	snap := form.NewChoice(func(index int) {
		s.AlwaysSnap = index == 1
		c.refresh()
	}, form.Option{Label: "With Ctrl"}, form.Option{Label: "Always"})
	if s.WorldAxes {
		axes.Mark(1)
	}
	if s.AlwaysSnap {
		snap.Mark(1)
	}
	var listen func()
	step := func(label string, value *float64, most float64, unit string) fyne.CanvasObject {
		return form.Row(label, form.NewNumber(c.host, form.Range{Name: label, Unit: unit, Least: finest, Most: most}, *value, func(entered float64) {
			*value = entered
			listen()
		}))
	}
	rows := container.New(layout.NewCustomPaddedVBoxLayout(6), form.Row("Axes", axes.Container), form.Row("Snap", snap.Container),
		step("Move by", &s.Position, longest, "m"), step("Rotate by", &s.Degrees, 180, "°"), step("Resize by", &s.Size, longest, "m"))
	listen = widgets.ShowPopUp(under, container.New(layout.NewCustomPaddedLayout(6, 6, 8, 8), rows))
}

func (c *control) hint() string {
	verb, snap := strings.ToLower(tools[c.mode].label), "Ctrl snaps."
	if c.settings.AlwaysSnap {
		snap = "Ctrl stops snapping."
	}
	switch {
	case c.mode == selecting:
		return ""
	case c.mode == dragging:
		return "Drag a body to pull it. Shift keeps it level, and Ctrl turns it."
	case len(c.subjects) == 0:
		return "Click something to " + verb + " it."
	case c.mode == resizing:
		return "Drag a handle to resize, or the middle to keep the proportions. " + snap
	case c.settings.WorldAxes:
		return fmt.Sprintf("Drag to %s in the world's axes; L for local ones. %s", verb, snap)
	}
	return fmt.Sprintf("Drag to %s in local axes; L for the world's. %s", verb, snap)
}
