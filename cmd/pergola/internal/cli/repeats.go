package cli

import (
	"slices"
	"sync"

	"github.com/pergola-sim/pergola/server/problem"
)

const (
	// mostCopies is of how many entities one warning is told.
	mostCopies = 6
	// mostRemembered bounds the memory of a long run.
	mostRemembered = 10_000
)

// withFewRepeats returns a reporter that tells a line's warning of only the first few entities that
// it concerns, as a model that is included many times would otherwise bury every other message.
func withFewRepeats(next problem.Reporter) problem.Reporter {
	var mutex sync.Mutex
	told := map[problem.Problem][]string{}
	return func(p problem.Problem) {
		if p.Severity != problem.Warning || p.Entity == "" || p.Place.Line == 0 {
			next(p)
			return
		}
		mutex.Lock()
		defer mutex.Unlock()
		if len(told) >= mostRemembered {
			clear(told)
		}
		warning := p.About("")
		index := slices.Index(told[warning], p.Entity)
		if index < 0 && len(told[warning]) < mostCopies {
			index, told[warning] = len(told[warning]), append(told[warning], p.Entity)
		}
		if index == mostCopies-1 {
			p = p.Advise("from here on this is not repeated for other entities; -v lists them all")
		}
		if index >= 0 {
			next(p)
		}
	}
}
