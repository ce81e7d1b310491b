package server

import (
	"time"

	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/internal/actors"
	"github.com/pergola-sim/pergola/server/internal/roster"
	"github.com/pergola-sim/pergola/server/system"
)

// Step takes n steps as fast as it can, paused or not. It returns early if a
// system or a request stops the server.
func (s *Server) Step(n uint64) {
	s.control.stopped = false
	for range n {
		s.commands.Drain()
		if s.control.stopped {
			return
		}
		s.tick(false)
	}
}

// tick delivers the waiting messages and calls the systems once. Unless paused,
// that is a step.
func (s *Server) tick(paused bool) {
	if s.profile.on && !paused {
		defer s.countStep(time.Now())
	}
	s.followEntities()
	s.messages.Drain()

	s.now.Paused, s.now.Dt = paused, 0
	if !paused {
		s.now.Dt = s.stepSize()
		s.now.SimTime += s.now.Dt
		s.now.Iterations++
	}
	actors.Play(&s.entities, s.now.SimTime)
	s.systems.Step(s.now)
	if failed := s.systems.TakeFailed(); failed != nil {
		s.announce(SystemsChange{Removed: describe(failed)})
	}
	s.feed.Greet(s.View(), s.now.SimTime)
	if paused {
		s.introspection.NotifyUpdates()
	} else {
		s.introspection.Update()
	}
	s.telemetry.publish(s.now, s.stepSize(), s.control.paused)
	if paused {
		// Sensors publish all that they owe when the world is paused, so lockstep ends here.
		s.control.release(s.control.pauseAt == 0)
	}
}

// stepSize follows the world's Physics component, which a system may change.
func (s *Server) stepSize() time.Duration {
	if size := component.Physics.Of(&s.entities, s.worldEntity).StepSize; size > 0 {
		return size
	}
	return s.world.Physics.StepSize
}

// Reset puts the world back as it was loaded. What follows is the very run that
// a new server with the same systems would give.
func (s *Server) Reset() {
	s.messages.Drain() // what was sent before the reset must not act after it
	before := running(s.systems.Members())
	s.systems.Remove(func(m *roster.Member) bool { return !s.isFromFile(m.Entity) })
	for e := range s.idleSensors {
		if !s.isFromFile(e) {
			delete(s.idleSensors, e) // its id will be given out again
		}
	}
	s.now = system.Step{SimTime: s.config.InitialSimTime}
	s.control.cancelSteps()
	s.systems.Reset(s.now, s.pristine)
	s.telemetry.reset()
	s.worldItems.Reset()
	after := running(s.systems.Members())
	s.announceIfAny(SystemsChange{Added: describe(without(after, before)), Removed: describe(without(before, after))})
}
