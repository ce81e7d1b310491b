// Package jointpositioncontroller is the JointPositionController plugin, which has a slider for
// each joint of a model. The sliders send targets to the systems of the same name.
//
// Its parameter model_name locks it to a model. Without that it follows the selection.
package jointpositioncontroller

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/theme"

	"github.com/pergola-sim/pergola/app/plugin"
	"github.com/pergola-sim/pergola/app/plugins/internal/form"
	"github.com/pergola-sim/pergola/app/plugins/internal/panel"
	"github.com/pergola-sim/pergola/app/plugins/internal/pulse"
	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/xmlfile"
	"github.com/pergola-sim/pergola/widgets"
	"github.com/pergola-sim/pergola/widgets/icon"
)

// mostRows keeps the card of a huge model quick.
const mostRows = 100

const padlock icon.Icon = `<path d="M5.5 11H18.5V20H5.5ZM8.5 11V7.5C8.5 3 15.5 3 15.5 7.5V11"/>`

// Register offers the plugin.
func Register(registry *plugin.Registry) {
	registry.Add(plugin.Definition{
		Filename: "JointPositionController", Title: "Joint position controller", Summary: "Move a model's joints with sliders",
		Group: plugin.RunGroup, Size: fyne.NewSize(340, 360), Many: true, Load: load,
	})
}

type controller struct {
	host plugin.Host
	// name is the model's scoped name, by which it is found again if it is made anew.
	name           string
	locked, paused bool
	simTime        time.Duration

	axes []axis
	rows []*row

	title, status *widgets.Text
	lock          *widgets.Button
	list          *fyne.Container
	content       fyne.CanvasObject
}

func load(host plugin.Host, parameters *xmlfile.Reader) (fyne.CanvasObject, error) {
	c := &controller{host: host, name: parameters.String("model_name", "")}
	c.locked = c.name != ""
	c.content = c.build()
	c.followSelection()
	plugin.On(host, func(plugin.SelectionChanged) { c.followSelection() })
	plugin.On(host, func(change plugin.EntitiesChanged) {
		if change.SimTime < c.simTime { // A reset has made the controllers forget.
			for _, r := range c.rows {
				r.commanded = false
			}
		}
		c.simTime = change.SimTime
		c.update()
	})
	// Controllers may come and go while nothing moves.
	new(pulse.Pulse).Start(host, time.Second, c.show)
	host.KeepParameters(func(element *xmlfile.Draft) {
		if c.locked {
			element.Set("model_name", c.name, element.Place)
		} else {
			element.Children = slices.DeleteFunc(element.Children, func(child *xmlfile.Draft) bool { return child.Name == "model_name" })
		}
	})
	return c.content, panel.FollowPause(host, &c.paused, c.show)
}

func (c *controller) build() fyne.CanvasObject {
	c.title, c.status, c.list = widgets.NewText(""), widgets.NewCaption(""), container.New(layout.NewCustomPaddedVBoxLayout(6))
	c.title.Bold, c.title.Shrinks, c.status.Shrinks = true, true, true
	c.lock = panel.Tool(padlock, "", "Keep this model, whatever is selected", func() {
		c.locked = !c.locked && c.name != ""
		c.followSelection()
	})
	zero := panel.Tool(icon.Reset, "", "Send every joint to zero", func() {
		for _, r := range c.rows {
			r.command(0)
		}
	})
	return form.Card(container.NewBorder(nil, nil, nil, panel.Tools(zero, c.lock), c.title), c.status, c.list)
}

// followSelection takes the model of what was last selected, or the nearest around it that has joints to move.
func (c *controller) followSelection() {
	if view, selection := c.host.Entities(), c.host.Selection(); !c.locked {
		c.name = ""
		if len(selection) > 0 {
			for _, e := range slices.Backward(component.Path(view, selection[len(selection)-1])) {
				if component.Model.Has(view, e) {
					if c.name = component.ScopedName(view, e); len(axesOf(view, e)) > 0 {
						break
					}
				}
			}
		}
	}
	c.update()
}

func (c *controller) model() ecs.Entity {
	if c.name == "" {
		return ecs.None
	}
	return component.FindAnywhere(c.host.Entities(), component.Model, c.name)
}

func (c *controller) update() {
	if axes := axesOf(c.host.Entities(), c.model()); !slices.Equal(axes, c.axes) {
		for _, r := range c.rows {
			r.close()
		}
		c.axes, c.rows, c.list.Objects = axes, nil, nil
		for _, a := range axes[:min(len(axes), mostRows)] {
			r := newRow(c.host, a)
			c.rows, c.list.Objects = append(c.rows, r), append(c.list.Objects, r.content)
		}
		c.content.Refresh()
	}
	c.show()
}

func (c *controller) show() {
	unheard := 0
	for _, r := range c.rows {
		if r.show(); !r.heard() {
			unheard++
		}
	}
	if c.lock.Active != c.locked {
		c.lock.Active = c.locked
		c.lock.Refresh()
	}
	c.title.SetText(cmp.Or(c.name, "No model"))
	if text, ink := c.advice(unheard); text != c.status.Text {
		c.status.ColorName = ink
		c.status.SetText(text)
	}
}

func (c *controller) advice(unheard int) (string, fyne.ThemeColorName) {
	switch {
	case c.name == "":
		return "Select a model that has joints.", theme.ColorNamePlaceHolder
	case c.model() == ecs.None:
		return "The world has no model of that name.", theme.ColorNameWarning
	case len(c.rows) == 0:
		return "It has no joints that move.", theme.ColorNamePlaceHolder
	case unheard > 0:
		return fmt.Sprintf("No JointPositionController system on %d of %d.", unheard, len(c.rows)), theme.ColorNameWarning
	case c.paused:
		return panel.PausedAdvice, theme.ColorNameWarning
	case len(c.axes) > len(c.rows):
		return fmt.Sprintf("These are the first %d of %d joints.", len(c.rows), len(c.axes)), theme.ColorNameWarning
	}
	return "A knob is the target, and its bar the joint.", theme.ColorNamePlaceHolder
}
