package roster

import (
	"slices"

	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/system"
)

// Reset returns the entities to pristine, their state before any system was
// configured, and takes the systems through their start again in load order. For
// a system with Reset, that is a replay of what its Configure did to the entities,
// so the outcome is that of a fresh start either way. The members must all be
// attached to entities that pristine holds.
func (r *Roster) Reset(now system.Step, pristine *ecs.Delta) {
	for _, m := range r.members {
		if _, ok := m.system.(system.Resetter); !ok {
			m.release(r.shared.Report)
		}
	}
	r.inbox.Drain() // what systems sent as they closed is meant for the old world
	store := r.shared.Entities
	store.Apply(pristine)
	changes := r.trackFromNow()
	defer changes.Close()
	for _, m := range r.members {
		if resetter, ok := m.system.(system.Resetter); ok && m.canReplay(store) {
			r.replay(m, resetter, now, changes)
		} else if m.Definition.New != nil {
			m.release(r.shared.Report)
			r.start(m, now, changes)
		}
	}
	r.stale = true
}

// Restart takes some systems through their start again, in a world that goes on. Restore is
// called in between, to put their entities back as they were before those were configured.
func (r *Roster) Restart(now system.Step, match func(*Member) bool, restore func()) {
	members := slices.DeleteFunc(slices.Clone(r.members), func(m *Member) bool { return !match(m) })
	for _, m := range members {
		// Entities that Configure made cannot be made again with their old ids.
		if _, ok := m.system.(system.Resetter); !ok || m.configured != nil && len(m.configured.Created) > 0 {
			m.release(r.shared.Report)
		}
	}
	r.inbox.Drain()
	restore()
	changes := r.trackFromNow()
	defer changes.Close()
	for _, m := range members {
		switch resetter, ok := m.system.(system.Resetter); {
		case !r.shared.Entities.Exists(m.Entity):
		case ok:
			r.replay(m, resetter, now, changes)
		case m.Definition.New != nil:
			r.start(m, now, changes)
			m.startedLate = true
		}
	}
	r.stale = true
}

// replay repeats what a system's Configure did to the entities, and calls its Reset.
func (r *Roster) replay(m *Member, resetter system.Resetter, now system.Step, changes *ecs.Tracker) {
	if m.configured != nil {
		r.shared.Entities.Apply(m.configured)
	}
	if err := m.attempt(r.shared.Report, "Reset", func() { resetter.Reset(now, r.shared.Entities) }); err != nil {
		r.switchOff(m, "Reset", err)
	}
	changes.Skip()
}

// canReplay reports whether what Configure did would be the same in this store.
func (m *Member) canReplay(store *ecs.Store) bool {
	return m.configured == nil || !m.startedLate && m.newestBefore == store.View().Newest()
}
