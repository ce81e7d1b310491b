// Package physics is the Physics system: the bridge between the entities and a
// physics engine. Each step it passes on edits, then commands, advances the
// engine, and writes back what moved.
package physics

import (
	"time"

	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	engines "github.com/pergola-sim/pergola/server/physics"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/system"
	"github.com/pergola-sim/pergola/server/xmlfile"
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

	bodies     map[ecs.Entity]*body
	shapeLinks map[ecs.Entity]ecs.Entity // collision to link
	joints     map[ecs.Entity]component.JointSpec
	assemblies map[ecs.Entity]*assembly // by top-level model
	moved      []*assembly              // waiting to be written back
	// modelsJoined is set once a joint ties two top-level models, so that moving one may move another.
	modelsJoined bool

	complaints map[ecs.Entity]string // the last one about each entity
	contacts   []engines.Contact
	record     func(stage string, took time.Duration) // nil unless profiling
}

func (b *bridge) Configure(setup *system.Setup) (err error) {
	b.entities, b.world, b.report = setup.Entities, component.WorldEntity(setup.Entities), setup.Report
	if driven.Has(b.entities, b.world) {
		return problem.Place{}.Warningf("a second Physics is not loaded: the world has one already")
	}
	newEngine := chooseEngine(setup.Params, setup.Registry)
	if b.engine, err = newEngine(engines.Options{NoSleep: setup.Options.NoSleep, Workers: setup.Options.Workers}); err != nil {
		return err
	}
	driven.Set(b.entities, b.world, component.Tag{})
	b.bodies, b.shapeLinks = map[ecs.Entity]*body{}, map[ecs.Entity]ecs.Entity{}
	b.joints, b.assemblies = map[ecs.Entity]component.JointSpec{}, map[ecs.Entity]*assembly{}
	b.complaints = map[ecs.Entity]string{}
	b.edits = b.entities.View().Track(editable()...)
	b.applyEdits()
	// Commands that piled up while there was no physics are stale.
	b.applyCommands(true)
	return nil
}

func chooseEngine(params *xmlfile.Reader, registry *system.Registry) engines.Factory {
	// Contacts always name their collisions, so <contacts> has nothing to switch.
	params.Skip("contacts", "include_entity_names")
	choice := params.Child("engine")
	name := choice.String("filename", DefaultEngine)
	if factory := registry.PhysicsEngine(name); factory != nil {
		return factory
	}
	params.Report(choice.Place("filename").Warningf("physics engine %q not loaded: Pergola has none of that name", name).
		Advise("the default engine, %q, runs in its place", DefaultEngine))
	return registry.PhysicsEngine(DefaultEngine)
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

func (b *bridge) complain(e ecs.Entity, p problem.Problem) {
	if b.complaints[e] != p.Message {
		b.complaints[e] = p.Message
		b.report(component.Locate(b.entities, e, p))
	}
}
