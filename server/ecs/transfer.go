package ecs

// SetFrom gives e the values that the entity of the same id has in another store.
// Components that only e has are left alone.
func (s *Store) SetFrom(source View, e Entity) {
	for _, column := range source.store.columns {
		if column != nil {
			column.copyValue(s, e, e)
		}
	}
}
