package server

import (
	"fmt"
	"slices"

	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/internal/roster"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/system"
)

const physicsLibrary = "gz-sim-physics-system"

// resetAsAsked carries out the reset of a control request, if it has one.
func (s *Server) resetAsAsked(request *msgs.WorldReset) {
	keepSpawned := slices.ContainsFunc(request.GetHeader().GetData(), func(entry *msgs.Header_Map) bool {
		return entry.GetKey() == "keep_spawned" && !slices.Contains(entry.GetValue(), "false")
	})
	switch {
	case !request.GetAll() && !request.GetTimeOnly() && !request.GetModelOnly():
	case request.GetAll() || s.playback != nil:
		s.resetAll(keepSpawned)
	default:
		if request.GetTimeOnly() {
			s.resetTime()
		}
		if request.GetModelOnly() {
			s.resetModels(func(ecs.Entity) bool { return true })
		}
	}
}

// Reset puts the world back as it was loaded. What follows is the very run that
// a new server with the same systems would give. A log that is being played rewinds.
func (s *Server) Reset() { s.resetAll(false) }

// resetAll can keep the spawned models, each as it was when it came.
func (s *Server) resetAll(keepSpawned bool) {
	if s.playback != nil {
		s.seek(0)
		return
	}
	s.messages.Drain() // what was sent before the reset must not act after it
	start := s.pristine
	if keepSpawned {
		s.noteSpawned()
		start = s.withOwnNames(s.spawnedThatRemain()).View().Snapshot()
	} else {
		s.origins.store = nil
	}
	before := running(s.systems.Members())
	// The systems of a spawned model that is kept start again with the next step.
	s.systems.Remove(func(m *roster.Member) bool { return !s.isFromFile(m.Entity) })
	for e := range s.idleSensors {
		if !s.isFromFile(e) {
			delete(s.idleSensors, e) // its id will be given out again
		}
	}
	s.now = system.Step{SimTime: s.config.InitialSimTime}
	s.control.cancelSteps()
	s.systems.Reset(s.now, start)
	s.origins.newest = s.View().Newest()
	s.telemetry.reset()
	s.worldItems.Reset()
	s.announceRestarts(before)
}

func (s *Server) announceRestarts(before []*roster.Member) {
	after := running(s.systems.Members())
	s.announceIfAny(SystemsChange{Added: describe(without(after, before)), Removed: describe(without(before, after))})
}

// resetTime sets the clocks back. Everything else goes on as it was, actors included.
func (s *Server) resetTime() {
	elapsed := s.now.SimTime - s.config.InitialSimTime
	for actor, start := range component.ScriptStart.All(&s.entities) {
		component.ScriptStart.Set(&s.entities, actor, start-elapsed)
	}
	s.now = system.Step{SimTime: s.config.InitialSimTime}
	s.control.cancelSteps()
	s.telemetry.reset()
}

// resetModel resets the model or actor that a request names.
func (s *Server) resetModel(request *msgs.Entity) error {
	if s.playback != nil {
		return fmt.Errorf("%q is not reset: the log says where things are", request.GetName())
	}
	model := ecs.Entity(request.GetId())
	if model == ecs.None {
		model = component.Find(&s.entities, s.worldEntity, component.Name, request.GetName())
	}
	if !s.isResettable(model) {
		return fmt.Errorf("there is no model or actor directly in the world with the name %q or the id %d", request.GetName(), request.GetId())
	}
	s.resetModels(func(e ecs.Entity) bool { return e == model })
	return nil
}

func (s *Server) isResettable(e ecs.Entity) bool {
	return s.entities.Parent(e) == s.worldEntity && (component.Model.Has(&s.entities, e) || component.Actor.Has(&s.entities, e))
}

// resetModels puts some models back as they began, at rest, and resets their systems. Physics
// starts again too, as that is the one way to move every joint and loop at once in any engine.
func (s *Server) resetModels(wanted func(ecs.Entity) bool) {
	s.messages.Drain()
	s.noteSpawned()
	s.followEntities()
	origin := s.originStore()
	chosen := func(e ecs.Entity) bool { return s.isResettable(e) && origin.Exists(e) && wanted(e) }
	before := running(s.systems.Members())
	s.systems.Restart(s.now, func(m *roster.Member) bool {
		return chosen(component.TopLevel(&s.entities, m.Entity)) || m.Running() && system.LibraryName(m.Plugin.Filename) == physicsLibrary
	}, func() {
		for model := range s.entities.Children(s.worldEntity) {
			if chosen(model) {
				s.restoreTree(origin.View(), model)
			}
		}
	})
	s.announceRestarts(before)
}

func (s *Server) restoreTree(origin ecs.View, e ecs.Entity) {
	store := &s.entities
	if !origin.Exists(e) {
		if component.Joint.Has(store, e) {
			store.Remove(e) // It would hold on to whatever was picked up.
		}
		return
	}
	name := component.Name.Of(store, e) // Another may have taken the old one.
	store.SetFrom(origin, e)
	copyState(store, e, origin, e)
	component.Name.Set(store, e, name)
	if start, started := component.ScriptStart.Get(origin, e); started {
		component.ScriptStart.Set(store, e, start+s.now.SimTime-s.config.InitialSimTime)
	}
	for child := range store.Children(e) {
		s.restoreTree(origin, child)
	}
}
