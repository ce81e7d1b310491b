// Package worlditems offers a world's time, poses, velocities and joint states to
// introspection. Nothing is kept for an entity: an item's name is worked out when
// it is listed, and taken apart when it is watched.
package worlditems

import (
	"strings"

	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/msgs/classic"
	"github.com/pergola-sim/pergola/server/system"
)

// An item is named scheme, then a path such as /world/W/model/M/link/L, then query and a property.
const scheme, query = "data:/", "?p="

// maxWatched bounds what is kept for names that clients have asked for and may have given up.
const maxWatched = 1 << 20

// Source is an introspect.Source. It belongs to the step loop.
type Source struct {
	view ecs.View
	// now is the step last taken.
	now *system.Step

	revision uint64
	// newest and count tell, at no cost to a step, that entities have come or gone.
	newest ecs.Entity
	count  int
	// watched holds the items that have been read.
	watched map[string]*watch
}

// watch is an item's name, taken apart. Its entity is ecs.None if there is no such item.
type watch struct {
	revision uint64
	entity   ecs.Entity
	property property
	history  history
}

// New returns the items of the world in a view. Now must follow the steps.
func New(view ecs.View, now *system.Step) *Source {
	return &Source{view: view, now: now, watched: map[string]*watch{}}
}

// Reset forgets the past, in which ids may have meant other entities.
func (s *Source) Reset() {
	s.revision++
	clear(s.watched)
}

// Revision changes when entities come or go.
func (s *Source) Revision() uint64 {
	if newest, count := s.view.Newest(), s.view.Len(); newest != s.newest || count != s.count {
		s.newest, s.count = newest, count
		s.revision++
	}
	return s.revision
}

// Items returns every item's name.
func (s *Source) Items() []string { return s.appendItems(nil, scheme, component.WorldEntity(s.view)) }

func (s *Source) appendItems(names []string, path string, e ecs.Entity) []string {
	segment := s.segment(e)
	if segment == "" {
		return names
	}
	path += segment
	for _, p := range propertiesOf(s.view, e) {
		names = append(names, path+query+p.name)
	}
	for child := range s.view.Children(e) {
		names = s.appendItems(names, path, child)
	}
	return names
}

// segment returns an entity's part of a path, or "" if it is of a kind that has no items.
func (s *Source) segment(e ecs.Entity) string {
	var kind string
	switch {
	case component.World.Has(s.view, e):
		kind = "/world/"
	case component.Model.Has(s.view, e):
		kind = "/model/"
	case component.Link.Has(s.view, e):
		kind = "/link/"
	case component.Joint.Has(s.view, e):
		kind = "/joint/"
	default:
		return ""
	}
	return kind + component.Name.Of(s.view, e)
}

// Read returns an item's value at this step, or nil.
func (s *Source) Read(item string) *classic.Any {
	w, revision := s.watched[item], s.Revision()
	// An entity keeps its name, so only a name that leads nowhere is sought again.
	if w == nil || w.revision != revision && !s.view.Exists(w.entity) {
		if len(s.watched) >= maxWatched {
			clear(s.watched)
		}
		w = &watch{revision: revision}
		if path, ok := strings.CutPrefix(item, scheme); ok {
			w.entity, w.property = s.find(path, component.WorldEntity(s.view))
		}
		s.watched[item] = w
	}
	if w.entity == ecs.None {
		return nil
	}
	return w.property.read(reading{view: s.view, entity: w.entity, now: *s.now, history: &w.history})
}

// find follows a path that starts with e's segment. It cannot simply be split, as names may hold slashes.
func (s *Source) find(path string, e ecs.Entity) (ecs.Entity, property) {
	segment := s.segment(e)
	rest, ok := strings.CutPrefix(path, segment)
	if segment == "" || !ok {
		return ecs.None, property{}
	}
	for _, p := range propertiesOf(s.view, e) {
		if rest == query+p.name {
			return e, p
		}
	}
	for child := range s.view.Children(e) {
		if found, p := s.find(rest, child); found != ecs.None {
			return found, p
		}
	}
	return ecs.None, property{}
}
