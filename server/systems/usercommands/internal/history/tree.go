package history

import (
	"fmt"

	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
)

// removal deletes a top-level entity. Its inverse is the tree that it deleted.
type removal struct{ at address }

func (c removal) apply(s *ecs.Store) (change, error) {
	e, err := c.at.find(s)
	if err != nil {
		return nil, err
	}
	removed := recordTree(s, e)
	for _, n := range removed.nodes {
		s.Remove(n.id)
	}
	return removed, nil
}

// tree is a top-level entity as it stood, with all that it holds and the joints that
// tie it to others. Applying it makes them again.
type tree struct {
	name string
	// isLight matters since lights have names of their own, which a model may share.
	isLight bool
	nodes   []node // parents first, and the top-level entity first of all
	// outside finds the entities that the nodes refer to and that are not among them.
	outside map[ecs.Entity]address
}

type node struct {
	id, parent ecs.Entity
	record     ecs.Record
}

// IsRemade reports whether a system made an entity, and would make a second in a copy of
// its model: a joint that the file does not describe, or a battery.
func IsRemade(s *ecs.Store, e ecs.Entity) bool {
	isAdded := component.Element.Of(s, e) == nil && component.Element.Of(s, s.Parent(e)) != nil
	return isAdded && component.Joint.Has(s, e) || component.BatteryCharge.Has(s, e)
}

func recordTree(s *ecs.Store, root ecs.Entity) *tree {
	t := &tree{name: component.Name.Of(s, root), isLight: component.Light.Has(s, root), outside: map[ecs.Entity]address{}}
	inside := map[ecs.Entity]bool{}
	var add func(ecs.Entity)
	add = func(e ecs.Entity) {
		if IsRemade(s, e) {
			return
		}
		inside[e], t.nodes = true, append(t.nodes, node{e, s.Parent(e), s.View().Record(e)})
		for child := range s.Children(e) {
			add(child)
		}
	}
	add(root)
	for e, joint := range component.Joint.All(s) {
		if !inside[e] && (inside[joint.Parent] || inside[joint.Child]) {
			add(e)
		}
	}
	for _, n := range t.nodes {
		joint := component.Joint.Of(s, n.id)
		for _, reference := range append(referencesOf(&joint), &n.parent) {
			if e := *reference; !inside[e] && s.Exists(e) {
				t.outside[e] = addressOf(s, e)
			}
		}
	}
	return t
}

func referencesOf(joint *component.JointSpec) []*ecs.Entity {
	return []*ecs.Entity{&joint.Parent, &joint.Child, &joint.Leaders[0], &joint.Leaders[1], &joint.GearboxReference}
}

func (t *tree) apply(s *ecs.Store) (change, error) {
	for e := range s.Children(component.WorldEntity(s)) {
		if component.Name.Of(s, e) == t.name && component.Light.Has(s, e) == t.isLight {
			return nil, fmt.Errorf("%q cannot come back while something else in the world has its name", t.name)
		}
	}
	now := map[ecs.Entity]ecs.Entity{}
	for old, at := range t.outside {
		now[old], _ = at.find(s) // a joint to what has gone is left out below
	}
	for _, n := range t.nodes {
		if parent := now[n.parent]; parent != ecs.None {
			now[n.id] = n.record.Create(s, parent)
		}
	}
	for _, n := range t.nodes {
		redirect(s, now[n.id], now)
	}
	return removal{addressOf(s, now[t.nodes[0].id])}, nil
}

// redirect points an entity's references at the ids that their targets now have.
func redirect(s *ecs.Store, e ecs.Entity, now map[ecs.Entity]ecs.Entity) {
	if link, ok := component.CanonicalLink.Get(s, e); ok {
		component.CanonicalLink.Set(s, e, now[link])
	}
	joint, ok := component.Joint.Get(s, e)
	if !ok {
		return
	}
	if now[joint.Child] == ecs.None || joint.Parent != ecs.None && now[joint.Parent] == ecs.None {
		s.Remove(e)
		return
	}
	for _, reference := range referencesOf(&joint) {
		*reference = now[*reference]
	}
	component.Joint.Set(s, e, joint)
}
