// Package ecs stores entities and their components, and tracks what changes.
//
// Entities form a tree and keep their ids for life. Everything is visited in the
// order of ids, so results never depend on the history of a store. A store
// belongs to one goroutine; others keep replicas that they feed with a [Delta].
package ecs

import (
	"iter"
	"slices"
)

// Entity is the id of a thing in the world. Ids count up from 1. Only a reset gives them out again.
type Entity uint64

// None is no entity: the parent of a root.
const None Entity = 0

// Reader is a [*Store] or a [View].
type Reader interface {
	// View returns read-only access to the store.
	View() View
}

// Store holds entities and components. The zero value is empty and ready to use.
type Store struct {
	last     Entity
	nodes    table[node]
	columns  []untypedColumn // by component id; nil until a component is first set
	trackers []*Tracker
}

type node struct {
	parent   Entity
	children []Entity // never changed in place except by appending, so safe to range over
}

// View implements [Reader].
func (s *Store) View() View { return View{s} }

// Create makes an entity under parent, which is [None] for a root. It panics if
// the parent does not exist.
func (s *Store) Create(parent Entity) Entity {
	s.insert(s.last+1, parent)
	return s.last
}

// Copy makes an entity under parent with the components of the original, but not its children.
func (s *Store) Copy(original, parent Entity) Entity {
	e := s.Create(parent)
	for _, column := range s.columns {
		if column != nil {
			column.copyValue(s, original, e)
		}
	}
	return e
}

// Restore makes an entity with the id that it has elsewhere, for a replica that
// is fed from the wire. It refuses an id that is not above all given out so far,
// and a parent that does not exist.
func (s *Store) Restore(e, parent Entity) bool {
	if e <= s.last || parent != None && !s.Exists(parent) {
		return false
	}
	s.insert(e, parent)
	return true
}

func (s *Store) insert(e, parent Entity) {
	if parent != None {
		above := s.nodes.find(parent)
		if above == nil {
			panic("ecs: the parent of a new entity does not exist; check Exists first")
		}
		above.children = append(above.children, e)
	}
	s.nodes.insert(e).parent = parent
	s.last = max(s.last, e)
}

// Remove deletes an entity and all below it. Removing it again does nothing.
func (s *Store) Remove(e Entity) {
	removed := s.nodes.find(e)
	if removed == nil {
		return
	}
	if above := s.nodes.find(removed.parent); above != nil {
		at, _ := slices.BinarySearch(above.children, e)
		above.children = slices.Concat(above.children[:at], above.children[at+1:])
	}
	s.removeTree(e)
}

func (s *Store) removeTree(e Entity) {
	for _, child := range s.nodes.find(e).children {
		s.removeTree(child)
	}
	for _, column := range s.columns {
		if column != nil {
			column.drop(e)
		}
	}
	s.nodes.delete(e)
	s.nodes.release(e)
	for _, tracker := range s.trackers {
		tracker.noteRemoval(e)
	}
}

// Exists reports whether e is in the store.
func (s *Store) Exists(e Entity) bool { return s.View().Exists(e) }

// Parent returns the entity above e, or [None].
func (s *Store) Parent(e Entity) Entity { return s.View().Parent(e) }

// Children visits the entities directly below e.
func (s *Store) Children(e Entity) iter.Seq[Entity] { return s.View().Children(e) }

// View is read-only access to a store.
type View struct{ store *Store }

// View implements [Reader].
func (v View) View() View { return v }

// Exists reports whether e is in the store.
func (v View) Exists(e Entity) bool { return v.store.nodes.find(e) != nil }

// Len returns the number of entities.
func (v View) Len() int { return v.store.nodes.count }

// Parent returns the entity above e, or [None].
func (v View) Parent(e Entity) Entity {
	if n := v.store.nodes.find(e); n != nil {
		return n.parent
	}
	return None
}

// Children visits the entities that are directly below e when it is called.
func (v View) Children(e Entity) iter.Seq[Entity] {
	var children []Entity
	if n := v.store.nodes.find(e); n != nil {
		children = n.children
	}
	return slices.Values(children)
}

// Newest returns the last id given out, whether or not that entity still exists.
func (v View) Newest() Entity { return v.store.last }
