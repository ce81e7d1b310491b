package roster

import (
	"context"
	"time"

	"github.com/pergola-sim/pergola/server/problem"
)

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
				Advise("a system must not block or loop in a step")))
			reported = now
		}
		previous = now
	}
}
