package server

import (
	"errors"
	"time"

	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/state"
	"github.com/pergola-sim/pergola/server/system"
	"github.com/pergola-sim/pergola/server/transport"
)

// control holds what the loop has been told to do.
type control struct {
	paused       bool
	stopped      bool
	pendingSteps uint64                // to take although paused
	pauseAt      time.Duration         // zero for never
	waiting      []func(*msgs.Boolean) // blocking requests, until the world rests again
}

// release answers the blocking requests. They fail if their steps were called off.
func (c *control) release(done bool) {
	for _, reply := range c.waiting {
		reply(&msgs.Boolean{Data: done})
	}
	c.waiting = nil
}

// cancelSteps forgets the steps that are still to be taken on request.
func (c *control) cancelSteps() {
	c.release(c.pendingSteps == 0 && c.pauseAt == 0)
	c.pendingSteps, c.pauseAt = 0, 0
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
	name := "/world/" + worldName + "/control"
	return errors.Join(
		transport.Serve(s.commandNode, name, func(request *msgs.WorldControl, reply func(*msgs.Boolean)) {
			s.controlWorld(request)
			reply(&msgs.Boolean{Data: true})
		}),
		transport.Serve(s.commandNode, name+"/blocking", func(request *msgs.WorldControl, reply func(*msgs.Boolean)) {
			if s.controlWorld(request); s.control.paused || s.control.pauseAt > 0 {
				s.control.waiting = append(s.control.waiting, reply)
			} else {
				reply(&msgs.Boolean{Data: true})
			}
		}),
		transport.Serve(s.commandNode, name+"/state", func(request *msgs.WorldControlState, reply func(*msgs.Boolean)) {
			accepted := s.applyState(request.GetState())
			if accepted {
				s.controlWorld(request.GetWorldControl())
			}
			reply(&msgs.Boolean{Data: accepted})
		}),
		transport.Serve(s.commandNode, name+"/reset_model", func(request *msgs.Entity, reply func(*msgs.Boolean)) {
			reply(s.answer(name+"/reset_model", s.resetModel(request)))
		}),
		s.serveRecording(worldName, events),
		s.servePlayback(worldName),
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

// applyState takes the edits that Gazebo's window sends along with a control request: all of them, or none.
func (s *Server) applyState(edits *msgs.SerializedState) bool {
	if len(edits.GetEntities()) == 0 {
		return true
	}
	changes := &msgs.SerializedStateMap{Entities: map[uint64]*msgs.SerializedEntityMap{}}
	for _, entity := range edits.GetEntities() {
		if e := ecs.Entity(entity.GetId()); !s.entities.Exists(e) || entity.GetRemove() && e == s.worldEntity {
			s.reporter.report(problem.Place{}.Warningf("control/state is refused: entity %d cannot be edited", e).
				Advise("it changes what exists; to make something, use the create service"))
			return false
		}
		mapped := &msgs.SerializedEntityMap{Remove: entity.GetRemove(), Components: map[int64]*msgs.SerializedComponent{}}
		for _, encoded := range entity.GetComponents() {
			mapped.Components[int64(encoded.GetType())] = encoded
		}
		changes.Entities[entity.GetId()] = mapped
	}
	var trial ecs.Store
	trial.Apply(s.View().Snapshot())
	for _, store := range []*ecs.Store{&trial, &s.entities} {
		if err := (state.Decoder{Store: store}).Apply(changes); err != nil {
			s.reporter.report(problem.Place{}.Warningf("control/state is refused: %v", err))
			return false
		}
	}
	return true
}

// answer reports a refusal, and puts its reason in the reply's header under "error".
func (s *Server) answer(service string, err error) *msgs.Boolean {
	if err == nil {
		return &msgs.Boolean{Data: true}
	}
	refusal := problem.From(err, problem.Place{File: service})[0]
	s.reporter.report(refusal)
	header := &msgs.Header{}
	header.Add("error", refusal.Explanation())
	return &msgs.Boolean{Header: header}
}

func (s *Server) controlWorld(request *msgs.WorldControl) {
	if request.GetSeed() != 0 {
		s.reporter.report(problem.Place{}.Warningf("the seed of a control request is ignored").Advise("start with --seed"))
	}
	s.resetAsAsked(request.GetReset_())
	if !request.GetPause() {
		s.replayIfEnded()
	}
	s.pace(request)
}

// pace follows Gazebo: every request sets pause, and steps count only when paused.
func (s *Server) pace(request *msgs.WorldControl) {
	s.control.paused = request.GetPause()
	switch {
	case s.control.paused && request.GetMultiStep() > 0:
		s.control.pendingSteps += uint64(request.GetMultiStep())
	case s.control.paused && request.GetStep():
		s.control.pendingSteps++
	default:
		s.control.cancelSteps()
	}
	if until := request.GetRunToSimTime().Duration(); until > s.now.SimTime {
		s.control.paused, s.control.pauseAt = false, until
	}
	s.telemetry.hurry()
}
