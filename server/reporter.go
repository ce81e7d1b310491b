package server

import (
	"fmt"
	"os"
	"sync"

	"github.com/pergola-sim/pergola/server/problem"
)

// reporter passes on problems one at a time, whichever goroutine they come from.
type reporter struct {
	mutex sync.Mutex
	to    problem.Reporter
	tap   *problem.List
}

func (r *reporter) report(p problem.Problem) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.tap != nil && p.Severity >= problem.Warning {
		r.tap.Add(p)
	}
	if r.to != nil {
		r.to(p)
	} else if p.Severity >= problem.Warning {
		fmt.Fprintln(os.Stderr, p)
	}
}

// during returns the warnings and errors that were reported while work ran.
func (r *reporter) during(work func()) (problems problem.List) {
	setTap := func(tap *problem.List) {
		r.mutex.Lock()
		defer r.mutex.Unlock()
		r.tap = tap
	}
	setTap(&problems)
	work()
	setTap(nil)
	return problems
}
