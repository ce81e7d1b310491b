// Package applylinkwrench is the ApplyLinkWrench system, which pushes and twists
// links, for one step or until it is told to stop.
package applylinkwrench

import (
	"errors"
	"slices"

	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/system"
	"github.com/pergola-sim/pergola/server/systems/internal/actuator"
)

// Register offers the system under Gazebo's names.
func Register(registry *system.Registry) {
	registry.AddSystem(system.Definition{
		Filename: "gz-sim-apply-link-wrench-system",
		Name:     "gz::sim::systems::ApplyLinkWrench",
		New:      func() system.System { return &pusher{} },
	})
}

type pusher struct {
	entities ecs.View
	report   problem.Reporter
	verbose  bool
	// initial holds the <persistent> elements, to which a reset returns.
	initial, persistent, once []load
	// warned is the last warning, so that a stream of bad messages gives one.
	warned string
}

func (p *pusher) Configure(setup *system.Setup) error {
	params := setup.Params
	if !component.World.Has(setup.Entities, setup.Entity) {
		return params.Element().Place().Errorf("this system serves a whole world").Advise("move the <plugin> into the <world>")
	}
	p.entities, p.report, p.verbose = setup.Entities.View(), setup.Report, params.Bool("verbose", true)
	for _, element := range params.Children("persistent") {
		if l, ok := readLoad(element, p.entities); ok {
			p.initial = append(p.initial, l)
		}
	}
	p.persistent = slices.Clone(p.initial)
	topic := "/world/" + setup.WorldName + "/wrench"
	return errors.Join(
		actuator.Subscribe(setup, "topic", params.String("topic", topic), p.addOnce),
		actuator.Subscribe(setup, "topic_persistent", params.String("topic_persistent", topic+"/persistent"), p.addPersistent),
		actuator.Subscribe(setup, "topic_clear", params.String("topic_clear", topic+"/clear"), p.clear),
	)
}

func (p *pusher) addOnce(message *msgs.EntityWrench) { p.add(&p.once, message) }

func (p *pusher) addPersistent(message *msgs.EntityWrench) {
	if l, ok := p.add(&p.persistent, message); ok {
		p.note("a persistent wrench was added for %v", l.target)
	}
}

// add sums loads that act at the same point, so that a list cannot grow without end.
func (p *pusher) add(list *[]load, message *msgs.EntityWrench) (load, bool) {
	l, err := loadOf(message)
	if err != nil {
		p.warn(problem.Place{}.Warningf("a wrench was ignored: %v", err))
		return l, false
	}
	if i := slices.IndexFunc(*list, func(old load) bool { return old.target == l.target && old.offset == l.offset }); i >= 0 {
		(*list)[i].wrench = (*list)[i].wrench.Add(l.wrench)
	} else {
		*list = append(*list, l)
	}
	return l, true
}

func (p *pusher) clear(message *msgs.Entity) {
	cleared := targetOf(message)
	entity, before := cleared.find(p.entities), len(p.persistent)
	p.persistent = slices.DeleteFunc(p.persistent, func(l load) bool {
		return l.target == cleared || entity != ecs.None && l.target.find(p.entities) == entity
	})
	p.note("%d persistent wrenches were cleared for %v", before-len(p.persistent), cleared)
}

func (p *pusher) PreUpdate(step system.Step, store *ecs.Store) {
	if step.Paused {
		return
	}
	for i := range p.once {
		if l := &p.once[i]; !l.apply(store) {
			p.warn(problem.Place{}.Warningf("a wrench was ignored: the world has no %v", l.target).
				Advise(`name a model, or a link as "model::link"`))
		}
	}
	p.once = p.once[:0]
	// One whose link is not there waits for it.
	for i := range p.persistent {
		p.persistent[i].apply(store)
	}
}

func (p *pusher) Reset(system.Step, *ecs.Store) {
	p.persistent, p.once, p.warned = slices.Clone(p.initial), nil, ""
}

func (p *pusher) warn(warning problem.Problem) {
	if warning.Message != p.warned {
		p.report(warning)
	}
	p.warned = warning.Message
}

func (p *pusher) note(format string, args ...any) {
	if p.verbose {
		p.report(problem.Place{}.Notef(format, args...))
	}
}
