package roster

import (
	"cmp"
	"slices"

	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/internal/panics"
	"github.com/pergola-sim/pergola/server/system"
)

// schedule lists the calls of one step, in order.
type schedule []call

// call holds all that a step needs, since reading thousands of members would empty the processor's cache.
type call struct {
	member *Member
	entity ecs.Entity
	phase  string
	run    func(system.Step, *ecs.Store)
}

func newSchedule(members []*Member) schedule {
	byPriority := slices.Clone(members)
	slices.SortStableFunc(byPriority, func(a, b *Member) int { return cmp.Compare(a.priority, b.priority) })
	var calls schedule
	for _, m := range byPriority {
		if s, ok := m.system.(system.PreUpdater); ok {
			calls = append(calls, call{m, m.Entity, "PreUpdate", s.PreUpdate})
		}
	}
	for _, m := range byPriority {
		if s, ok := m.system.(system.Updater); ok {
			calls = append(calls, call{m, m.Entity, "Update", s.Update})
		}
	}
	for _, m := range members {
		if s, ok := m.system.(system.PostUpdater); ok {
			readOnly := func(step system.Step, store *ecs.Store) { s.PostUpdate(step, store.View()) }
			calls = append(calls, call{m, m.Entity, "PostUpdate", readOnly})
		}
	}
	return calls
}

// Step calls every PreUpdate, then every Update, then every PostUpdate.
func (r *Roster) Step(step system.Step) {
	if r.stale {
		r.schedule, r.stale = newSchedule(r.members), false
		r.attachTimers()
	}
	r.rounds.Add(1)
	for next := 0; next < len(r.schedule); {
		next = r.callFrom(next, step)
	}
	r.calling.Store(nil)
}

// callFrom runs the schedule from an index until its end or a panic, and returns
// where to go on. One deferred call serves the whole step, not each system.
func (r *Roster) callFrom(index int, step system.Step) (next int) {
	defer func() {
		if value := recover(); value != nil {
			failed := r.schedule[index]
			r.switchOff(failed.member, failed.phase, panics.Error(value))
			next = index + 1
		}
	}()
	store := r.shared.Entities
	for ; index < len(r.schedule); index++ {
		// Earlier in this very step the entity may have been removed, or the member stopped, which makes the schedule stale.
		if c := &r.schedule[index]; (!r.stale || c.member.running) && store.Exists(c.entity) {
			r.calling.Store(c.member)
			c.run(step, store)
		}
	}
	return index
}
