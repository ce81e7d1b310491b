package usercommands

import (
	"fmt"
	"math"
	"slices"

	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/server/systems/usercommands/internal/hands"
	"github.com/pergola-sim/pergola/server/systems/usercommands/internal/history"
)

func (c *commands) isTopLevel(e ecs.Entity) bool {
	return c.entities.Parent(e) == c.world && !component.Joint.Has(c.entities, e)
}

func (c *commands) name(e ecs.Entity) string {
	if e == c.world {
		return component.Name.Of(c.entities, e)
	}
	return component.ScopedName(c.entities, e)
}

// within returns e and the entities below it that are of a kind.
func within[T any](s *ecs.Store, e ecs.Entity, kind ecs.Component[T]) (found []ecs.Entity) {
	if kind.Has(s, e) {
		found = append(found, e)
	}
	for child := range s.Children(e) {
		found = append(found, within(s, child, kind)...)
	}
	return found
}

func (ed *editor) insertNext() error {
	next := ed.orders[0]
	ed.orders = ed.orders[1:]
	return ed.insert(func() error { return ed.create(next) })
}

// insert makes the creation of one top-level entity a part of the step.
func (ed *editor) insert(create func() error) error {
	first := ed.entities.View().Newest() + 1
	err := create()
	if err == nil {
		ed.step.Adopt(first)
	}
	return err
}

func (ed *editor) duplicate(e ecs.Entity, pose *msgs.Pose) error {
	if !ed.isTopLevel(e) {
		return fmt.Errorf("%q cannot be copied: only models, actors and lights directly in the world can be", ed.name(e))
	}
	return ed.insert(func() error { return ed.clone(e, &msgs.EntityFactory{Pose: pose, AllowRenaming: true}) })
}

func (ed *editor) delete(e ecs.Entity) error {
	if !ed.isTopLevel(e) {
		return fmt.Errorf("%q cannot be deleted: only models, actors and lights directly in the world can be", ed.name(e))
	}
	ed.step.Remove(e)
	return nil
}

// inParent takes a pose in the world into the frame of e's parent.
func (c *commands) inParent(e ecs.Entity, pose spatial.Pose) spatial.Pose {
	if parent := c.entities.Parent(e); parent != c.world {
		return component.WorldPose(c.entities, parent).Inverse().Mul(pose)
	}
	return pose
}

func (ed *editor) move(e ecs.Entity, pose spatial.Pose) error {
	if !component.Pose.Has(ed.entities, e) || component.Joint.Has(ed.entities, e) {
		return fmt.Errorf("%q cannot be moved: it is a world or a joint", ed.name(e))
	}
	if err := checkPose(ed.name(e), pose); err != nil {
		return err
	}
	links := within(ed.entities, e, component.Link)
	if !ed.isTopLevel(e) {
		if err := ed.checkInside(e, links); err != nil {
			return err
		}
		marked, tag := ed.markOfMove(e)
		ed.step.Tag(marked, tag, true)
	}
	history.Set(ed.step, e, component.Pose, pose)
	roots := ed.freeRoots(links)
	for _, link := range roots {
		history.Set(ed.step, link, component.Velocity, spatial.Twist{})
	}
	if len(roots) > 0 && ed.isTopLevel(e) {
		ed.pins = append(ed.pins, hands.Pin{Model: e, Pose: pose, Roots: roots})
	}
	return nil
}

// markOfMove returns the tag that has the move of a part of a model saved, and the entity to give it to.
func (c *commands) markOfMove(e ecs.Entity) (ecs.Entity, ecs.Component[component.Tag]) {
	if component.Link.Has(c.entities, e) || component.Model.Has(c.entities, e) {
		return component.TopLevel(c.entities, e), component.Posed
	}
	return e, component.Edited
}

// checkInside refuses to move a part of a model that cannot move alone.
func (ed *editor) checkInside(e ecs.Entity, links []ecs.Entity) error {
	if component.Actor.Has(ed.entities, component.TopLevel(ed.entities, e)) {
		return fmt.Errorf("%q is a part of an actor; move the whole actor", ed.name(e))
	}
	for joint, spec := range component.Joint.All(ed.entities) {
		if slices.Contains(links, spec.Parent) != slices.Contains(links, spec.Child) {
			return fmt.Errorf("%q is held by the joint %q; set the joint's position, or move the whole model",
				ed.name(e), component.Name.Of(ed.entities, joint))
		}
	}
	return nil
}

// freeRoots returns those of some links whose velocity carries the others. There are
// none if they are tied to something that is not free to move.
func (ed *editor) freeRoots(links []ecs.Entity) []ecs.Entity {
	free := map[ecs.Entity]bool{}
	for _, link := range links {
		model := ed.entities.Parent(link)
		free[link] = component.Model.Has(ed.entities, model) && !component.Static.Has(ed.entities, model) &&
			!component.Kinematic.Has(ed.entities, link)
	}
	carried := map[ecs.Entity]bool{}
	for _, joint := range component.Joint.All(ed.entities) {
		if free[joint.Parent] != free[joint.Child] {
			return nil
		}
		if free[joint.Child] {
			carried[joint.Child] = true
		}
	}
	return slices.DeleteFunc(links, func(link ecs.Entity) bool { return !free[link] || carried[link] })
}

// settableAxes says how many of a joint's axes have a position that can be set and saved.
var settableAxes = map[sdf.JointType]int{
	sdf.Revolute: 1, sdf.Continuous: 1, sdf.Prismatic: 1, sdf.Screw: 1, sdf.Universal: 2, sdf.Revolute2: 2,
}

func (ed *editor) moveJoint(e ecs.Entity, axis int, position float64) error {
	const farthestTurn = 1e6
	joint := component.Joint.Of(ed.entities, e)
	if axis < 0 || axis >= settableAxes[joint.Type] {
		return fmt.Errorf("%q is not a joint with an axis %d that can be set", ed.name(e), axis+1)
	}
	lower, upper := math.Max(joint.Axes[axis].Lower, -farthestTurn), math.Min(joint.Axes[axis].Upper, farthestTurn)
	switch {
	case !(position >= lower && position <= upper):
		return fmt.Errorf("%q cannot be at %g: its limits are %g and %g", ed.name(e), position, lower, upper)
	case component.Static.Has(ed.entities, ed.entities.Parent(joint.Child)):
		return fmt.Errorf("%q cannot move while its model is static", ed.name(e))
	case joint.Leaders[axis] != ecs.None:
		return fmt.Errorf("%q mimics %q; set that joint", ed.name(e), ed.name(joint.Leaders[axis]))
	}
	ed.step.Tag(component.TopLevel(ed.entities, joint.Child), component.Posed, true)
	ed.step.MoveJoint(e, axis, position)
	return nil
}
