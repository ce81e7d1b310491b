// Package applyforcetorque is the ApplyForceTorque plugin, which gives the selected link
// a force, a torque or both for a span of simulated time.
package applyforcetorque

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/widget"

	"github.com/pergola-sim/pergola/app/plugin"
	"github.com/pergola-sim/pergola/app/plugins/internal/entities"
	"github.com/pergola-sim/pergola/app/plugins/internal/form"
	"github.com/pergola-sim/pergola/app/plugins/internal/grab"
	"github.com/pergola-sim/pergola/app/plugins/internal/panel"
	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/server/system"
	"github.com/pergola-sim/pergola/server/transport"
	"github.com/pergola-sim/pergola/server/xmlfile"
	"github.com/pergola-sim/pergola/widgets"
)

// largest bounds each part of a vector.
const largest = 1e8

var duration = form.Range{Name: "Duration in simulated time", Unit: "s", Least: 1e-6, Most: 3600}

// Register offers the plugin.
func Register(registry *plugin.Registry) {
	registry.Add(plugin.Definition{
		Filename: "ApplyForceTorque", Title: "Apply force and torque", Summary: "Give a link a measured push", Group: plugin.RunGroup,
		Size: fyne.NewSize(330, 330), Compact: true, Load: load,
	})
}

type pusher struct {
	host      plugin.Host
	layer     *plugin.Layer
	publisher *transport.Publisher[*msgs.Push]
	paused    bool

	link system.Link
	// links are those of the selected model.
	links []ecs.Entity
	// The offset is from the centre of mass, along the link's axes.
	force, torque, offset *widgets.NumberRow
	worldAxes             bool
	seconds               float64

	picker  *widget.Select
	buttons []*widgets.Button
	note    *widgets.Text
}

func load(host plugin.Host, _ *xmlfile.Reader) (fyne.CanvasObject, error) {
	p := &pusher{host: host, layer: plugin.NewLayer(host), seconds: 0.1, note: widgets.NewCaption("")}
	var err error
	p.publisher, err = transport.Advertise[*msgs.Push](host.Node(), plugin.WorldTopic(host, "push"))
	content := p.build()
	plugin.On(host, func(plugin.SelectionChanged) { p.followSelection() })
	plugin.On(host, func(plugin.EntitiesChanged) {
		if !host.Entities().Exists(p.link.Entity) { // It may have been selected before it was seen.
			p.followSelection()
		}
		p.show()
	})
	plugin.On(host, func(plugin.SystemsChanged) { p.show() })
	plugin.On(host, func(plugin.CameraMoved) { p.show() })
	plugin.On(host, p.aim)
	p.followSelection()
	return content, errors.Join(err, panel.FollowPause(host, &p.paused, p.show))
}

