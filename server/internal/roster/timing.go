package roster

import (
	"time"

	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/internal/panics"
	"github.com/pergola-sim/pergola/server/physics"
	"github.com/pergola-sim/pergola/server/system"
)

// Timing is the time that a member's steps have taken while the roster was timed.
type Timing struct {
	Total  time.Duration
	Stages []Stage // in the order of their first report
}

// Stage is a part of a system's time that the system itself tells apart.
type Stage struct {
	Name  string
	Total time.Duration
}

func (t *Timing) addStage(name string, took time.Duration) {
	for i := range t.Stages {
		if t.Stages[i].Name == name {
			t.Stages[i].Total += took
			return
		}
	}
	t.Stages = append(t.Stages, Stage{name, took})
}

// SetTimed starts or stops adding to the members' Timing, from the next step.
func (r *Roster) SetTimed(timed bool) {
	if timed != r.timed {
		r.timed, r.stale = timed, true
	}
}

// attachTimers wraps the calls of a new schedule, so that an untimed one pays nothing.
func (r *Roster) attachTimers() {
	for _, m := range r.members {
		profiler, ok := m.system.(physics.Profiler)
		if !ok {
			continue
		}
		var record func(string, time.Duration)
		if r.timed {
			record = m.Timing.addStage
		}
		if err := panics.Attempt(func() { profiler.Profile(record) }); err != nil {
			r.switchOff(m, "Profile", err)
		}
	}
	if !r.timed {
		return
	}
	// Since reads one clock where Now reads two.
	epoch := time.Now()
	for i, c := range r.schedule {
		r.schedule[i].run = func(step system.Step, store *ecs.Store) {
			began := time.Since(epoch)
			c.run(step, store)
			if !step.Paused {
				c.member.Timing.Total += time.Since(epoch) - began
			}
		}
	}
}
