// Package selectentities is the SelectEntities plugin: a click in the 3D view selects,
// what is selected is outlined, and the Delete key deletes it.
package selectentities

import (
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"github.com/pergola-sim/pergola/app/plugin"
	"github.com/pergola-sim/pergola/app/plugins/internal/entities"
	"github.com/pergola-sim/pergola/render/overlay"
	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/xmlfile"
)

// Register offers the plugin.
func Register(registry *plugin.Registry) {
	registry.Add(plugin.Definition{
		Filename: "SelectEntities", Title: "Select entities", Summary: "Click to select, Delete to delete", Group: plugin.BehindGroup, Load: load,
	})
}

func load(host plugin.Host, _ *xmlfile.Reader) (fyne.CanvasObject, error) {
	layer := plugin.NewLayer(host)
	outline := func(plugin.SelectionChanged) { layer.Show(outlines(host.Entities(), host.Selection())...) }
	outline(plugin.SelectionChanged{})
	plugin.On(host, outline)
	entities.OnClick(host, func(event plugin.ScenePointer, e ecs.Entity) { click(host, event, e) })

	host.OnKey(fyne.KeyEscape, func() { host.Select() })
	host.AddCommand(plugin.Command{
		Menu: plugin.EditMenu, Section: "Selection", Label: "Delete", Shortcut: plugin.Shortcut{Key: fyne.KeyDelete},
		State: func() plugin.CommandState { return plugin.CommandState{Disabled: len(host.Selection()) == 0} },
		Run:   func() { entities.Delete(host, host.Selection()) },
	})
	host.AddCommand(plugin.Command{Menu: plugin.EditMenu, Section: "Selection", Label: "Select all", Shortcut: plugin.Ctrl(fyne.KeyA), Run: func() {
		view := host.Entities()
		host.Select(entities.Wholes(view, slices.Collect(view.Children(component.WorldEntity(view))))...)
	}})
	host.AddCommand(plugin.Command{Label: "Select nothing", Shortcut: plugin.Shortcut{Key: fyne.KeyEscape}})
	return nil, nil
}

func click(host plugin.Host, event plugin.ScenePointer, e ecs.Entity) {
	adding := event.Modifiers&(fyne.KeyModifierShortcutDefault|fyne.KeyModifierShift) != 0
	if hit, _ := host.Scene().Pick(event.X, event.Y); component.Geometry.Of(host.Entities(), hit.Visual).Shape == sdf.Plane {
		e = ecs.None // A click on the ground is meant for nothing. The tree selects it.
	}
	switch {
	case event.Button != desktop.MouseButtonPrimary:
	case e == ecs.None && !adding:
		host.Select()
	case e == ecs.None:
	case adding:
		entities.Toggle(host, e)
	default:
		host.Select(e)
	}
}

// outlines shows a part that has no visual of its own by the link that carries it.
func outlines(view ecs.View, selection []ecs.Entity) (shapes []overlay.Shape) {
	for _, e := range selection {
		switch {
		case component.World.Has(view, e):
			continue
		case component.Joint.Has(view, e):
			e = component.Joint.Of(view, e).Child
		case component.Collision.Has(view, e), component.Sensor.Has(view, e):
			e = view.Parent(e)
		}
		shapes = append(shapes, overlay.Shape{Form: overlay.Outline{}, Entity: e, Color: overlay.Orange})
	}
	return shapes
}
