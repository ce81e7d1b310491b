package system

import (
	"maps"
	"slices"

	"github.com/pergola-sim/pergola/server/library"
	"github.com/pergola-sim/pergola/server/physics"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/rendering"
)

// SearchLibraries makes the registry look for shared libraries ahead of its own
// entries, where the variables that getenv reads say. A server does so for its own.
// Each file that is passed over is reported once.
func (r *Registry) SearchLibraries(getenv func(string) string, report problem.Reporter) {
	r.getenv, r.report = getenv, report
}

// Systems returns the systems of a library, however its filename is spelt. Here
// and for the other kinds, the error is a warning that says why there is none.
func (r *Registry) Systems(filename string) ([]Definition, error) {
	systems, err := systemSearch(r).Find(filename)
	return slices.Clone(systems), err
}

// Libraries returns the filenames of all systems, in alphabetical order.
func (r *Registry) Libraries() []string { return systemSearch(r).Names() }

// PhysicsEngine returns the physics engine of a name.
func (r *Registry) PhysicsEngine(name string) (physics.Factory, error) {
	return findEngine(r, physicsSearch(r), name)
}

// RenderEngine returns the render engine of a name.
func (r *Registry) RenderEngine(name string) (rendering.Factory, error) {
	return findEngine(r, renderSearch(r), name)
}

// SensorType returns the type of sensor of a name.
func (r *Registry) SensorType(name string) (SensorType, error) { return sensorSearch(r).Find(name) }

// Catalog says, for each kind, where it is sought and what is found. It opens the libraries.
func (r *Registry) Catalog() []library.Listing {
	return []library.Listing{systemSearch(r).List(), sensorSearch(r).List(), physicsSearch(r).List(), renderSearch(r).List()}
}

func findEngine[Factory any](r *Registry, search library.Search[Registry, engine[Factory]], name string) (Factory, error) {
	found, err := search.Find(name)
	if err == nil && LibraryName(found.name) != LibraryName(name) {
		r.reportOnce(problem.Place{}.Notef("the %s %s selects %s", search.Kind, name, found.name))
	}
	return found.factory, err
}

// The searches are not methods, or every package that imports this one would compile them again.

func systemSearch(r *Registry) library.Search[Registry, []Definition] {
	search := newSearch(r, "system", func(r *Registry) map[string][]Definition { return r.systems }, func() []string {
		return append(library.Listed(r.getenv, "GZ_SIM_SYSTEM_PLUGIN_PATH", "GAZEBO_PLUGIN_PATH"), library.AtHome(r.getenv, "sim")...)
	})
	// A file holds all that it registers, under whatever filenames.
	search.Pick = func(held *Registry, name string) ([]Definition, bool) {
		systems := slices.Clone(held.systems[name])
		for _, other := range slices.Sorted(maps.Keys(held.systems)) {
			if other != name {
				systems = append(systems, held.systems[other]...)
			}
		}
		for i := range systems {
			systems[i].Filename = name
		}
		return systems, len(systems) > 0
	}
	return search
}

func physicsSearch(r *Registry) library.Search[Registry, engine[physics.Factory]] {
	return newSearch(r, "physics engine", func(r *Registry) map[string]engine[physics.Factory] { return r.physics },
		func() []string { return library.Listed(r.getenv, "GZ_SIM_PHYSICS_ENGINE_PATH") })
}

func renderSearch(r *Registry) library.Search[Registry, engine[rendering.Factory]] {
	return newSearch(r, "render engine", func(r *Registry) map[string]engine[rendering.Factory] { return r.rendering }, r.installed)
}

func sensorSearch(r *Registry) library.Search[Registry, SensorType] {
	search := newSearch(r, "sensor type", func(r *Registry) map[string]SensorType { return r.sensors }, r.installed)
	// Of the types without New, the Sensors system runs only its own cameras.
	pick := search.Pick
	search.Pick = func(held *Registry, name string) (SensorType, bool) {
		kind, ok := pick(held, name)
		return kind, ok && (kind.New != nil || LibraryName(kind.System.Filename) != "gz-sim-sensors-system")
	}
	return search
}

func (r *Registry) installed() []string { return library.Installed(r.getenv) }

func newSearch[Plugin any](r *Registry, kind string, entries func(*Registry) map[string]Plugin, folders func() []string) library.Search[Registry, Plugin] {
	return library.Search[Registry, Plugin]{
		Kind: kind, BuiltIns: entries(r), Report: r.reportOnce,
		Places: func(string) []string {
			if r.getenv == nil {
				return []string{library.BuiltIn}
			}
			return append(folders(), library.BuiltIn)
		},
		Pick: func(held *Registry, name string) (Plugin, bool) {
			offered := entries(held)
			if _, exact := offered[name]; !exact && len(offered) > 0 {
				name = slices.Min(slices.Collect(maps.Keys(offered))) // The file has been renamed.
			}
			plugin, ok := offered[name]
			return plugin, ok
		},
	}
}

func (r *Registry) reportOnce(p problem.Problem) {
	if r.report == nil || r.reported[p] {
		return
	}
	if r.reported == nil {
		r.reported = map[problem.Problem]bool{}
	}
	r.reported[p] = true
	r.report(p)
}
