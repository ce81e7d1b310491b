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
	// isOffset says that offset is not the identity, as it is for any link.
	isLink, isOffset bool
	offset           spatial.Pose // of the frame in the body that it follows
	world            spatial.Pose // scratch for writePoses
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
		a.frames = append(a.frames, frame{entity: e, parent: parent, follows: body, isLink: true, offset: spatial.Identity()})
		return
	}
	canonical := b.canonicalBody(e)
	if canonical == nil {
		return
	}
	offset := worldPose(b.entities, canonical.link).Inverse().Mul(worldPose(b.entities, e))
	a.frames = append(a.frames, frame{entity: e, parent: parent, follows: canonical, isOffset: offset != spatial.Identity(), offset: offset})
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

// writePoses keeps positions and rotations apart, since each fits in registers and a pose does not.
func (a *assembly) writePoses(entities *ecs.Store) {
	for i := range a.frames {
		f := &a.frames[i]
		// Two frames that follow one body never move against each other.
		fixed := f.parent >= 0 && a.frames[f.parent].follows == f.follows
		if fixed && f.isLink {
			continue
		}
		position, rotation := f.follows.pose.Position, f.follows.pose.Rotation
		if f.isOffset {
			position, rotation = position.Add(rotation.Rotate(f.offset.Position)), rotation.Mul(f.offset.Rotation)
		}
		if !f.isLink {
			f.world.Position, f.world.Rotation = position, rotation
		}
		if fixed {
			continue
		}
		if f.parent >= 0 {
			parent := &a.frames[f.parent].world
			back := parent.Rotation.Inverse()
			position, rotation = back.Rotate(position.Sub(parent.Position)), back.Mul(rotation)
		}
		if pose := component.Pose.Edit(entities, f.entity); pose != nil {
			pose.Position, pose.Rotation = position, rotation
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
