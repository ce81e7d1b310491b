package ecs

import (
	"iter"
	"sync/atomic"
)

// Component is a kind of data that entities may have. Declare each kind once, in
// a package variable:
//
//	var Charge = ecs.NewComponent[float64]("battery.Charge")
//
// Values are copied in and out, and into deltas that other goroutines read, so
// whatever a value points to must never change.
type Component[T any] struct {
	id   int
	name string
}

// Kind is a [Component] of any type.
type Kind interface {
	// Name returns the name that the component was declared with.
	Name() string
	componentID() int
}

var declaredComponents atomic.Int32

// NewComponent declares a kind of component.
func NewComponent[T any](name string) Component[T] {
	return Component[T]{int(declaredComponents.Add(1)), name}
}

// Name implements [Kind].
func (c Component[T]) Name() string { return c.name }

func (c Component[T]) componentID() int { return c.id }

// Get returns e's value, and whether it has one.
func (c Component[T]) Get(r Reader, e Entity) (value T, ok bool) {
	if column := c.existing(r.View().store); column != nil {
		if found := column.find(e); found != nil {
			return *found, true
		}
	}
	return value, false
}

// Of returns e's value, or the zero value if it has none.
func (c Component[T]) Of(r Reader, e Entity) T {
	value, _ := c.Get(r, e)
	return value
}

// Has reports whether e has this component.
func (c Component[T]) Has(r Reader, e Entity) bool {
	column := c.existing(r.View().store)
	return column != nil && column.find(e) != nil
}

// All visits every entity that has this component. The loop may change the store.
func (c Component[T]) All(r Reader) iter.Seq2[Entity, T] {
	return func(yield func(Entity, T) bool) {
		column := c.existing(r.View().store)
		if column == nil {
			return
		}
		for e, value := column.after(None); e != None && yield(e, *value); {
			e, value = column.after(e)
		}
	}
}

// Set gives e a value and marks the change. It does nothing if e has been removed.
func (c Component[T]) Set(s *Store, e Entity, value T) {
	if place := c.Edit(s, e); place != nil {
		*place = value
	}
}

// Edit is like Set, but returns the place of e's value, to be changed at once: the next
// use of the store may move it. A new value is zero. It returns nil if e has been removed.
func (c Component[T]) Edit(s *Store, e Entity) *T {
	column := c.existing(s)
	if column == nil {
		column = c.install(s)
	}
	found := column.find(e)
	if found == nil {
		if !s.Exists(e) {
			return nil
		}
		found = column.insert(e)
	}
	column.mark(e)
	return found
}

// UnsetAll takes the component from every entity.
func (c Component[T]) UnsetAll(s *Store) {
	column := c.existing(s)
	if column == nil || column.count == 0 {
		return
	}
	if len(column.watches) > 0 {
		for e, _ := column.after(None); e != None; e, _ = column.after(e) {
			column.mark(e)
		}
	}
	column.deleteAll()
}

// Unset takes the component from e.
func (c Component[T]) Unset(s *Store, e Entity) {
	if column := c.existing(s); column != nil && column.delete(e) {
		column.mark(e)
	}
}

func (c Component[T]) existing(s *Store) *column[T] {
	if c.id >= len(s.columns) {
		return nil
	}
	found, _ := s.columns[c.id].(*column[T])
	return found
}

func (c Component[T]) install(s *Store) *column[T] {
	if c.id == 0 {
		panic("ecs: a Component must be made by NewComponent")
	}
	for c.id >= len(s.columns) {
		s.columns = append(s.columns, nil)
	}
	added := &column[T]{component: c}
	s.columns[c.id] = added
	for _, tracker := range s.trackers {
		tracker.watch(added)
	}
	return added
}
