package cli

import (
	"sync/atomic"

	"github.com/pergola-sim/pergola/server/problem"
)

// tally counts problems, which may come from any goroutine.
type tally struct{ errors, warnings atomic.Int64 }

// counting returns a reporter that counts each problem and passes it on.
func (t *tally) counting(next problem.Reporter) problem.Reporter {
	return func(p problem.Problem) {
		switch p.Severity {
		case problem.Error:
			t.errors.Add(1)
		case problem.Warning:
			t.warnings.Add(1)
		case problem.Note:
		}
		next(p)
	}
}

func (t *tally) hasErrors() bool { return t.errors.Load() > 0 }

func (t *tally) isEmpty() bool { return !t.hasErrors() && t.warnings.Load() == 0 }

func (t *tally) String() string {
	return plural(int(t.errors.Load()), "error") + ", " + plural(int(t.warnings.Load()), "warning")
}
