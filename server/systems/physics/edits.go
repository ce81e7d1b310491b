package physics

import (
	"slices"

	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	engines "github.com/pergola-sim/pergola/server/physics"
	"github.com/pergola-sim/pergola/server/spatial"
)

// editable lists the components whose changes the engine must hear of.
func editable() []ecs.Kind {
	return []ecs.Kind{
		component.Gravity, component.Pose, component.Velocity, component.Joint,
		component.Static, component.NoSleep, component.SelfCollide, component.CanonicalLink,
		component.Link, component.Inertial, component.AddedMass, component.NoGravity, component.Kinematic,
		component.Collision, component.Geometry, component.Surface, component.SurfaceVelocity,
	}
}

// applyEdits passes on what others have done to the entities. The first time, that is everything.
func (b *bridge) applyEdits() {
	delta := b.edits.Take()
	b.lastReported = b.lastReported[:0]
	for range component.Gravity.Changed(delta) {
		b.check(b.world, b.engine.SetGravity(component.Gravity.Of(b.entities, b.world)))
	}
	reshaped, rearranged := b.removeEntities(delta.Removed)
	placed := b.moveEntities(delta)

	links := ordered(append(reshaped, b.editedLinks(delta)...))
	groups := collisionGroups{entities: b.entities}
	for _, link := range links {
		b.describeLink(link, &groups)
		rearranged = append(rearranged, component.TopLevel(b.entities, link))
	}
	for joint := range component.Joint.Changed(delta) {
		b.describeJoint(joint)
	}
	for link := range component.Velocity.Changed(delta) {
		velocity := component.Velocity.Of(b.entities, link)
		_, isNew := slices.BinarySearch(delta.Created, link)
		stopped := velocity == spatial.Twist{} && b.inherits(link, component.Static)
		if !isNew && !stopped && b.bodies[link] != nil {
			b.check(link, b.engine.SetVelocity(engines.ID(link), velocity))
		}
	}
	for _, model := range ordered(rearranged) {
		b.assemble(model)
	}
	b.readBack(placed)
	for _, model := range placed {
		b.assemble(model) // its canonical link may now sit elsewhere in it
	}
	b.haltStatic(links)
}

// removeEntities returns the links that lost a collision and the top-level models that lost a link.
func (b *bridge) removeEntities(removed []ecs.Entity) (links, models []ecs.Entity) {
	for _, e := range removed {
		delete(b.complaints, e)
		if link, ok := b.shapeLinks[e]; ok {
			delete(b.shapeLinks, e)
			links = append(links, link)
		}
		if _, ok := b.joints[e]; ok {
			delete(b.joints, e)
			b.engine.RemoveJoint(engines.ID(e))
		}
		if body := b.bodies[e]; body != nil {
			delete(b.bodies, e)
			b.engine.RemoveBody(engines.ID(e))
			models = append(models, body.assembly.model)
		}
	}
	return links, models
}

// editedLinks returns the links whose description has changed.
func (b *bridge) editedLinks(delta *ecs.Delta) (links []ecs.Entity) {
	add := func(e ecs.Entity, _ bool) bool {
		if component.Collision.Has(b.entities, e) {
			e = b.entities.Parent(e)
		}
		links = appendLinks(links, b.entities, e)
		return true
	}
	for _, tag := range []ecs.Component[component.Tag]{
		component.Static, component.NoSleep, component.SelfCollide,
		component.Link, component.NoGravity, component.Kinematic, component.Collision,
	} {
		tag.Changed(delta)(add)
	}
	component.CanonicalLink.Changed(delta)(add)
	component.Inertial.Changed(delta)(add)
	component.AddedMass.Changed(delta)(add)
	component.Geometry.Changed(delta)(add)
	component.Surface.Changed(delta)(add)
	component.SurfaceVelocity.Changed(delta)(add)
	for e := range component.Pose.Changed(delta) {
		if component.Collision.Has(b.entities, e) {
			add(e, true)
		}
	}
	return links
}

// appendLinks appends e if it is a link, or else all the links in it.
func appendLinks(links []ecs.Entity, entities *ecs.Store, e ecs.Entity) []ecs.Entity {
	if component.Link.Has(entities, e) {
		return append(links, e)
	}
	for child := range entities.Children(e) {
		links = appendLinks(links, entities, child)
	}
	return links
}

func ordered(entities []ecs.Entity) []ecs.Entity {
	slices.Sort(entities)
	return slices.Compact(entities)
}

// moveEntities carries out new poses of models and links, and returns the top-level models concerned.
func (b *bridge) moveEntities(delta *ecs.Delta) (models []ecs.Entity) {
	for e := range component.Pose.Changed(delta) {
		top := b.assemblies[component.TopLevel(b.entities, e)]
		if top == nil {
			continue
		}
		at := slices.IndexFunc(top.frames, func(f frame) bool { return f.entity == e })
		if at < 0 {
			continue
		}
		frame := &top.frames[at]
		state, alive := b.engine.BodyState(engines.ID(frame.follows.link))
		if !alive {
			continue
		}
		var bodies []engines.ID
		for _, link := range appendLinks(nil, b.entities, e) {
			if b.bodies[link] != nil {
				bodies = append(bodies, engines.ID(link))
			}
		}
		by := worldPose(b.entities, e).Mul(state.Pose.Mul(frame.offset).Inverse())
		b.check(e, b.engine.Move(bodies, by))
		models = append(models, top.model)
	}
	return ordered(models)
}
