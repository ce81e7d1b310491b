package ecs

import "iter"

// Delta is a copy of what changed in a store. It never changes, so any goroutine
// may read it.
type Delta struct {
	// Whole means that the delta holds everything: its reader starts afresh, and
	// ids that it knew may now mean other things. A first look and a reset give one.
	Whole bool
	// Created and Removed are in the order of ids, so parents come first. Removed
	// includes descendants. An entity that came and went is in neither.
	Created, Removed []Entity

	parents []Entity // of Created
	last    Entity
	columns []columnChanges
}

type columnChanges interface {
	applyTo(*Store)
}

type typedChanges[T any] struct {
	component  Component[T]
	set, unset []Entity
	values     []T // of set
}

func (c *typedChanges[T]) add(e Entity, value *T) {
	c.set = append(c.set, e)
	c.values = append(c.values, *value)
}

func (c *typedChanges[T]) applyTo(s *Store) {
	for i, e := range c.set {
		c.component.Set(s, e, c.values[i])
	}
	for _, e := range c.unset {
		c.component.Unset(s, e)
	}
}

// Changed visits the entities for which this component was set or unset in a
// delta, new entities included, and says whether each now has it.
func (c Component[T]) Changed(d *Delta) iter.Seq2[Entity, bool] {
	return func(yield func(Entity, bool) bool) {
		for _, column := range d.columns {
			changes, ok := column.(*typedChanges[T])
			if !ok || changes.component.id != c.id {
				continue
			}
			for _, e := range changes.set {
				if !yield(e, true) {
					return
				}
			}
			for _, e := range changes.unset {
				if !yield(e, false) {
					return
				}
			}
		}
	}
}

// Apply brings a replica up to date. The deltas of one tracker must be applied in
// order, to a store in which nothing else creates entities.
func (s *Store) Apply(d *Delta) {
	if d.Whole {
		s.clear()
	}
	for _, e := range d.Removed {
		s.Remove(e)
	}
	for i, e := range d.Created {
		s.insert(e, d.parents[i])
	}
	s.last = max(s.last, d.last)
	for _, column := range d.columns {
		column.applyTo(s)
	}
}

func (s *Store) clear() {
	s.last, s.nodes = None, table[node]{}
	for _, column := range s.columns {
		if column != nil {
			column.clear()
		}
	}
	for _, tracker := range s.trackers {
		tracker.whole = true
	}
}
