package physics

import (
	"time"

	engines "github.com/pergola-sim/pergola/server/physics"
)

// Profile implements [engines.Profiler].
func (b *bridge) Profile(record func(stage string, took time.Duration)) {
	b.record = record
	if profiler, ok := b.engine.(engines.Profiler); ok {
		profiler.Profile(record)
	}
}

// timedStep is a step of Update with the bridge's own stages timed.
func (b *bridge) timedStep(h float64) {
	began := time.Now()
	b.passOn(false)
	b.record("edits and commands", time.Since(began))
	result := b.engine.Step(h)
	began = time.Now()
	b.takeResult(result)
	b.record("results to entities", time.Since(began))
}