func (p *pusher) build() fyne.CanvasObject {
	vectorRow := func(step float64, tooltip string) *widgets.NumberRow {
		row := widgets.NewNumberRow("X", "Y", "Z")
		row.Step, row.Tooltip = step, tooltip
		row.OnChanged = func(values []float64, _ widgets.Progress) {
			for i, value := range values {
				values[i] = min(max(value, -largest), largest)
			}
			row.SetValues(values...)
			p.show()
		}
		return row
	}
	p.force, p.torque = vectorRow(1, ""), vectorRow(0.1, "")
	p.offset = vectorRow(0.01, "Where the force acts, from the centre of mass along the link's axes")
	p.force.SetValues(0, 0, 50)
	p.picker = widget.NewSelect(nil, func(string) {
		if at := p.picker.SelectedIndex(); at >= 0 {
			p.link.Entity = p.links[at]
			p.show()
		}
	})
	p.picker.PlaceHolder, p.note.Shrinks = "None", true
	axes := form.NewChoice(func(index int) {
		p.worldAxes = index == 1
		p.show()
	}, form.Option{Label: "Link", Tooltip: "Force and torque are along the link's axes"}, form.Option{Label: "World", Tooltip: "They are along the world's axes"})
	buttons := container.NewGridWithRows(1)
	for _, b := range []struct {
		label         string
		force, torque float64
	}{{"Force", 1, 0}, {"Torque", 0, 1}, {"Both", 1, 1}} {
		button := panel.Tool("", b.label, "Apply "+strings.ToLower(b.label), func() { p.apply(b.force, b.torque) })
		button.Primary, p.buttons = true, append(p.buttons, button)
		buttons.Add(button)
	}
	rows := form.Card(form.Row("Link", p.picker), form.Row("Force (N)", p.force), form.Row("Torque (Nm)", p.torque),
		form.Row("Offset (m)", p.offset), form.Row("Axes", axes.Container),
		form.Row("Duration", form.NewNumber(p.host, duration, p.seconds, func(seconds float64) { p.seconds = seconds })))
	// The buttons stay in sight when the card is too short for the rows.
	footer := container.New(layout.NewCustomPaddedLayout(4, 8, 10, 10), container.NewVBox(p.note, form.Row("Apply", buttons)))
	return container.NewBorder(nil, footer, nil, nil, rows)
}

// followSelection takes the selected link, or the main link of the selected model.
func (p *pusher) followSelection() {
	view, selection := p.host.Entities(), p.host.Selection()
	link, links := ecs.None, []ecs.Entity(nil)
	if len(selection) > 0 && !component.World.Has(view, selection[len(selection)-1]) {
		e := selection[len(selection)-1]
		links = entities.Within(view, component.TopLevel(view, e), component.Link)
		for _, candidate := range slices.Concat([]ecs.Entity{e, view.Parent(e), component.CanonicalLink.Of(view, e)}, links) {
			if component.Link.Has(view, candidate) {
				link = candidate
				break
			}
		}
	}
	if link != p.link.Entity || !slices.Equal(links, p.links) {
		p.link.Entity, p.links, p.picker.Options, p.picker.Selected = link, links, nil, ""
		for _, other := range links {
			p.picker.Options = append(p.picker.Options, component.ScopedName(view, other))
		}
		if link != ecs.None {
			p.picker.Selected = component.ScopedName(view, link)
		}
		p.picker.Refresh()
	}
	p.show()
}

func vectorOf(row *widgets.NumberRow) spatial.Vec3 {
	values := row.Values()
	return spatial.V(values[0], values[1], values[2])
}

// axes returns those in which the force and the torque are given.
func (p *pusher) axes() spatial.Quat {
	if p.worldAxes {
		return spatial.NoRotation()
	}
	return p.link.Pose(p.host.Entities()).Rotation
}

func (p *pusher) point() spatial.Vec3 {
	return p.link.CenterOfMass(p.host.Entities()).Add(vectorOf(p.offset))
}

func (p *pusher) apply(forceShare, torqueShare float64) {
	p.host.Window().Canvas().Unfocus() // What is being typed counts.
	p.publisher.Publish(&msgs.Push{
		Link: uint64(p.link.Entity), Point: msgs.NewVector3d(p.point()), Seconds: p.seconds,
		Force:  msgs.NewVector3d(p.axes().Rotate(vectorOf(p.force)).Scale(forceShare)),
		Torque: msgs.NewVector3d(p.axes().Rotate(vectorOf(p.torque)).Scale(torqueShare)),
	})
}

func (p *pusher) show() {
	note := "Select a body in the view or the tree."
	if p.host.Entities().Exists(p.link.Entity) {
		note = grab.Refusal(p.host, p.link.Entity)
	}
	for _, button := range p.buttons {
		panel.Enable(button, note == "")
	}
	p.draw()
	if note == "" && p.paused {
		note = "The world is paused: a push waits until it runs."
	}
	p.note.SetText(cmp.Or(note, "Drag an arrow's tip to aim it."))
}
