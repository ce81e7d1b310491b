package server

import (
	"errors"
	"time"

	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/system"
	"github.com/pergola-sim/pergola/server/transport"
)

// control holds what the loop has been told to do.
type control struct {
	paused       bool
	stopped      bool
	pendingSteps uint64        // to take although paused
	pauseAt      time.Duration // zero for never
}

func (c *control) wantsStep() bool { return !c.paused || c.pendingSteps > 0 }

func (c *control) stepTaken(simTime time.Duration) {
	if c.pendingSteps > 0 {
		c.pendingSteps--
	}
	if c.pauseAt > 0 && simTime >= c.pauseAt {
		c.paused, c.pauseAt = true, 0
	}
}

func (s *Server) serveControl(worldName string, events *system.Events) error {
	system.On(events, func(pause system.Pause) { s.control.paused = pause.Paused })
	system.On(events, func(system.Stop) { s.control.stopped = true })
	return errors.Join(
		transport.Serve(s.commandNode, "/world/"+worldName+"/control", func(request *msgs.WorldControl, reply func(*msgs.Boolean)) {
			reply(&msgs.Boolean{Data: s.controlWorld(request)})
		}),
		transport.Serve(s.commandNode, "/server_control", func(request *msgs.ServerControl, reply func(*msgs.Boolean)) {
			if request.GetStop() {
				s.control.stopped = true
			} else {
				s.reporter.report(problem.Place{}.Warningf("/server_control: the request is ignored").Advise("only stop is supported"))
			}
			reply(&msgs.Boolean{Data: request.GetStop()})
		}),
	)
}

// controlWorld follows Gazebo: every request sets pause, and steps count only when paused.
func (s *Server) controlWorld(request *msgs.WorldControl) bool {
	reset := request.GetReset_()
	if !reset.GetAll() && (reset.GetTimeOnly() || reset.GetModelOnly()) {
		s.reporter.report(problem.Place{}.Warningf("a reset of only the time or only the models is refused").
			Advise("ask for reset {all: true}"))
		return false
	}
	if request.GetSeed() != 0 {
		s.reporter.report(problem.Place{}.Warningf("the seed of a control request is ignored").Advise("start with --seed"))
	}
	if reset.GetAll() {
		s.Reset()
	}
	s.control.paused = request.GetPause()
	if !s.control.paused {
		s.control.pendingSteps = 0
	} else if request.GetMultiStep() > 0 {
		s.control.pendingSteps += uint64(request.GetMultiStep())
	} else if request.GetStep() {
		s.control.pendingSteps++
	}
	if until := request.GetRunToSimTime().Duration(); until > s.now.SimTime {
		s.control.paused, s.control.pauseAt = false, until
	}
	s.telemetry.hurry()
	return true
}
