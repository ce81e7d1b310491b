package server

import (
	"time"

	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/internal/actors"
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
	s.recordBeforeStep()
	s.messages.Drain()
	s.noteSpawned()

	s.now.Paused, s.now.Dt = paused, 0
	if !paused {
		s.now.Dt = s.stepSize()
		s.now.SimTime += s.now.Dt
		s.now.Iterations++
	}
	if s.playback != nil {
		s.playOn()
	} else {
		actors.Play(&s.entities, s.now.SimTime)
	}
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
	s.recordAfterStep()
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
