package ecs

// Record is a copy of all the components of one entity, which outlives the entity.
type Record struct{ values []recordedValue }

type recordedValue interface {
	isEmpty() bool
	giveTo(*Store, Entity)
}

func (c *typedChanges[T]) isEmpty() bool { return len(c.values) == 0 }

func (c *typedChanges[T]) giveTo(s *Store, e Entity) {
	for _, value := range c.values {
		c.component.Set(s, e, value)
	}
}

// Record copies e's components, but not its children.
func (v View) Record(e Entity) Record {
	var record Record
	for _, column := range v.store.columns {
		if column == nil {
			continue
		}
		if value, ok := column.copyOf([]Entity{e}, v.store).(recordedValue); ok && !value.isEmpty() {
			record.values = append(record.values, value)
		}
	}
	return record
}

// Create makes a new entity under parent with the recorded components.
func (r Record) Create(s *Store, parent Entity) Entity {
	e := s.Create(parent)
	for _, value := range r.values {
		value.giveTo(s, e)
	}
	return e
}
