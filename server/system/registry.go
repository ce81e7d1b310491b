package system

import (
	"slices"

	"github.com/pergola-sim/pergola/server/library"
	"github.com/pergola-sim/pergola/server/physics"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/rendering"
)

// Definition tells the server how to make a system.
type Definition struct {
	// Filename is the library that a <plugin> names, such as "gz-sim-physics-system".
	// In a shared library, the name of its file counts instead.
	Filename string
	// Name chooses among a library's systems, such as "gz::sim::systems::Physics".
	// A system without one answers to any.
	Name string
	// Priority orders PreUpdate and Update, lowest first. <gz:system_priority> overrides it.
	Priority int32
	New      func() System
}

// Registry holds the systems, sensor types and engines that a server can load. A
// plugin offers its own through a function Register(*system.Registry). Of two entries
// with the same name the later wins. The zero value is empty and ready to use.
type Registry struct {
	systems   map[string][]Definition
	physics   map[string]engine[physics.Factory]
	rendering map[string]engine[rendering.Factory]
	sensors   map[string]SensorType

	// getenv is nil unless libraries are sought.
	getenv   func(string) string
	report   problem.Reporter
	reported map[problem.Problem]bool
}

// engine is a factory, and the first of the names that it was offered under.
type engine[Factory any] struct {
	factory Factory
	name    string
}

// AddSystem offers a system.
func (r *Registry) AddSystem(definition Definition) {
	name := LibraryName(definition.Filename)
	systems := slices.Clone(r.systems[name])
	if at := slices.IndexFunc(systems, func(d Definition) bool { return d.Name == definition.Name }); at >= 0 {
		systems[at] = definition
	} else {
		systems = append(systems, definition)
	}
	put(&r.systems, name, systems)
}

// AddPhysicsEngine offers a physics engine under its name, and those of any engines that it stands in for.
func (r *Registry) AddPhysicsEngine(factory physics.Factory, names ...string) {
	addEngine(&r.physics, factory, names)
}

// AddRenderEngine offers a render engine under its name, and those of any engines that it stands in for.
func (r *Registry) AddRenderEngine(factory rendering.Factory, names ...string) {
	addEngine(&r.rendering, factory, names)
}

func addEngine[Factory any](engines *map[string]engine[Factory], factory Factory, names []string) {
	for _, name := range names {
		put(engines, LibraryName(name), engine[Factory]{factory, names[0]})
	}
}

func put[T any](entries *map[string]T, name string, value T) {
	if *entries == nil {
		*entries = map[string]T{}
	}
	(*entries)[name] = value
}

// LibraryName returns the one name that all spellings of a library share:
// "libignition-gazebo-physics-system.so" gives "gz-sim-physics-system".
func LibraryName(filename string) string { return library.Name(filename) }
