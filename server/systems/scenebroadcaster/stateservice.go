package scenebroadcaster

import (
	"errors"

	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/state"
	"github.com/pergola-sim/pergola/server/system"
	"github.com/pergola-sim/pergola/server/transport"
)

// stateService gives other processes the whole state on request, and its changes on a topic.
type stateService struct {
	view      ecs.View
	publisher *transport.Publisher[*msgs.SerializedStepMap]
	rate      throttle
	changes   *ecs.Tracker // nil while nobody subscribes
	sequence  uint64
	step      system.Step
}

func (s *stateService) start(setup *system.Setup, prefix string) (err error) {
	s.view, s.step = setup.Entities.View(), system.Step{SimTime: setup.SimTime, Paused: true}
	s.publisher, err = transport.Advertise[*msgs.SerializedStepMap](setup.Node, prefix+"/state")
	return errors.Join(err,
		transport.Serve(setup.Node, prefix+"/state", func(_ *msgs.Empty, reply func(*msgs.SerializedStepMap)) { reply(s.whole()) }),
		transport.Serve(setup.Node, prefix+"/state_async", func(request *msgs.StringMsg, reply func(*msgs.Empty)) {
			transport.CallAsync(setup.Node, request.GetData(), s.whole(), func(_ *msgs.Empty, err error) {
				if err != nil {
					setup.Report(problem.Place{File: prefix + "/state_async"}.Warningf("the state cannot be delivered: %v", err))
				}
			})
			reply(&msgs.Empty{})
		}))
}

func (s *stateService) update(step system.Step) {
	s.step = step
	if !s.publisher.HasSubscribers() {
		s.stop()
	} else if s.rate.due(step) {
		s.publish()
	}
}

func (s *stateService) publish() {
	if s.changes == nil {
		s.changes = s.view.Track()
	}
	s.sequence++
	s.publisher.Publish(s.encode(s.changes.Take()))
}

// whole first publishes what is pending, so that the next message follows exactly from its answer.
func (s *stateService) whole() *msgs.SerializedStepMap {
	if s.changes != nil && s.changes.Changed() {
		s.publish()
	}
	return s.encode(s.view.Snapshot())
}

func (s *stateService) encode(delta *ecs.Delta) *msgs.SerializedStepMap {
	encoded := state.Encode(s.view, delta)
	encoded.Header.Stamp = msgs.NewTime(s.step.SimTime)
	state.SetSequence(encoded, s.sequence)
	return &msgs.SerializedStepMap{State: encoded, Stats: &msgs.WorldStatistics{
		SimTime: msgs.NewTime(s.step.SimTime), StepSize: msgs.NewTime(s.step.Dt), Iterations: s.step.Iterations, Paused: s.step.Paused,
	}}
}

func (s *stateService) stop() {
	if s.changes != nil {
		s.changes.Close()
		s.changes = nil
	}
}
