// Package modelinfo describes the models of a running server, Pergola or Gazebo, as `gz model` does.
package modelinfo

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/state"
	"github.com/pergola-sim/pergola/server/transport"
	"github.com/pergola-sim/pergola/server/xmlfile"
)

// World is a server's entities at one moment.
type World struct {
	Name     string
	node     *transport.Node
	entities ecs.Store
	// description is the world as SDF. It is fetched when a sensor is first shown.
	description *xmlfile.Element
}

// Fetch asks the first server that answers for its state.
func Fetch(ctx context.Context, node *transport.Node) (*World, error) {
	if _, err := node.Bus().WaitForService(ctx, "/gazebo/worlds"); err != nil {
		return nil, errors.New("no server answers; check that one runs, with the same GZ_PARTITION")
	}
	names, err := transport.Call[*msgs.StringMsg_V](ctx, node, "/gazebo/worlds", &msgs.Empty{})
	if err != nil {
		return nil, err
	}
	if len(names.GetData()) == 0 {
		return nil, errors.New("the server has no world")
	}
	w := &World{Name: names.GetData()[0], node: node}
	if _, err := node.Bus().WaitForService(ctx, w.service("state")); err != nil {
		return nil, fmt.Errorf("nothing serves %s; the world needs the SceneBroadcaster system", w.service("state"))
	}
	step, err := transport.Call[*msgs.SerializedStepMap](ctx, node, w.service("state"), &msgs.Empty{})
	if err != nil {
		return nil, err
	}
	// What cannot be read is left out. It need not be anything that is shown here.
	if err := (state.Decoder{Store: &w.entities}).Apply(step.GetState()); err != nil && len(w.Models()) == 0 {
		return nil, fmt.Errorf("the server's state cannot be read: %w", err)
	}
	return w, nil
}

func (w *World) service(name string) string { return "/world/" + w.Name + "/" + name }

// Models returns the names of the top-level models.
func (w *World) Models() []string {
	return w.names(children(w, component.WorldEntity(&w.entities), component.Model))
}

func children[T any](w *World, parent ecs.Entity, kind ecs.Component[T]) (found []ecs.Entity) {
	for e := range w.entities.View().Children(parent) {
		if _, has := kind.Get(&w.entities, e); has {
			found = append(found, e)
		}
	}
	return found
}

func (w *World) name(e ecs.Entity) string { return component.Name.Of(&w.entities, e) }

func (w *World) names(entities []ecs.Entity) (names []string) {
	for _, e := range entities {
		names = append(names, w.name(e))
	}
	return names
}

// pick returns the candidates with a name, or all of them for "".
func (w *World) pick(candidates []ecs.Entity, kind, name string) (picked []ecs.Entity, err error) {
	for _, e := range candidates {
		if name == "" || w.name(e) == name {
			picked = append(picked, e)
		}
	}
	if name != "" && len(picked) == 0 {
		return nil, missing(kind, name, w.names(candidates))
	}
	return picked, nil
}

func missing(kind, name string, known []string) error {
	const maxListed = 20
	if nearest, ok := xmlfile.Nearest(name, known); ok {
		return fmt.Errorf("no %s named <%s> was found; did you mean %s?", kind, name, nearest)
	}
	if len(known) == 0 || len(known) > maxListed {
		return fmt.Errorf("no %s named <%s> was found", kind, name)
	}
	return fmt.Errorf("no %s named <%s> was found among %s", kind, name, strings.Join(known, ", "))
}

// element returns the SDF of an entity, or nil. The two servers' states hold a
// sensor's settings in different forms, but both can write their world as SDF.
func (w *World) element(ctx context.Context, e ecs.Entity) (*xmlfile.Element, error) {
	if w.description == nil {
		request := &msgs.SdfGeneratorConfig{
			GlobalEntityGenConfig: &msgs.SdfGeneratorConfig_EntityGeneratorConfig{ExpandIncludeTags: &msgs.Boolean{Data: true}},
		}
		text, err := transport.Call[*msgs.StringMsg](ctx, w.node, w.service("generate_world_sdf"), request)
		if err != nil {
			return nil, err
		}
		document, err := xmlfile.Parse([]byte(text.GetData()), w.service("generate_world_sdf"))
		if err != nil || len(document.Roots()) == 0 {
			return nil, err
		}
		w.description = document.Roots()[0].Child("world")
	}
	element := w.description
	for _, step := range component.Path(&w.entities, e) {
		element = childNamed(element, w.name(step))
	}
	return element, nil
}

func childNamed(parent *xmlfile.Element, name string) *xmlfile.Element {
	for _, kind := range []string{"sensor", "link", "model"} {
		for _, child := range parent.Children(kind) {
			if childName, _ := child.Attr("name"); childName == name {
				return child
			}
		}
	}
	return nil
}
