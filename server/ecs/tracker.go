package ecs

import "slices"

// Tracker gathers what has changed in a store since its reader last looked.
// Repeated changes merge, so a slow reader costs no more than a quick one.
type Tracker struct {
	store   *Store
	kinds   []Kind // empty means every kind
	watches []*watch
	seen    Entity // the newest entity at the last look; any newer one is a creation
	removed []Entity
	whole   bool // the next delta is the whole store, so nothing needs marking
	changed bool
	muted   bool
}

type watch struct {
	tracker *Tracker
	column  untypedColumn
	changed entitySet
}

// Track starts following the given components, or all if none is given. Entities
// that come and go are always followed. The first delta holds the whole store.
func (v View) Track(kinds ...Kind) *Tracker {
	t := &Tracker{store: v.store, kinds: slices.Clone(kinds), whole: true}
	for _, column := range v.store.columns {
		if column != nil {
			t.watch(column)
		}
	}
	v.store.trackers = append(v.store.trackers, t)
	return t
}

// Snapshot returns a delta that makes any store a copy of this one.
func (v View) Snapshot() *Delta {
	t := v.Track()
	defer t.Close()
	return t.Take()
}

func (t *Tracker) watch(column untypedColumn) {
	wanted := func(kind Kind) bool { return kind.componentID() == column.componentID() }
	if len(t.kinds) > 0 && !slices.ContainsFunc(t.kinds, wanted) {
		return
	}
	w := &watch{tracker: t, column: column}
	t.watches = append(t.watches, w)
	list := column.watchers()
	list.watches = append(list.watches, w)
}

func (t *Tracker) noteRemoval(e Entity) {
	if !t.whole && e <= t.seen {
		t.removed = append(t.removed, e)
		t.changed = true
	}
}

// Changed reports, at almost no cost, whether there is anything to take.
func (t *Tracker) Changed() bool { return t.whole || t.changed || t.store.last != t.seen }

// Mute makes the tracker overlook component changes until it is called with
// false. A system mutes its tracker around its own writes.
func (t *Tracker) Mute(muted bool) { t.muted = muted }

// Skip forgets the changes so far, without copying them.
func (t *Tracker) Skip() {
	for _, w := range t.watches {
		w.changed.clear()
	}
	t.seen, t.removed, t.whole, t.changed = t.store.last, nil, false, false
}

// Take returns a copy of what has changed since the last Take or Skip.
func (t *Tracker) Take() *Delta {
	defer t.Skip()
	delta := &Delta{Whole: t.whole, last: t.store.last}
	if t.whole {
		t.seen, t.removed = None, nil
	}
	slices.Sort(t.removed)
	delta.Removed = t.removed
	for e, n := t.store.nodes.after(t.seen); e != None; e, n = t.store.nodes.after(e) {
		delta.Created = append(delta.Created, e)
		delta.parents = append(delta.parents, n.parent)
	}
	for _, w := range t.watches {
		if t.whole {
			delta.columns = append(delta.columns, w.column.copyAll())
		} else if changed := w.changed.drain(); len(changed) > 0 {
			delta.columns = append(delta.columns, w.column.copyOf(changed, t.store))
		}
	}
	return delta
}

// Close stops the tracking.
func (t *Tracker) Close() {
	for _, w := range t.watches {
		list := w.column.watchers()
		list.watches = slices.DeleteFunc(list.watches, func(other *watch) bool { return other == w })
	}
	t.watches = nil
	t.store.trackers = slices.DeleteFunc(t.store.trackers, func(other *Tracker) bool { return other == t })
}
