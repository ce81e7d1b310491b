// Package sensing runs sensors: it makes a system.Sensor for each <sensor> of a system's
// types, keeps its rate and publishes what it measures.
package sensing

import (
	"cmp"
	"maps"
	"slices"

	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/system"
	"github.com/pergola-sim/pergola/server/transport"
)

// Runner is the system that runs every sensor whose type names one library.
//
// Robots often bring their own copy of such a system, and each copy would publish
// everything again. So the copies share the sensors, and only the first is in charge.
type Runner struct {
	library string
	setup   *system.Setup
	// pool is nil before Configure and after Close.
	*pool
}

// pool is the running sensors. It lasts as long as any of its runners, so that a
// robot's altimeter keeps its reference when another robot is removed.
type pool struct {
	runners []*Runner
	// serving is the runner whose node offers the sensors' services, or nil.
	serving *Runner
	inbox   *transport.Inbox
	// roll tells when sensors come and go.
	roll *ecs.Tracker
	// sensors are in the order of their entities, and include those that are switched off.
	sensors []*sensor
}

// arrival is the event at which the runners of a library give a new one their pool.
type arrival struct{ runner *Runner }

// NewRunner returns a runner for the system of a filename.
func NewRunner(filename string) *Runner { return &Runner{library: system.LibraryName(filename)} }

// Configure opens the sensors, unless another runner has them.
func (r *Runner) Configure(setup *system.Setup) error {
	r.setup = setup
	if system.Emit(setup.Events, arrival{r}); r.pool == nil {
		r.pool = &pool{inbox: transport.NewInbox(), roll: setup.Entities.View().Track(component.Sensor)}
	}
	system.On(setup.Events, func(other arrival) {
		if other.runner.library == r.library {
			other.runner.pool = r.pool
		}
	})
	if r.runners = append(r.runners, r); r.InCharge() {
		r.follow()
	}
	return nil
}

// InCharge reports whether this runner, and not another, runs the sensors. One whose
// entity has been removed is no longer called, though it is closed only in the next step.
func (r *Runner) InCharge() bool {
	if r.pool == nil {
		return false
	}
	for _, other := range r.runners {
		if other == r || r.setup.Entities.Exists(other.setup.Entity) {
			return other == r
		}
	}
	return false
}

// PreUpdate opens new sensors, before physics so that they can ask it for measurements.
func (r *Runner) PreUpdate(system.Step, *ecs.Store) {
	if !r.InCharge() {
		return
	}
	if r.serving != r || r.roll.Changed() {
		r.follow()
	}
	r.inbox.Drain()
}

// PostUpdate has the sensors measure.
func (r *Runner) PostUpdate(step system.Step, view ecs.View) {
	if step.Paused || !r.InCharge() {
		return
	}
	edited := r.roll.Changed()
	for _, s := range r.sensors {
		if !edited || view.Exists(s.entity) {
			s.update(step, view)
		}
	}
}

// Renewed returns a test for the sensors that a delta has set anew, as a reset of the world or of their model does.
func Renewed(delta *ecs.Delta) func(sensor ecs.Entity) bool {
	set := maps.Collect(component.Sensor.Changed(delta))
	return func(sensor ecs.Entity) bool { return set[sensor] }
}

// follow closes the sensors whose entities have gone, opens the new ones, and makes afresh those that were reset.
func (r *Runner) follow() {
	renewed := Renewed(r.roll.Take())
	var replaced []*sensor
	r.sensors = slices.DeleteFunc(r.sensors, func(s *sensor) bool {
		switch {
		case component.Sensor.Of(r.setup.Entities, s.entity) != s.description:
			s.close()
		case renewed(s.entity):
			s.stopServing()
			replaced = append(replaced, s)
		default:
			if r.serving != r {
				s.passTo(r.setup)
			}
			return false
		}
		return true
	})
	r.serving = r
	r.openNew()
	// These go last, so that their topics never vanish and subscribers in other processes miss nothing.
	for _, s := range replaced {
		s.close()
	}
}

func (r *Runner) openNew() {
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

// Reset makes afresh the sensors of whatever was reset, which may be only this runner's model.
func (r *Runner) Reset(system.Step, *ecs.Store) {
	if r.InCharge() {
		r.follow()
	}
}

// Close leaves the sensors to the other runners, or else closes them.
func (r *Runner) Close() {
	p := r.pool
	if p == nil {
		return
	}
	r.pool, p.runners = nil, slices.DeleteFunc(p.runners, func(other *Runner) bool { return other == r })
	if p.serving == r {
		p.serving = nil
		for _, s := range p.sensors {
			s.stopServing()
		}
	}
	if len(p.runners) == 0 {
		for _, s := range p.sensors {
			s.close()
		}
		p.roll.Close()
	}
}
