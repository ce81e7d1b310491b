// Package sensing runs sensors: it makes a system.Sensor for each <sensor> of a system's
// types, keeps its rate and publishes what it measures.
package sensing

import (
	"cmp"
	"slices"

	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/system"
	"github.com/pergola-sim/pergola/server/transport"
)

// Runner is the system that runs every sensor whose type names one library.
//
// Robots often bring their own copy of such a system, and each copy would publish
// everything again. So one runner is in charge, and the others wait until it goes.
type Runner struct {
	library string
	setup   *system.Setup
	inbox   *transport.Inbox
	// roll tells when sensors come and go. It is nil unless this runner is in charge.
	roll *ecs.Tracker
	// vacancy is set when the runner that was in charge has gone.
	vacancy bool
	// sensors are in the order of their entities, and include those that are switched off.
	sensors []*sensor
}

// rollCall is the event that asks whether a runner is in charge, and resignation says that it no longer is.
type (
	rollCall struct {
		library  string
		answered *bool
	}
	resignation struct{ library string }
)

// NewRunner returns a runner for the system of a filename.
func NewRunner(filename string) *Runner {
	return &Runner{library: system.LibraryName(filename), inbox: transport.NewInbox()}
}

// Configure opens the sensors, unless another runner has them.
func (r *Runner) Configure(setup *system.Setup) error {
	r.setup = setup
	system.On(setup.Events, func(call rollCall) {
		*call.answered = *call.answered || call.library == r.library && r.InCharge()
	})
	system.On(setup.Events, func(gone resignation) { r.vacancy = r.vacancy || gone.library == r.library })
	r.takeCharge()
	return nil
}

// InCharge reports whether this runner, and not another, runs the sensors.
func (r *Runner) InCharge() bool { return r.roll != nil }

func (r *Runner) takeCharge() {
	answered := false
	r.vacancy = false
	if system.Emit(r.setup.Events, rollCall{r.library, &answered}); !answered {
		r.roll = r.setup.Entities.View().Track(component.Sensor)
		r.follow()
	}
}

// PreUpdate opens new sensors, before physics so that they can ask it for measurements.
func (r *Runner) PreUpdate(system.Step, *ecs.Store) {
	switch {
	case r.vacancy:
		r.takeCharge()
	case r.InCharge() && r.roll.Changed():
		r.follow()
	}
	r.inbox.Drain()
}

// PostUpdate has the sensors measure.
func (r *Runner) PostUpdate(step system.Step, view ecs.View) {
	if step.Paused || len(r.sensors) == 0 {
		return
	}
	edited := r.roll.Changed()
	for _, s := range r.sensors {
		if !edited || view.Exists(s.entity) {
			s.update(step, view)
		}
	}
}

// follow closes the sensors whose entities have gone or changed, and opens the new ones.
func (r *Runner) follow() {
	r.roll.Skip()
	r.sensors = slices.DeleteFunc(r.sensors, func(s *sensor) bool {
		gone := component.Sensor.Of(r.setup.Entities, s.entity) != s.description
		if gone {
			s.close()
		}
		return gone
	})
	for e, description := range component.Sensor.All(r.setup.Entities) {
		at, known := slices.BinarySearchFunc(r.sensors, e, func(s *sensor, e ecs.Entity) int { return cmp.Compare(s.entity, e) })
		if known || description == nil {
			continue
		}
		// The server warns of the types that nobody knows.
		kind, err := r.setup.Registry.SensorType(description.Family())
		if err == nil && kind.New != nil && system.LibraryName(kind.System.Filename) == r.library {
			r.sensors = slices.Insert(r.sensors, at, r.open(e, description, kind))
		}
	}
}

// Reset makes every sensor afresh. The old ones go last, so that their topics never
// vanish and subscribers in other processes miss nothing.
func (r *Runner) Reset(system.Step, *ecs.Store) {
	if !r.InCharge() {
		r.takeCharge()
		return
	}
	old := r.sensors
	r.sensors = nil
	for _, s := range old {
		s.stopServing()
	}
	r.follow()
	for _, s := range old {
		s.close()
	}
}

// Close closes the sensors, and lets another runner take over.
func (r *Runner) Close() {
	if !r.InCharge() {
		return
	}
	for _, s := range r.sensors {
		s.close()
	}
	r.roll.Close()
	r.roll, r.sensors = nil, nil
	system.Emit(r.setup.Events, resignation{r.library})
}
