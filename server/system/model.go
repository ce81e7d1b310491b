package system

import (
	"fmt"
	"iter"
	"strings"

	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/server/xmlfile"
)

// World is a handle on the world. Like [Model], [Link] and [Joint] it holds only
// an id, so it may be kept and copied. Once an entity has been removed, its
// handle reads zeros and its commands do nothing.
type World struct{ Entity ecs.Entity }

// World returns the world that the system runs in.
func (s *Setup) World() World { return World{component.WorldEntity(s.Entities)} }

// Gravity returns the acceleration of free fall.
func (w World) Gravity(r ecs.Reader) spatial.Vec3 { return component.Gravity.Of(r, w.Entity) }

// Model finds a model by its name, which may be scoped: "rover::arm".
func (w World) Model(r ecs.Reader, name string) (Model, error) {
	e, err := find(r, w.Entity, component.Model, name)
	return Model{e}, err
}

// Models returns the models that lie directly in the world.
func (w World) Models(r ecs.Reader) iter.Seq[Model] {
	return children[Model](r, w.Entity, component.Model)
}

// Model is a handle on a model.
type Model struct{ Entity ecs.Entity }

// Model returns the model that the system is attached to, or an error that tells
// the user to attach it to one.
func (s *Setup) Model() (Model, error) {
	if !component.Model.Has(s.Entities, s.Entity) {
		return Model{}, problem.Place{}.Errorf("this system acts on a model").Advise("move the <plugin> into a <model>")
	}
	return Model{s.Entity}, nil
}

// Name returns the model's own name.
func (m Model) Name(r ecs.Reader) string { return component.Name.Of(r, m.Entity) }

// Link finds a link by its name, which may be scoped. The error suggests a name that there is.
func (m Model) Link(r ecs.Reader, name string) (Link, error) {
	e, err := find(r, m.Entity, component.Link, name)
	return Link{e}, err
}

// Joint finds a joint as [Model.Link] finds a link. The handle is on its first axis.
func (m Model) Joint(r ecs.Reader, name string) (Joint, error) {
	e, err := find(r, m.Entity, component.Joint, name)
	return Joint{Entity: e}, err
}

// Links returns the model's own links.
func (m Model) Links(r ecs.Reader) iter.Seq[Link] { return children[Link](r, m.Entity, component.Link) }

// Joints returns the model's own joints.
func (m Model) Joints(r ecs.Reader) iter.Seq[Joint] {
	return func(yield func(Joint) bool) {
		for child := range r.View().Children(m.Entity) {
			if component.Joint.Has(r, child) && !yield(Joint{Entity: child}) {
				return
			}
		}
	}
}

// CanonicalLink returns the link that the model's frame follows. Its Entity is
// [ecs.None] if the model has no link.
func (m Model) CanonicalLink(r ecs.Reader) Link {
	view := r.View()
	if link := component.CanonicalLink.Of(view, m.Entity); view.Exists(link) {
		return Link{link}
	}
	for child := range view.Children(m.Entity) {
		if component.Link.Has(view, child) {
			return Link{child}
		}
	}
	for child := range view.Children(m.Entity) {
		if link := (Model{child}).CanonicalLink(view); link.Entity != ecs.None {
			return link
		}
	}
	return Link{}
}

// Pose returns the model's pose in the world.
func (m Model) Pose(r ecs.Reader) spatial.Pose { return component.WorldPose(r, m.Entity) }

// SetPose puts the model at a pose in the world.
func (m Model) SetPose(s *ecs.Store, pose spatial.Pose) { component.SetWorldPose(s, m.Entity, pose) }

// Velocity returns that of the model's origin, in the world's axes.
func (m Model) Velocity(r ecs.Reader) spatial.Twist {
	link := m.CanonicalLink(r)
	return moved(link.Velocity(r), m.Pose(r).Position.Sub(link.Pose(r).Position))
}

// SetVelocity moves the model as a whole, with a velocity of its origin in the world's axes.
func (m Model) SetVelocity(s *ecs.Store, velocity spatial.Twist) {
	link := m.CanonicalLink(s)
	link.SetVelocity(s, moved(velocity, link.Pose(s).Position.Sub(m.Pose(s).Position)))
}

// moved returns the velocity of the point of a rigid body that lies arm further on.
func moved(velocity spatial.Twist, arm spatial.Vec3) spatial.Twist {
	velocity.Linear = velocity.Linear.Add(velocity.Angular.Cross(arm))
	return velocity
}

func children[Handle ~struct{ Entity ecs.Entity }](r ecs.Reader, parent ecs.Entity, kind ecs.Component[component.Tag]) iter.Seq[Handle] {
	return func(yield func(Handle) bool) {
		for child := range r.View().Children(parent) {
			if kind.Has(r, child) && !yield(Handle{child}) {
				return
			}
		}
	}
}

// find looks a name up below scope. If it is not there, the error says what is.
func find[T any](r ecs.Reader, scope ecs.Entity, kind ecs.Component[T], name string) (ecs.Entity, error) {
	if e := component.Find(r, scope, kind, name); e != ecs.None {
		return e, nil
	}
	owner, noun := "model", strings.ToLower(kind.Name())
	if component.World.Has(r, scope) {
		owner = "world"
	}
	return ecs.None, problem.Place{}.Errorf("the %s has no %s %q", owner, noun, name).
		About(component.ScopedName(r, scope)).Advise("%s", suggest(name, noun, namesBelow(r, scope, kind)))
}

// namesBelow lists the entities of a kind below scope, scoped from it.
func namesBelow[T any](r ecs.Reader, scope ecs.Entity, kind ecs.Component[T]) []string {
	var names []string
	for child := range r.View().Children(scope) {
		name := component.Name.Of(r, child)
		if kind.Has(r, child) {
			names = append(names, name)
		}
		for _, nested := range namesBelow(r, child, kind) {
			names = append(names, name+"::"+nested)
		}
	}
	return names
}

func suggest(name, noun string, known []string) string {
	const mostListed = 8
	if nearest, ok := xmlfile.Nearest(name, known); ok {
		return `did you mean "` + nearest + `"?`
	}
	switch {
	case len(known) == 0:
		return fmt.Sprintf("it has no %ss at all", noun)
	case len(known) > mostListed:
		known = append(known[:mostListed], "and more")
	}
	return fmt.Sprintf("its %ss are %s", noun, strings.Join(known, ", "))
}
