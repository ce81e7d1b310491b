// Package visualizations is the VisualizationCapabilities plugin, which shows what
// a model is made of: its collisions, joints, frames, centres of mass and inertia,
// and its visuals as wireframes or translucent.
//
// Each of the services /gui/view/collisions, joints, frames, com, inertia, wireframes
// and transparent takes an entity's name, and switches that on or off for all that the entity holds.
package visualizations

import (
	"cmp"
	"errors"
	"slices"

	"fyne.io/fyne/v2"

	"github.com/pergola-sim/pergola/app/plugin"
	"github.com/pergola-sim/pergola/app/plugins/internal/entities"
	"github.com/pergola-sim/pergola/render/overlay"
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
		Filename: "VisualizationCapabilities", Title: "Visualizations", Summary: "Show collisions, joints, frames and inertia",
		Group: plugin.BehindGroup, Load: load,
	})
}

// kind is one thing that can be shown.
type kind struct {
	service, label, lacking string
	// draw returns the shapes of one entity, without those that it holds.
	draw func(ecs.View, ecs.Entity) []overlay.Shape
}

var kinds = []kind{
	{"collisions", "Collisions", "collisions", collision},
	{"joints", "Joints", "joints", joint},
	{"frames", "Frames", "frames", frame},
	{"com", "Centres of mass", "links that can move", centreOfMass},
	{"inertia", "Inertia", "links that can move", inertia},
	{"wireframes", "Wireframe", "visuals", restyled(overlay.Wireframe{})},
	{"transparent", "Transparent", "visuals", restyled(overlay.SeeThrough{})},
}

// switchboard knows for which entities one kind is shown.
type switchboard struct {
	kind
	host  plugin.Host
	layer *plugin.Layer
	// switched holds for an entity and all in it, unless something in it has an entry too.
	switched map[ecs.Entity]bool
}

func load(host plugin.Host, _ *xmlfile.Reader) (_ fyne.CanvasObject, err error) {
	host.Entities()
	for _, k := range kinds {
		s := &switchboard{kind: k, host: host, layer: plugin.NewLayer(host), switched: map[ecs.Entity]bool{}}
		err = errors.Join(err, transport.Serve(host.Node(), "/gui/view/"+k.service, s.serve))
		host.AddCommand(plugin.Command{
			Menu: plugin.ViewMenu, Submenu: "Look inside", Label: k.label,
			State: func() plugin.CommandState { return plugin.CommandState{Checked: s.allOn(s.chosen())} },
			Run:   func() { s.toggle(s.chosen()...) },
		})
		plugin.On(host, func(change plugin.EntitiesChanged) {
			if len(s.switched) > 0 && reshapes(change.Delta) {
				entities.Prune(host.Entities(), s.switched)
				s.show()
			}
		})
	}
	return nil, err
}

// reshapes reports whether a change is more than motion, which shapes follow by themselves.
func reshapes(delta *ecs.Delta) bool {
	return delta.Whole || len(delta.Created)+len(delta.Removed) > 0 ||
		changes(component.Geometry, delta) || changes(component.Inertial, delta) ||
		changes(component.Static, delta) || changes(component.Joint, delta) || changes(component.Name, delta)
}

func changes[T any](c ecs.Component[T], delta *ecs.Delta) bool {
	for range c.Changed(delta) {
		return true
	}
	return false
}

func (s *switchboard) serve(request *msgs.StringMsg, reply func(*msgs.Boolean)) {
	e := component.FindAnywhere(s.host.Entities(), component.Name, request.GetData())
	if e == ecs.None {
		s.host.Report(problem.Place{}.Warningf("/gui/view/%s: there is no entity named %q", s.service, request.GetData()))
	} else {
		s.toggle(e)
	}
	reply(&msgs.Boolean{Data: e != ecs.None})
}

// chosen returns what the menu acts on: the selection, or else the world.
func (s *switchboard) chosen() []ecs.Entity {
	if selection := s.host.Selection(); len(selection) > 0 {
		return selection
	}
	return []ecs.Entity{component.WorldEntity(s.host.Entities())}
}

func (s *switchboard) allOn(chosen []ecs.Entity) bool {
	return !slices.ContainsFunc(chosen, func(e ecs.Entity) bool {
		for ; e != ecs.None; e = s.host.Entities().Parent(e) {
			if on, found := s.switched[e]; found {
				return !on
			}
		}
		return true
	})
}

func (s *switchboard) toggle(chosen ...ecs.Entity) {
	view, on := s.host.Entities(), !s.allOn(chosen)
	for _, e := range chosen {
		if !view.Exists(e) {
			continue
		}
		if s.forget(e); s.allOn([]ecs.Entity{e}) != on {
			s.switched[e] = on
		}
		if on && len(chosen) == 1 && len(s.collect(nil, e, true)) == 0 {
			s.host.Notify("Nothing to show", cmp.Or(component.ScopedName(view, e), "The world")+" has no "+s.lacking+".")
		}
	}
	s.show()
}

// forget drops the entries of an entity and of all in it.
func (s *switchboard) forget(e ecs.Entity) {
	delete(s.switched, e)
	for child := range s.host.Entities().Children(e) {
		s.forget(child)
	}
}

func (s *switchboard) show() {
	s.layer.Show(s.collect(nil, component.WorldEntity(s.host.Entities()), false)...)
}

func (s *switchboard) collect(shapes []overlay.Shape, e ecs.Entity, on bool) []overlay.Shape {
	if own, found := s.switched[e]; found {
		on = own
	}
	if on {
		shapes = append(shapes, s.draw(s.host.Entities(), e)...)
	}
	for child := range s.host.Entities().Children(e) {
		shapes = s.collect(shapes, child, on)
	}
	return shapes
}
