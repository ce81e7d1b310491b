package roster

import (
	"context"
	"strings"
	"time"

	"github.com/pergola-sim/pergola/server/internal/panics"
	"github.com/pergola-sim/pergola/server/problem"
)

// slowAfter is how long Configure, Reset or Close may take before the system is named.
const slowAfter = 10 * time.Second

// attempt calls one of the methods that come between steps, where Watch does not look.
func (m *Member) attempt(report problem.Reporter, method string, call func()) error {
	// Built-in systems do return, but may need longer for a large world.
	if !strings.HasPrefix(m.Definition.Filename, "gz-sim-") {
		warning := m.locate(problem.Place{}.Warningf("%s has been in %s for over %v, and the world waits for it", m.Title(), method, slowAfter).
			Advise("a system must not block; give slow work to setup.Go"))
		defer time.AfterFunc(slowAfter, func() { report(warning) }).Stop()
	}
	return panics.Attempt(call)
}

// callBack runs a member's callback in the sight of Watch.
func (r *Roster) callBack(m *Member, callback func()) {
	outer := r.calling.Swap(m)
	defer r.calling.Store(outer)
	if outer == nil {
		r.rounds.Add(1)
	}
	callback()
}

// Watch names a system that stays in one call for longer than patience, until
// ctx ends. Go cannot interrupt the call, but the user need not wonder why time
// stands still. It runs on a goroutine of its own.
func (r *Roster) Watch(ctx context.Context, patience time.Duration) {
	type sighting struct {
		member *Member
		round  uint64
	}
	var previous, reported sighting
	ticker := time.NewTicker(patience)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
		now := sighting{r.calling.Load(), r.rounds.Load()}
		if now.member != nil && now == previous && now != reported {
			r.shared.Report(now.member.locate(problem.Place{}.
				Warningf("%s has been in one call for over %v, and the world waits for it", now.member.Title(), patience).
				Advise("a system must not block or loop in a step or a callback")))
			reported = now
		}
		previous = now
	}
}
