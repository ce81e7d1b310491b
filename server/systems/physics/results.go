package physics

import (
	"maps"
	"slices"

	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	engines "github.com/pergola-sim/pergola/server/physics"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/spatial"
)

// takeResult writes what a step moved to the entities.
func (b *bridge) takeResult(result *engines.Result) {
	if b.foreign != "" {
		result = b.vetted(result)
	}
	b.edits.Mute(true)
	for i := range result.Bodies {
		state := &result.Bodies[i]
		body := b.reported(i, ecs.Entity(state.ID))
		body.pose = state.Pose
		if velocity := component.Velocity.Edit(b.entities, body.link); velocity != nil {
			*velocity = state.Velocity
		}
		if !body.assembly.moved {
			body.assembly.moved = true
			b.moved = append(b.moved, body.assembly)
		}
	}
	for _, a := range b.moved {
		a.writePoses(b.entities)
		a.moved = false
	}
	b.moved = b.moved[:0]
	for i := range result.Joints {
		b.writeJoint(&result.Joints[i])
	}
	b.edits.Mute(false)

	if len(result.Diverged) > 0 {
		b.reportDiverged(result.Diverged)
	}
	b.writeMeasurements()
}

// reportDiverged gives a model one message, as links that are joined blow up together.
func (b *bridge) reportDiverged(links []engines.ID) {
	byModel := map[ecs.Entity][]ecs.Entity{}
	for _, link := range links {
		if body := b.bodies[ecs.Entity(link)]; body != nil {
			byModel[body.assembly.model] = append(byModel[body.assembly.model], body.link)
		}
	}
	for _, model := range slices.Sorted(maps.Keys(byModel)) {
		if stopped := byModel[model]; len(stopped) == 1 {
			b.complain(stopped[0], problem.Place{}.Errorf("the link's motion blew up, so it was stopped at its last good pose").
				Advise("check its mass and inertia, and the forces and gains that act on it"))
		} else {
			b.complain(model, problem.Place{}.Errorf("the motion of %d links blew up, so they were stopped at their last good poses", len(stopped)).
				Advise("check their masses and inertias, and the forces and gains that act on them, or lower <max_step_size>"))
		}
	}
}

// reported returns the body at a place in the result. It is mostly the one that was there in the last step.
func (b *bridge) reported(place int, link ecs.Entity) *body {
	if place == len(b.lastReported) {
		b.lastReported = append(b.lastReported, b.bodies[link])
	} else if b.lastReported[place].link != link {
		b.lastReported[place] = b.bodies[link]
	}
	return b.lastReported[place]
}

func (b *bridge) writeJoint(state *engines.JointState) {
	if motion := component.JointState.Edit(b.entities, ecs.Entity(state.ID)); motion != nil {
		motion.Position = state.Position
		motion.Velocity = state.Velocity
	}
}

// writeMeasurements serves the systems that asked for contacts and joint wrenches.
func (b *bridge) writeMeasurements() {
	for collision, old := range component.Contacts.All(b.entities) {
		if b.contacts = b.engine.Contacts(engines.ID(collision), b.contacts[:0]); !slices.Equal(old, b.contacts) {
			component.Contacts.Set(b.entities, collision, slices.Clone(b.contacts))
		}
	}
	for joint, old := range component.JointWrench.All(b.entities) {
		if wrench, ok := b.engine.JointWrench(engines.ID(joint)); ok && wrench != old {
			component.JointWrench.Set(b.entities, joint, wrench)
		}
	}
}

// haltStatic takes their motion from those of some links that are static, and from their
// joints. An engine reports no more on what cannot move, so its last velocity would stay.
func (b *bridge) haltStatic(links []ecs.Entity) {
	b.edits.Mute(true)
	defer b.edits.Mute(false)
	for _, link := range links {
		if component.Velocity.Of(b.entities, link) == (spatial.Twist{}) || !b.inherits(link, component.Static) {
			continue
		}
		component.Velocity.Set(b.entities, link, spatial.Twist{})
		for joint, spec := range component.Joint.All(b.entities) {
			if spec.Parent == link || spec.Child == link {
				component.JointState.Set(b.entities, joint, component.JointMotion{Position: component.JointState.Of(b.entities, joint).Position})
			}
		}
	}
}

// readBack brings the entities of some top-level models into line with the engine
// after an edit, which may have moved more than it named, or been refused.
func (b *bridge) readBack(models []ecs.Entity) {
	if len(models) > 0 && b.modelsJoined {
		models = slices.Sorted(maps.Keys(b.assemblies))
	}
	b.edits.Mute(true)
	defer b.edits.Mute(false)
	for _, model := range models {
		if a := b.assemblies[model]; a != nil {
			b.readBackAssembly(a)
		}
	}
}

func (b *bridge) readBackAssembly(a *assembly) {
	agrees := true
	for _, f := range a.frames {
		if state, ok := b.engine.BodyState(engines.ID(f.entity)); ok {
			f.follows.pose = state.Pose
			agrees = agrees && nearlyEqual(state.Pose, component.WorldPose(b.entities, f.entity))
			if component.Velocity.Of(b.entities, f.entity) != state.Velocity {
				component.Velocity.Set(b.entities, f.entity, state.Velocity)
			}
		}
		for child := range b.entities.Children(f.entity) {
			if state, ok := b.engine.JointState(engines.ID(child)); ok {
				b.writeJoint(&state)
			}
		}
	}
	// Poses that agree are left as the user gave them, free of rounding.
	if !agrees {
		a.writePoses(b.entities)
		a.writeFixedPoses(b.entities)
	}
}

func nearlyEqual(a, b spatial.Pose) bool {
	const rounding = 1e-9
	// The angle alone would not notice a rotation that was left as zero.
	return a.Position.Sub(b.Position).Length() < rounding &&
		b.Rotation != spatial.Quat{} && a.Rotation.Inverse().Mul(b.Rotation).Angle() < rounding
}
