package server

import (
	"fmt"

	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/internal/actors"
)

// origins remembers how each model began, whether in the file or when it was spawned.
type origins struct {
	// store is nil until it is first needed. Its entities have the ids that they have in the world.
	store *ecs.Store
	// newest is the last entity that has been looked at.
	newest ecs.Entity
}

func (s *Server) originStore() *ecs.Store {
	if s.origins.store == nil {
		s.origins.store = &ecs.Store{}
		s.origins.store.Apply(s.pristine)
	}
	return s.origins.store
}

// noteSpawned copies the models, actors and lights that have come into the world, before they move.
func (s *Server) noteSpawned() {
	view, first := s.View(), s.origins.newest+1
	if view.Newest() < first || s.playback != nil {
		return
	}
	s.origins.newest = view.Newest()
	origin, twins := s.spawnedThatRemain(), map[ecs.Entity]ecs.Entity{s.worldEntity: s.worldEntity}
	for e := first; e <= view.Newest(); e++ {
		// What is added to a model later, as by a system, is no part of how it began.
		top := component.TopLevel(view, e)
		if view.Exists(e) && top >= first && !component.Joint.Has(view, top) && origin.Restore(e, view.Parent(e)) {
			origin.SetFrom(view, e)
			if twin := s.twinIn(origin, twins[view.Parent(e)], e); twin != ecs.None {
				twins[e] = twin
				copyState(origin, e, origin.View(), twin)
			}
		}
	}
}

// spawnedThatRemain returns the origins, less those of spawned models that have been removed.
func (s *Server) spawnedThatRemain() *ecs.Store {
	origin := s.originStore()
	for e := range origin.Children(s.worldEntity) {
		if !s.isFromFile(e) && !s.entities.Exists(e) {
			origin.Remove(e)
		}
	}
	return origin
}

// withOwnNames gives the spawned models their present names, with a number if one that comes back has the same.
// It leaves out those that were only restored, since the file's own come back.
func (s *Server) withOwnNames(origin *ecs.Store) *ecs.Store {
	taken := map[string]bool{}
	for e := range origin.Children(s.worldEntity) {
		name := component.Name.Of(origin, e)
		if !s.isFromFile(e) {
			if s.twinIn(origin, s.worldEntity, e) != ecs.None {
				origin.Remove(e)
				continue
			}
			wanted := component.Name.Of(&s.entities, e)
			name = wanted
			for i := 0; taken[name]; i++ {
				name = fmt.Sprintf("%s_%d", wanted, i)
			}
			component.Name.Set(origin, e, name)
		}
		taken[name] = true
	}
	return origin
}

// twinIn returns the file's entity below parent of which e is a restored copy, or [ecs.None].
// What was deleted and brought back has a new id, but the same name and element.
func (s *Server) twinIn(origin *ecs.Store, parent, e ecs.Entity) ecs.Entity {
	name, element := component.Name.Of(origin, e), component.Element.Of(origin, e)
	for twin := range origin.Children(parent) {
		if !s.isFromFile(twin) {
			break // The file's come first.
		}
		if component.Element.Of(origin, twin) == element && component.Name.Of(origin, twin) == name {
			return twin
		}
	}
	return ecs.None
}

// copyState gives e what runs and edits may change of another entity, and takes away what that one lacks.
func copyState(store *ecs.Store, e ecs.Entity, source ecs.View, from ecs.Entity) {
	for _, copyOne := range []func(*ecs.Store, ecs.Entity, ecs.View, ecs.Entity){
		copier(component.Pose), copier(component.Velocity), copier(component.JointState), copier(component.Static),
		copier(component.Inertial), copier(component.Geometry), copier(component.Material), copier(component.Visual),
		copier(component.Light), copier(component.Edited), copier(component.Posed),
		copier(component.ScriptStart), copier(actors.Placed),
	} {
		copyOne(store, e, source, from)
	}
}

func copier[T any](kind ecs.Component[T]) func(*ecs.Store, ecs.Entity, ecs.View, ecs.Entity) {
	return func(store *ecs.Store, e ecs.Entity, source ecs.View, from ecs.Entity) {
		if value, ok := kind.Get(source, from); ok {
			kind.Set(store, e, value)
		} else {
			kind.Unset(store, e)
		}
	}
}
