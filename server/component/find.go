package component

import (
	"slices"
	"strings"

	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/problem"
)

const scopeSeparator = "::"

// WorldEntity returns the world, or [ecs.None] if there is none yet.
func WorldEntity(r ecs.Reader) ecs.Entity {
	for world := range World.All(r) {
		return world
	}
	return ecs.None
}

// Find returns the entity of a kind, such as [Link], with a name below scope, or
// [ecs.None]. The name may be scoped, as in "arm::base".
func Find[T any](r ecs.Reader, scope ecs.Entity, kind ecs.Component[T], name string) ecs.Entity {
	for child := range r.View().Children(scope) {
		// Old files put "::" in plain names, so the name cannot simply be split.
		rest, ok := strings.CutPrefix(name, Name.Of(r, child))
		if !ok {
			continue
		}
		if rest == "" && kind.Has(r, child) {
			return child
		}
		if rest, ok = strings.CutPrefix(rest, scopeSeparator); ok {
			if found := Find(r, child, kind, rest); found != ecs.None {
				return found
			}
		}
	}
	return ecs.None
}

// FindAnywhere returns the entity of a kind with a name that is scoped from the
// world, with or without the world's own name, or else the first with that plain
// name. It returns [ecs.None] if there is neither.
func FindAnywhere[T any](r ecs.Reader, kind ecs.Component[T], name string) ecs.Entity {
	world := WorldEntity(r)
	for _, scoped := range []string{name, strings.TrimPrefix(name, Name.Of(r, world)+scopeSeparator)} {
		if found := Find(r, world, kind, scoped); found != ecs.None {
			return found
		}
	}
	for e := range kind.All(r) {
		if Name.Of(r, e) == name {
			return e
		}
	}
	return ecs.None
}

// Path returns the entities from just below the world down to e.
func Path(r ecs.Reader, e ecs.Entity) []ecs.Entity {
	var path []ecs.Entity
	for ; e != ecs.None && !World.Has(r, e); e = r.View().Parent(e) {
		path = append(path, e)
	}
	slices.Reverse(path)
	return path
}

// ScopedName returns e's name as seen from the world, such as "rover::base::camera".
// The world's is empty.
func ScopedName(r ecs.Reader, e ecs.Entity) string {
	var names []string
	for _, step := range Path(r, e) {
		names = append(names, Name.Of(r, step))
	}
	return strings.Join(names, scopeSeparator)
}

// TopLevel returns the entity directly below the world that holds e, or is e.
func TopLevel(r ecs.Reader, e ecs.Entity) ecs.Entity {
	view := r.View()
	for parent := view.Parent(e); parent != ecs.None && !World.Has(r, parent); parent = view.Parent(e) {
		e = parent
	}
	return e
}

// Locate fills in a problem's entity, and its file and line, from e.
func Locate(r ecs.Reader, e ecs.Entity, p problem.Problem) problem.Problem {
	if p.Place == (problem.Place{}) {
		p.Place = Element.Of(r, e).Place()
	}
	if p.Entity == "" {
		p.Entity = ScopedName(r, e)
	}
	return p
}
