package physics

import (
	"errors"

	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	engines "github.com/pergola-sim/pergola/server/physics"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/spatial"
)

// describeLink adds a link to the engine, or updates it.
func (b *bridge) describeLink(link ecs.Entity, groups *collisionGroups) {
	if !component.Link.Has(b.entities, link) || component.Actor.Has(b.entities, b.entities.Parent(link)) {
		return
	}
	description := engines.Body{
		ID:          engines.ID(link),
		Pose:        worldPose(b.entities, link),
		Velocity:    component.Velocity.Of(b.entities, link),
		Inertial:    component.Inertial.Of(b.entities, link),
		AddedMass:   component.AddedMass.Of(b.entities, link),
		NoGravity:   component.NoGravity.Has(b.entities, link),
		NoSleep:     b.inherits(link, component.NoSleep),
		SelfCollide: b.inherits(link, component.SelfCollide),
		Group:       engines.ID(groups.of(link)),
	}
	if !component.Inertial.Has(b.entities, link) {
		description.Inertial = sdf.Inertial{Mass: 1, Inertia: spatial.Diagonal(spatial.V(1, 1, 1))} // SDF's default
	}
	description.Inertial.Pose.Rotation = description.Inertial.Pose.Rotation.Normalized()
	if b.inherits(link, component.Static) {
		description.Motion, description.Velocity = engines.Static, spatial.Twist{}
	} else if component.Kinematic.Has(b.entities, link) {
		description.Motion = engines.Kinematic
	}
	for child := range b.entities.Children(link) {
		if shape, ok := b.describeShape(child, link); ok {
			description.Shapes = append(description.Shapes, shape)
			b.shapeLinks[child] = link
		}
	}
	if b.bodies[link] != nil {
		b.check(link, b.engine.UpdateBody(description))
	} else if b.check(link, b.engine.AddBody(description)) {
		b.bodies[link] = &body{link: link, pose: description.Pose}
	}
}

func (b *bridge) describeShape(collision, link ecs.Entity) (engines.Shape, bool) {
	geometry, ok := component.Geometry.Get(b.entities, collision)
	if !ok || geometry.Shape == sdf.Empty || !component.Collision.Has(b.entities, collision) {
		return engines.Shape{}, false
	}
	shape := engines.Shape{
		ID: engines.ID(collision), Pose: component.LocalPose(b.entities, collision), Geometry: geometry,
		SurfaceVelocity: component.SurfaceVelocity.Of(b.entities, collision),
	}
	shape.Pose.Rotation = shape.Pose.Rotation.Normalized()
	if shape.Surface, ok = component.Surface.Get(b.entities, collision); !ok {
		shape.Surface = sdf.DefaultSurface()
	}
	if frame := shape.Surface.FrictionFrame; frame != "" && frame != sdf.WorldFrame {
		shape.FrictionBody = engines.ID(component.Find(b.entities, b.entities.Parent(link), component.Link, frame))
	}
	return shape, true
}

// inherits reports whether e, or anything that holds it, has a tag.
func (b *bridge) inherits(e ecs.Entity, tag ecs.Component[component.Tag]) bool {
	for ; e != ecs.None; e = b.entities.Parent(e) {
		if tag.Has(b.entities, e) {
			return true
		}
	}
	return false
}

// describeJoint adds a joint to the engine, or updates it.
func (b *bridge) describeJoint(joint ecs.Entity) {
	spec, wanted := component.Joint.Get(b.entities, joint)
	if old, known := b.joints[joint]; known {
		sameMimics := old.Axes[0].Mimic == spec.Axes[0].Mimic && old.Axes[1].Mimic == spec.Axes[1].Mimic
		sameDirections := old.Axes[0].Direction == spec.Axes[0].Direction && old.Axes[1].Direction == spec.Axes[1].Direction
		if old.Axes = spec.Axes; old == spec && sameMimics && sameDirections {
			b.check(joint, b.engine.UpdateJoint(engines.ID(joint), spec.Axes))
			return
		}
		delete(b.joints, joint)
		b.engine.RemoveJoint(engines.ID(joint))
	}
	if !wanted {
		return
	}
	if b.bodies[spec.Child] == nil || spec.Parent != ecs.None && b.bodies[spec.Parent] == nil {
		b.check(joint, errors.New("the joint's parent or child is not a link in the simulation"))
		return
	}
	description := engines.Joint{
		ID: engines.ID(joint), Type: spec.Type, Parent: engines.ID(spec.Parent), Child: engines.ID(spec.Child),
		Pose: component.LocalPose(b.entities, joint), Position: component.JointState.Of(b.entities, joint).Position,
		Axes: spec.Axes, Leaders: [2]engines.ID{engines.ID(spec.Leaders[0]), engines.ID(spec.Leaders[1])},
		ThreadPitch: spec.ThreadPitch, GearboxRatio: spec.GearboxRatio, GearboxReference: engines.ID(spec.GearboxReference),
	}
	description.Pose.Rotation = description.Pose.Rotation.Normalized()
	if b.check(joint, b.engine.AddJoint(description)) {
		b.joints[joint] = spec
		owner := component.TopLevel(b.entities, joint)
		b.modelsJoined = b.modelsJoined || owner != component.TopLevel(b.entities, spec.Child) ||
			spec.Parent != ecs.None && owner != component.TopLevel(b.entities, spec.Parent)
	}
}

// worldPose forgives a rotation that a plugin left as zero or did not normalise.
func worldPose(entities *ecs.Store, e ecs.Entity) spatial.Pose {
	pose := spatial.Identity()
	for _, step := range component.Path(entities, e) {
		local := component.LocalPose(entities, step)
		pose = pose.Mul(spatial.Pose{Position: local.Position, Rotation: local.Rotation.Normalized()})
	}
	return pose
}
