package physics

import (
	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/spatial"
)

// body is a link that the engine knows.
type body struct {
	link     ecs.Entity
	pose     spatial.Pose // in the world
	assembly *assembly
}

// assembly turns the world poses of one top-level model's bodies into the
// relative poses of its models and links. A model's frame follows its canonical link.
type assembly struct {
	model  ecs.Entity
	frames []frame // parents first
	moved  bool
}

type frame struct {
	entity  ecs.Entity
	parent  int // index in frames, or -1 for the world
	follows *body
	offset  spatial.Pose // of the frame in the body that it follows
	world   spatial.Pose // scratch for writePoses
}

// assemble lists a top-level model's frames afresh.
func (b *bridge) assemble(model ecs.Entity) {
	a := &assembly{model: model}
	b.addFrames(a, model, -1)
	if len(a.frames) == 0 {
		delete(b.assemblies, model)
		return
	}
	b.assemblies[model] = a
}

func (b *bridge) addFrames(a *assembly, e ecs.Entity, parent int) {
	if body := b.bodies[e]; body != nil {
		body.assembly = a
		a.frames = append(a.frames, frame{entity: e, parent: parent, follows: body, offset: spatial.Identity()})
		return
	}
	canonical := b.canonicalBody(e)
	if canonical == nil {
		return
	}
	offset := worldPose(b.entities, canonical.link).Inverse().Mul(worldPose(b.entities, e))
	a.frames = append(a.frames, frame{entity: e, parent: parent, follows: canonical, offset: offset})
	index := len(a.frames) - 1
	for child := range b.entities.Children(e) {
		b.addFrames(a, child, index)
	}
}

func (b *bridge) canonicalBody(model ecs.Entity) *body {
	if body := b.bodies[component.CanonicalLink.Of(b.entities, model)]; body != nil {
		return body
	}
	for _, link := range appendLinks(nil, b.entities, model) {
		if body := b.bodies[link]; body != nil {
			return body
		}
	}
	return nil
}

func (a *assembly) writePoses(entities *ecs.Store) {
	for i := range a.frames {
		f := &a.frames[i]
		if f.world = f.follows.pose; f.entity != f.follows.link {
			f.world = f.world.Mul(f.offset)
		}
		if f.parent < 0 {
			component.Pose.Set(entities, f.entity, f.world)
		} else if parent := &a.frames[f.parent]; parent.follows != f.follows {
			// Two frames that follow one body never move against each other.
			component.Pose.Set(entities, f.entity, parent.world.Inverse().Mul(f.world))
		}
	}
}

// writeFixedPoses restores what writePoses takes to be constant, after an edit
// of such a pose has moved the bodies.
func (a *assembly) writeFixedPoses(entities *ecs.Store) {
	for _, f := range a.frames {
		if f.parent >= 0 && a.frames[f.parent].follows == f.follows {
			component.Pose.Set(entities, f.entity, a.frames[f.parent].offset.Inverse().Mul(f.offset))
		}
	}
}
