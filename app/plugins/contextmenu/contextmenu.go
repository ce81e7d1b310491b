// Package contextmenu is the EntityContextMenuPlugin plugin: the menu of a right click
// on an entity. As in Gazebo, its items call the /gui services of other plugins.
package contextmenu

import (
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/widget"
	"google.golang.org/protobuf/proto"

	"github.com/pergola-sim/pergola/app/plugin"
	"github.com/pergola-sim/pergola/app/plugins/internal/entities"
	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/transport"
	"github.com/pergola-sim/pergola/server/xmlfile"
)

// Register offers the plugin.
func Register(registry *plugin.Registry) {
	registry.Add(plugin.Definition{
		Filename: "EntityContextMenuPlugin", Title: "Context menu", Summary: "The menu of a right click", Group: plugin.BehindGroup, Load: load,
	})
}

func load(host plugin.Host, _ *xmlfile.Reader) (fyne.CanvasObject, error) {
	host.Entities() // so that the world is there by the first click
	show := func(e ecs.Entity, at fyne.Position) {
		if e != ecs.None && !slices.Contains(host.Selection(), e) {
			host.Select(e)
		}
		widget.ShowPopUpMenuAtPosition(menu{host, e}.build(), host.Window().Canvas(), at)
	}
	plugin.On(host, func(request plugin.ContextMenuRequested) { show(request.Entity, fyne.NewPos(request.X, request.Y)) })
	entities.OnClick(host, func(event plugin.ScenePointer, e ecs.Entity) {
		if event.Button == desktop.MouseButtonSecondary {
			show(e, event.OnCanvas)
		}
	})
	return nil, nil
}

type menu struct {
	host   plugin.Host
	entity ecs.Entity
}

var views = []struct{ label, service string }{
	{"Collisions", "collisions"}, {"Joints", "joints"}, {"Frames", "frames"}, {"Centre of mass", "com"},
	{"Inertia", "inertia"}, {"Transparent", "transparent"}, {"Wireframe", "wireframes"},
}

func (m menu) build() *fyne.Menu {
	view := m.host.Entities()
	paste := m.item("Paste", "/gui/paste", &msgs.Empty{})
	if !view.Exists(m.entity) || component.World.Has(view, m.entity) {
		return fyne.NewMenu("", paste)
	}
	name := &msgs.StringMsg{Data: component.ScopedName(view, m.entity)}
	shown := &fyne.MenuItem{Label: "View", ChildMenu: fyne.NewMenu("")}
	for _, v := range views {
		shown.ChildMenu.Items = append(shown.ChildMenu.Items, m.item(v.label, "/gui/view/"+v.service, name))
	}
	shown.Disabled = !component.Model.Has(view, m.entity) && !component.Link.Has(view, m.entity)

	// These two act on the whole selection, which holds the entity.
	wholes := entities.Wholes(view, m.host.Selection())
	duplicate := m.item("Copy", "/gui/copy", &msgs.StringMsg{})
	remove := fyne.NewMenuItem("Remove", func() { entities.Delete(m.host, wholes) })
	remove.Disabled, duplicate.Disabled = len(wholes) == 0, duplicate.Disabled || len(wholes) == 0
	return fyne.NewMenu("",
		m.item("Move to", "/gui/move_to", name), m.item("Follow", "/gui/follow", name), shown, fyne.NewMenuItemSeparator(),
		duplicate, paste, fyne.NewMenuItemSeparator(), remove)
}

// item is disabled while the plugin that offers its service is not loaded.
func (m menu) item(label, service string, request proto.Message) *fyne.MenuItem {
	return &fyne.MenuItem{Label: label, Disabled: !m.host.Node().Bus().HasService(service), Action: func() {
		transport.CallAsync(m.host.Node(), service, request, func(_ *msgs.Boolean, err error) {
			if err != nil { // A plugin that refuses says why itself.
				m.host.Report(problem.Place{}.Errorf("%s: %v", label, err))
			}
		})
	}}
}
