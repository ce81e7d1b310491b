package applylinkwrench

import (
	"errors"
	"fmt"
	"strings"

	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/server/system"
	"github.com/pergola-sim/pergola/server/xmlfile"
)

// load is a wrench, in the world's axes, on a link or a model's canonical link.
type load struct {
	target target
	wrench spatial.Wrench
	// offset is where the force acts, in the link's frame.
	offset spatial.Vec3

	link ecs.Entity
	// newest is the newest entity when the link was last sought in vain.
	newest ecs.Entity
}

func loadOf(message *msgs.EntityWrench) (load, error) {
	wrench := message.GetWrench()
	l := load{
		target: targetOf(message.GetEntity()),
		wrench: spatial.Wrench{Force: wrench.GetForce().Vec3(), Torque: wrench.GetTorque().Vec3()},
		offset: wrench.GetForceOffset().Vec3(),
	}
	switch {
	case message.GetEntity() == nil || wrench == nil:
		return l, errors.New("the message needs both an entity and a wrench")
	case l.target.id == ecs.None && l.target.kind != msgs.Entity_LINK && l.target.kind != msgs.Entity_MODEL:
		return l, errors.New("its entity needs an id, or a name and the type LINK or MODEL")
	case !l.wrench.IsFinite() || !l.offset.IsFinite():
		return l, errors.New("its numbers must be finite")
	}
	return l, nil
}

// readLoad reads a <persistent> element.
func readLoad(element *xmlfile.Reader, entities ecs.View) (load, bool) {
	name, kind := element.String("entity_name", ""), element.String("entity_type", "")
	l := load{
		target: target{name: name, kind: msgs.Entity_LINK},
		wrench: spatial.Wrench{Force: element.Vec3("force", spatial.Vec3{}), Torque: element.Vec3("torque", spatial.Vec3{})},
	}
	if kind == "model" {
		l.target.kind = msgs.Entity_MODEL
	}
	if name == "" || kind != "model" && kind != "link" {
		element.Report(element.Element().Place().Warningf("this <persistent> is ignored").
			Advise("give it an <entity_name>, and an <entity_type> of link or model"))
		return l, false
	}
	if l.target.find(entities) == ecs.None {
		element.Report(element.Place("entity_name").Warningf("the world has no %v yet", l.target).
			Advise("the wrench will act once there is one"))
	}
	return l, true
}

// apply adds the load to this step, and reports whether its link is there.
func (l *load) apply(store *ecs.Store) bool {
	if !store.Exists(l.link) {
		view := store.View()
		if l.newest == view.Newest() {
			return false
		}
		if l.link = linkOf(view, l.target.find(view)); l.link == ecs.None {
			l.newest = view.Newest()
			return false
		}
	}
	wrench := l.wrench
	if l.offset != (spatial.Vec3{}) {
		arm := component.WorldPose(store, l.link).Rotation.Rotate(l.offset)
		wrench.Torque = wrench.Torque.Add(arm.Cross(wrench.Force))
	}
	component.AddWrench(store, l.link, wrench)
	return true
}

// linkOf returns a link itself, the canonical link of a model, or else [ecs.None].
func linkOf(entities ecs.View, e ecs.Entity) ecs.Entity {
	if component.Link.Has(entities, e) {
		return e
	}
	if !component.Model.Has(entities, e) {
		return ecs.None
	}
	return system.Model{Entity: e}.CanonicalLink(entities).Entity
}

// target names an entity by its id, or else by its name and kind.
type target struct {
	id   ecs.Entity
	name string
	kind msgs.Entity_Type
}

func targetOf(message *msgs.Entity) target {
	if id := message.GetId(); id != 0 {
		return target{id: ecs.Entity(id)}
	}
	return target{name: message.GetName(), kind: message.GetType()}
}

func (t target) String() string {
	if t.id != ecs.None {
		return fmt.Sprintf("link or model with id %d", t.id)
	}
	return fmt.Sprintf("%s %q", strings.ToLower(t.kind.String()), t.name)
}

// find returns the entity, or [ecs.None]. A scoped name may start at any model.
func (t target) find(entities ecs.View) ecs.Entity {
	kind := component.Link
	switch {
	case t.id != ecs.None:
		return t.id
	case t.kind == msgs.Entity_MODEL:
		kind = component.Model
	case t.kind != msgs.Entity_LINK:
		return ecs.None
	}
	if found := component.FindAnywhere(entities, kind, t.name); found != ecs.None {
		return found
	}
	for model := range component.Model.All(entities) {
		if found := component.Find(entities, model, kind, t.name); found != ecs.None {
			return found
		}
	}
	return ecs.None
}
