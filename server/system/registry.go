package system

import (
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/pergola-sim/pergola/server/physics"
	"github.com/pergola-sim/pergola/server/rendering"
)

// Definition tells the server how to make a system.
type Definition struct {
	// Filename is the library that a <plugin> names, such as "gz-sim-physics-system".
	Filename string
	// Name chooses among a library's systems, such as "gz::sim::systems::Physics".
	Name string
	// Priority orders PreUpdate and Update, lowest first. <gz:system_priority> overrides it.
	Priority int32
	New      func() System
}

// Registry holds the systems and engines that a server can load. A package
// offers its own through a function Register(*system.Registry). Of two entries
// with the same name the later wins. The zero value is empty and ready to use.
type Registry struct {
	libraries map[string][]Definition
	physics   map[string]physics.Factory
	rendering map[string]rendering.Factory
	sensors   map[string]SensorType
}

// AddSystem offers a system.
func (r *Registry) AddSystem(definition Definition) {
	library := LibraryName(definition.Filename)
	systems := slices.Clone(r.libraries[library])
	if at := slices.IndexFunc(systems, func(d Definition) bool { return d.Name == definition.Name }); at >= 0 {
		systems[at] = definition
	} else {
		systems = append(systems, definition)
	}
	put(&r.libraries, library, systems)
}

// Systems returns the systems of a library, however its filename is spelt.
func (r *Registry) Systems(filename string) []Definition {
	return slices.Clone(r.libraries[LibraryName(filename)])
}

// Libraries returns the filenames of all systems, in alphabetical order.
func (r *Registry) Libraries() []string { return slices.Sorted(maps.Keys(r.libraries)) }

// AddPhysicsEngine offers a physics engine under one or more names.
func (r *Registry) AddPhysicsEngine(factory physics.Factory, names ...string) {
	for _, name := range names {
		put(&r.physics, LibraryName(name), factory)
	}
}

// PhysicsEngine returns the physics engine of a name, or nil.
func (r *Registry) PhysicsEngine(name string) physics.Factory { return r.physics[LibraryName(name)] }

// AddRenderEngine offers a render engine under one or more names.
func (r *Registry) AddRenderEngine(factory rendering.Factory, names ...string) {
	for _, name := range names {
		put(&r.rendering, LibraryName(name), factory)
	}
}

// RenderEngine returns the render engine of a name, or nil.
func (r *Registry) RenderEngine(name string) rendering.Factory { return r.rendering[LibraryName(name)] }

func put[T any](entries *map[string]T, name string, value T) {
	if *entries == nil {
		*entries = map[string]T{}
	}
	(*entries)[name] = value
}

var (
	libraryExtension = regexp.MustCompile(`(?i)\.(so(\.\d+)*|dll|dylib)$`)
	projectPrefix    = regexp.MustCompile(`^(?:lib)?(?:gz|ignition)-(sim|gazebo|physics|rendering)\d*-`)
)

// LibraryName returns the one name that all spellings of a library share:
// "libignition-gazebo-physics-system.so" gives "gz-sim-physics-system".
func LibraryName(filename string) string {
	name := path.Base(strings.ReplaceAll(strings.TrimSpace(filename), `\`, "/"))
	if bare := libraryExtension.ReplaceAllString(name, ""); bare != name {
		name = strings.TrimPrefix(bare, "lib")
	}
	if match := projectPrefix.FindStringSubmatch(name); match != nil {
		return "gz-" + strings.Replace(match[1], "gazebo", "sim", 1) + "-" + name[len(match[0]):]
	}
	return name
}
