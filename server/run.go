package server

import (
	"context"
	"sync"
	"time"

	"github.com/pergola-sim/pergola/server/component"
)

const (
	// pausedInterval is how often systems are called while nothing happens. A
	// message or a command wakes the loop at once.
	pausedInterval = 100 * time.Millisecond
	// A system that hears the clock, or its own messages, would wake a paused loop
	// for ever. After maxEchoes calls in a row that each leave a message, they are echoInterval apart.
	maxEchoes    = 16
	echoInterval = 20 * time.Millisecond
	// maxLag is how much lost time is made up by stepping faster. It covers the
	// coarseness of timers, but a long stall is not followed by a rush.
	maxLag = 100 * time.Millisecond
	// maxPeriod keeps an absurdly slow rate from overflowing.
	maxPeriod = 24 * time.Hour
	// stuckAfter is how long one call of a system may take before it is named.
	stuckAfter = 5 * time.Second
)

// Run plays the world at its real-time factor, obeys the control service and
// follows changes to server.config. It returns when it has taken the given number
// of steps (zero is no limit), when it is told to stop, or when ctx ends. None of
// those is an error.
func (s *Server) Run(ctx context.Context, iterations uint64) error {
	var watchdog sync.WaitGroup
	defer watchdog.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	watchdog.Go(func() { s.systems.Watch(ctx, stuckAfter) })

	configChanged, stopWatching := s.watchConfig()
	defer stopWatching()
	loop := &loop{server: s, done: ctx.Done(), configChanged: configChanged, timer: time.NewTimer(0)}
	defer loop.timer.Stop()
	defer s.telemetry.stopClock()

	s.control.stopped = false
	for taken := uint64(0); iterations == 0 || taken < iterations; {
		loop.attend()
		if s.control.stopped {
			break
		}
		if loop.advance() {
			if taken++; iterations > 0 && s.logHasEnded() {
				break // The rest of the steps would never come.
			}
		}
	}
	return nil
}

// loop is the state of one call of Run.
type loop struct {
	server        *Server
	done          <-chan struct{}
	configChanged <-chan struct{}
	timer         *time.Timer
	due           time.Time // when the next step should start
	echoes        int       // paused calls in a row that left a message
}

// attend deals with whatever arrived since the last step. Each channel is tried
// alone, which takes no lock, because this runs before every step.
func (l *loop) attend() {
	select {
	case <-l.done:
		l.server.control.stopped = true
	default:
	}
	select {
	case <-l.configChanged:
		l.server.reload()
	default:
	}
	l.server.commands.Drain()
}

// advance takes a step if one is due, and otherwise waits.
func (l *loop) advance() (stepped bool) {
	s := l.server
	if !s.control.wantsStep() {
		l.due = time.Time{}
		s.tick(true)
		l.rest()
		return false
	}
	l.echoes = 0
	if period := s.period(); period > 0 {
		now := time.Now()
		if early := l.due.Sub(now); early > 0 {
			l.wait(early, nil)
			return false
		}
		if now.Sub(l.due) > maxLag {
			l.due = now
		}
		l.due = l.due.Add(period)
	}
	s.tick(false)
	s.control.stepTaken(s.now.SimTime)
	return true
}

// rest waits between the calls of a paused world.
func (l *loop) rest() {
	select {
	case <-l.server.messages.Ready():
		if l.echoes++; l.echoes > maxEchoes {
			l.wait(echoInterval, nil)
		}
	default:
		l.echoes = 0
		l.wait(pausedInterval, l.server.messages.Ready())
	}
}

// wait sleeps until the time is up or something needs attention.
func (l *loop) wait(duration time.Duration, messages <-chan struct{}) {
	l.timer.Reset(duration)
	select {
	case <-l.timer.C:
	case <-l.done:
	case <-messages:
	case <-l.server.feed.Joined():
	case <-l.server.commands.Ready():
	case <-l.configChanged:
		l.server.reload()
	}
}

// applyUpdateRate has the world show the speed that it will run at. A log's speed has a control of its own.
func (s *Server) applyUpdateRate() {
	physics := component.Physics.Of(&s.entities, s.worldEntity)
	if s.config.UpdateRate > 0 && s.playback == nil {
		physics.RealTimeFactor = s.config.UpdateRate * s.stepSize().Seconds()
		component.Physics.Set(&s.entities, s.worldEntity, physics)
	}
	s.firstFactor = physics.RealTimeFactor
}

// period returns the real time that one step should take, or zero for no limit.
func (s *Server) period() time.Duration {
	rate, factor := s.config.UpdateRate, component.Physics.Of(&s.entities, s.worldEntity).RealTimeFactor
	if rate == 0 || factor != s.firstFactor { // A speed that is asked for later beats the config's.
		rate = factor / s.stepSize().Seconds()
	}
	if !(rate > 0) {
		return 0
	}
	return time.Duration(min(float64(time.Second)/rate, float64(maxPeriod)))
}
