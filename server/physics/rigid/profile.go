package rigid

import "time"

// The stages of an island's step, which are timed in one step of every islandSampling.
// Reading the clock four times costs a tenth as much as moving a lone body.
const (
	forcesStage = iota
	rowsStage
	impulsesStage
	motionStage
	islandStages

	islandSampling = 8
)

var islandStageNames = [islandStages]string{"forces", "constraint rows", "impulses", "motion"}

// stopwatch tells the time from one lap to the next.
type stopwatch struct {
	epoch time.Time
	last  time.Duration
}

func (s *stopwatch) lap() time.Duration {
	before := s.last
	s.last = time.Since(s.epoch)
	return s.last - before
}

// profile times the stages of a step.
type profile struct {
	record func(stage string, took time.Duration) // nil unless profiling
	clock  stopwatch
	steps  int
	// sampling is true in a step in which the workers time the stages of their islands.
	sampling bool
}

// Profile implements [physics.Profiler].
func (e *engine) Profile(record func(stage string, took time.Duration)) {
	e.profile = profile{record: record, clock: stopwatch{epoch: time.Now()}}
	for i := range e.workers {
		e.workers[i].clock = e.profile.clock
	}
}

func (e *engine) startProfile() {
	p := &e.profile
	if p.record == nil {
		return
	}
	if p.sampling = p.steps%islandSampling == 0; p.sampling {
		for i := range e.workers {
			e.workers[i].spent = [islandStages]time.Duration{}
		}
	}
	p.steps++
	p.clock.lap()
}

func (p *profile) endStage(name string) {
	if p.record != nil {
		p.record(name, p.clock.lap())
	}
}

func (e *engine) endIslandStage(w *worker, stage int) {
	if e.profile.sampling {
		w.spent[stage] += w.clock.lap()
	}
}

// endIslandStages divides the time of all islands as the workers' last sample was divided.
func (e *engine) endIslandStages() {
	p := &e.profile
	if p.record == nil {
		return
	}
	took := p.clock.lap()
	var parts [islandStages]time.Duration
	var whole time.Duration
	for i := range e.workers {
		for stage, spent := range e.workers[i].spent {
			parts[stage] += spent
			whole += spent
		}
	}
	for stage, name := range islandStageNames {
		p.record(name, time.Duration(float64(took)*float64(parts[stage])/float64(max(whole, 1))))
	}
}
