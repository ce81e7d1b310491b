// Package physics is the Physics system: the bridge between the entities and a
// physics engine. Each step it passes on edits, then commands, advances the
// engine, and writes back what moved.
package physics

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"time"

	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	engines "github.com/pergola-sim/pergola/server/physics"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/system"
)

// DefaultEngine is the name of the engine that runs unless <engine><filename> names another.
const DefaultEngine = "rigid"

const priority = -64

// driven marks the world while a Physics system runs on it.
var driven = ecs.NewComponent[component.Tag]("physics.Driven")

// Register offers the system.
func Register(registry *system.Registry) {
	registry.AddSystem(system.Definition{
		Filename: "gz-sim-physics-system",
		Name:     "gz::sim::systems::Physics",
		Priority: priority,
		New:      func() system.System { return &bridge{} },
	})
}

// bridge has no Reset, so a reset gives it a new engine with nothing left over.
type bridge struct {
	engine   engines.Engine
	entities *ecs.Store
	world    ecs.Entity
	edits    *ecs.Tracker
	report   problem.Reporter

	bodies       map[ecs.Entity]*body
	shapeLinks   map[ecs.Entity]ecs.Entity // collision to link
	joints       map[ecs.Entity]component.JointSpec
	assemblies   map[ecs.Entity]*assembly // by top-level model
	moved        []*assembly              // waiting to be written back
	lastReported []*body
	// modelsJoined is set once a joint ties two top-level models, so that moving one may move another.
	modelsJoined bool

	// foreign is the engine's name, unless it is the default one, whose results need no vetting.
	foreign string
	sound   engines.Result // what has passed the vetting

	complaints map[ecs.Entity][]string // those made about each entity, without their numbers
	contacts   []engines.Contact
	record     func(stage string, took time.Duration) // nil unless profiling
}

func (b *bridge) Configure(setup *system.Setup) (err error) {
	b.entities, b.world, b.report = setup.Entities, component.WorldEntity(setup.Entities), setup.Report
	if driven.Has(b.entities, b.world) {
		return problem.Place{}.Warningf("a second Physics is not loaded: the world has one already")
	}
	newEngine := b.chooseEngine(setup)
	options := engines.Options{NoSleep: setup.Options.NoSleep, Workers: setup.Options.Workers, Report: b.relay}
	if b.engine, err = newEngine(options); err != nil {
		return err
	}
	if b.engine == nil {
		return fmt.Errorf("the factory of the engine %s returned neither an engine nor an error", b.foreign)
	}
	driven.Set(b.entities, b.world, component.Tag{})
	b.bodies, b.shapeLinks = map[ecs.Entity]*body{}, map[ecs.Entity]ecs.Entity{}
	b.joints, b.assemblies = map[ecs.Entity]component.JointSpec{}, map[ecs.Entity]*assembly{}
	b.complaints = map[ecs.Entity][]string{}
	b.edits = b.entities.View().Track(editable()...)
	b.applyEdits()
	// Commands that piled up while there was no physics are stale.
	b.applyCommands(true)
	return nil
}

func (b *bridge) chooseEngine(setup *system.Setup) engines.Factory {
	// Contacts always name their collisions, so <contacts> has nothing to switch.
	setup.Params.Skip("contacts", "include_entity_names")
	choice := setup.Params.Child("engine")
	name := cmp.Or(setup.Options.PhysicsEngine, choice.String("filename", DefaultEngine))
	factory, err := setup.Registry.PhysicsEngine(name)
	if err == nil && name != DefaultEngine {
		b.foreign = name
	}
	for _, p := range problem.From(err, choice.Place("filename")) {
		p.Message += "; the default engine runs in its place"
		setup.Report(p)
		factory, _ = setup.Registry.PhysicsEngine(DefaultEngine) // It is built in.
	}
	return factory
}

func (b *bridge) Update(step system.Step, _ *ecs.Store) {
	if b.record != nil && !step.Paused {
		b.timedStep(step.Dt.Seconds())
		return
	}
	b.passOn(step.Paused)
	if !step.Paused {
		b.takeResult(b.engine.Step(step.Dt.Seconds()))
	}
}

// passOn tells the engine of edits and commands.
func (b *bridge) passOn(paused bool) {
	if b.edits.Changed() {
		b.applyEdits()
	}
	b.applyCommands(paused)
}

func (b *bridge) Close() {
	if b.edits != nil {
		b.edits.Close()
		b.engine.Close()
		driven.Unset(b.entities, b.world)
	}
}

// check reports what the engine refused, but not the same thing at every step.
func (b *bridge) check(e ecs.Entity, err error) (accepted bool) {
	if err != nil {
		b.complain(e, problem.Place{}.Errorf("physics refuses this: %v", err))
	}
	return err == nil
}

// relay reports what the engine says of its own accord.
func (b *bridge) relay(about engines.ID, p problem.Problem) {
	b.report(component.Locate(b.entities, cmp.Or(ecs.Entity(about), b.world), p))
}

var number = regexp.MustCompile(`[-+]?(\d[\d.]*(e[-+]?\d+)?|Inf|NaN)`)

// complain says each thing once, though the numbers in it may differ from step to step.
func (b *bridge) complain(e ecs.Entity, p problem.Problem) {
	if gist := number.ReplaceAllString(p.Message, ""); !slices.Contains(b.complaints[e], gist) {
		b.complaints[e] = append(b.complaints[e], gist)
		b.report(component.Locate(b.entities, e, p))
	}
}
