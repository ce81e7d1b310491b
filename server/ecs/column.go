package ecs

// column holds one component's values, and marks changes for the trackers that watch it.
type column[T any] struct {
	table[T]
	watchList
	component Component[T]
}

// untypedColumn is what the store and its trackers need of a column of any type.
type untypedColumn interface {
	componentID() int
	watchers() *watchList
	// drop forgets a removed entity without marking a change.
	drop(Entity)
	clear()
	copyValue(s *Store, from, to Entity)
	copyAll() columnChanges
	copyOf(changed []Entity, s *Store) columnChanges
}

type watchList struct{ watches []*watch }

func (w *watchList) watchers() *watchList { return w }

func (w *watchList) mark(e Entity) {
	for _, watch := range w.watches {
		if tracker := watch.tracker; !tracker.muted && !tracker.whole {
			watch.changed.add(e)
			tracker.changed = true
		}
	}
}

func (c *column[T]) componentID() int { return c.component.id }

func (c *column[T]) drop(e Entity) {
	c.delete(e)
	c.release(e)
}

func (c *column[T]) clear() { c.table = table[T]{} }

func (c *column[T]) copyValue(s *Store, from, to Entity) {
	if value := c.find(from); value != nil {
		c.component.Set(s, to, *value)
	}
}

func (c *column[T]) copyAll() columnChanges {
	changes := c.newChanges(c.count)
	for e, value := c.after(None); e != None; e, value = c.after(e) {
		changes.add(e, value)
	}
	return changes
}

func (c *column[T]) copyOf(changed []Entity, s *Store) columnChanges {
	changes := c.newChanges(len(changed))
	for _, e := range changed {
		if value := c.find(e); value != nil {
			changes.add(e, value)
		} else if s.Exists(e) {
			changes.unset = append(changes.unset, e)
		}
	}
	return changes
}

func (c *column[T]) newChanges(room int) *typedChanges[T] {
	return &typedChanges[T]{component: c.component, set: make([]Entity, 0, room), values: make([]T, 0, room)}
}
