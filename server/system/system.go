// Package system is the contract for systems: the plugins that act on a world.
//
// A system is a value with a Configure method and any of PreUpdate, Update,
// PostUpdate, Reset and Close. All of them, and every message, service and event
// callback of the system, run on the one goroutine that owns the entities, so a
// system needs no locks. A system that panics is switched off and reported.
package system

import (
	"context"
	"time"

	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/introspect"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/state"
	"github.com/pergola-sim/pergola/server/transport"
	"github.com/pergola-sim/pergola/server/xmlfile"
)

// System is what every system implements.
type System interface {
	// Configure is called once, before any other method. The system is not loaded
	// if it returns an error, or if reading its parameters gave one.
	Configure(*Setup) error
}

// PreUpdater acts before physics: it sets commands, and creates and removes entities.
type PreUpdater interface {
	PreUpdate(Step, *ecs.Store)
}

// Updater advances the world, as physics does.
type Updater interface {
	Update(Step, *ecs.Store)
}

// PostUpdater reads the result of a step.
type PostUpdater interface {
	PostUpdate(Step, ecs.View)
}

// Resetter returns to the state it had just after Configure. By then the
// entities are also as they were after its Configure. A system without Reset is
// closed and made afresh.
type Resetter interface {
	Reset(Step, *ecs.Store)
}

// Closer frees what it holds when it is removed, also after a Configure that
// failed. Its topics, services and event handlers are withdrawn for it.
type Closer interface {
	Close()
}

// Step says which step is being taken.
type Step struct {
	// SimTime is the time at the end of the step.
	SimTime time.Duration
	// Dt is the length of the step. It is zero while paused.
	Dt time.Duration
	// Iterations counts steps since the start or the last reset, this one included.
	Iterations uint64
	// Paused means that time stands still. Systems are still called, many times a
	// second, so that they can answer requests.
	Paused bool
}

// Setup is what a system is given to work with. It may keep any of it.
type Setup struct {
	// Entity is the world, model, sensor or visual that the system is attached to.
	Entity ecs.Entity
	// Params reads the children of the <plugin> element. After Configure, bad
	// values are reported with their lines, and so is any parameter never read.
	Params   *xmlfile.Reader
	Entities *ecs.Store
	Events   *Events
	// Node delivers the system's messages at the start of the next step.
	Node *transport.Node
	// Report tells the user of a problem. One with no place gets the plugin's.
	Report problem.Reporter
	// Introspection takes the variables that other programs may watch: see [introspect.Register].
	// They are read after each step, and withdrawn with the system.
	Introspection *introspect.Scope
	// Go runs slow work on a goroutine of its own, whose context ends with the system. A panic there
	// switches the system off, where after a go statement it would end the program. The work must
	// not touch the entities: it hands its result to the step loop with Node.Do.
	Go func(work func(context.Context))

	// WorldName is the name in topics such as /world/NAME/create.
	WorldName string
	// SimTime is the simulated time at which the system is configured.
	SimTime time.Duration
	// Loader reads SDF with the server's search paths.
	Loader sdf.Loader
	// Feed carries the world to the window.
	Feed     *state.Feed
	Registry *Registry
	Options  Options
}

// Options are the choices of the whole run that systems obey.
type Options struct {
	// Seed is where all noise comes from.
	Seed uint64
	// NoSleep keeps resting bodies awake.
	NoSleep bool
	// Workers limits the goroutines that share a step; zero is one per core.
	Workers int
	// HeadlessRendering makes sensors render without any window.
	HeadlessRendering bool
	// PhysicsEngine and RenderEngine, unless they are empty, replace those that the world names.
	PhysicsEngine, RenderEngine string
}
