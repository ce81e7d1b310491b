package transformcontrol

import (
	"slices"

	"github.com/pergola-sim/pergola/app/plugins/internal/entities"
	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/spatial"
)

// subject is something that a gizmo changes, with its pose in the world.
type subject struct {
	entity ecs.Entity
	pose   spatial.Pose
}

// subjectsOf returns what a mode can change for a selection. A part that cannot change alone
// gives way to what holds it, and one that is inside another subject goes with that.
func subjectsOf(view ecs.View, selection []ecs.Entity, m mode) (subjects []subject) {
	if m == selecting || m == dragging {
		return nil
	}
	chosen := map[ecs.Entity]bool{}
	var order []ecs.Entity
	for _, e := range selection {
		if m == resizing {
			e = resizable(view, e)
		} else {
			e = movable(view, e)
		}
		if e != ecs.None && !chosen[e] {
			chosen[e], order = true, append(order, e)
		}
	}
	for _, e := range order {
		if !slices.ContainsFunc(component.Path(view, e), func(above ecs.Entity) bool { return above != e && chosen[above] }) {
			subjects = append(subjects, subject{e, component.WorldPose(view, e)})
		}
	}
	return subjects
}

func movable(view ecs.View, e ecs.Entity) ecs.Entity {
	if component.World.Has(view, e) {
		return ecs.None
	}
	whole := component.TopLevel(view, e)
	switch {
	case !entities.IsWhole(view, whole):
		return ecs.None
	case e == whole, component.Joint.Has(view, e), component.Actor.Has(view, whole), isHeld(view, e):
		return whole
	}
	return e
}

// isHeld reports whether a joint ties a part of a model to something outside it.
func isHeld(view ecs.View, e ecs.Entity) bool {
	links := entities.Within(view, e, component.Link)
	for _, joint := range component.Joint.All(view) {
		if slices.Contains(links, joint.Parent) != slices.Contains(links, joint.Child) {
			return true
		}
	}
	return false
}

func resizable(view ecs.View, e ecs.Entity) ecs.Entity {
	if component.World.Has(view, e) || !component.Model.Has(view, component.TopLevel(view, e)) {
		return ecs.None
	}
	if component.Geometry.Has(view, e) {
		e = view.Parent(e)
	}
	if len(entities.Within(view, e, component.Geometry)) == 0 {
		return ecs.None
	}
	return e
}

// middleOf returns the mean position, with the axes of what was selected last.
func middleOf(subjects []subject) spatial.Pose {
	var sum spatial.Vec3
	for _, s := range subjects {
		sum = sum.Add(s.pose.Position)
	}
	return spatial.Pose{Position: sum.Scale(1 / float64(len(subjects))), Rotation: subjects[len(subjects)-1].pose.Rotation}
}

func entitiesOf(subjects []subject) (all []ecs.Entity) {
	for _, s := range subjects {
		all = append(all, s.entity)
	}
	return all
}
