package loader

import (
	"cmp"
	"slices"

	"github.com/pergola-sim/pergola/app/plugin"
	"github.com/pergola-sim/pergola/server/library"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/system"
)

// general are the plugins that Gazebo has in its GUI library rather than in the
// simulator. They are sought last, so a user's library of the same name replaces one.
var general = []string{
	"CameraTracking", "GridConfig", "ImageDisplay", "InteractiveViewControl", "KeyPublisher", "MarkerManager", "MinimalScene",
	"Publisher", "Screenshot", "TapeMeasure", "Teleop", "TopicEcho", "TopicViewer", "WorldControl", "WorldStats",
}

// Registry is the program's own plugins, and the search for those in libraries.
type Registry struct {
	plugin.Registry
	// getenv is nil unless libraries are sought.
	getenv func(string) string
	report problem.Reporter
}

// SearchLibraries makes the registry look for shared libraries too, where the
// variables that getenv reads say.
func (r *Registry) SearchLibraries(getenv func(string) string, report problem.Reporter) {
	r.getenv, r.report = getenv, report
}

// Open returns the plugin of a filename, and loads its library if it has one. Where
// that holds several, name chooses by their Filename or Title. The error is a
// warning that says why there is none.
func (r *Registry) Open(filename, name string) (plugin.Definition, error) {
	held, err := r.search().Find(filename)
	if err != nil {
		return plugin.Definition{}, err
	}
	at := slices.IndexFunc(held, func(d plugin.Definition) bool { return d.Filename == name || d.Title == name })
	return held[max(at, 0)], nil
}

// Found returns a stand-in for each library that [Registry.Open] would find and that
// no built-in plugin is named like. None is opened, so they have no Load.
func (r *Registry) Found() []plugin.Definition {
	var found []plugin.Definition
	for _, name := range r.search().Names() {
		if _, builtIn := r.Find(name); !builtIn {
			found = append(found, plugin.Definition{Filename: name, Title: name})
		}
	}
	return found
}

// Catalog says where GUI plugins are sought and what is found. It opens the libraries.
func (r *Registry) Catalog() library.Listing { return r.search().List() }

func (r *Registry) search() library.Search[plugin.Registry, []plugin.Definition] {
	builtIns := map[string][]plugin.Definition{}
	for _, definition := range r.All() {
		builtIns[library.Name(definition.Filename)] = []plugin.Definition{definition}
	}
	return library.Search[plugin.Registry, []plugin.Definition]{Kind: "GUI plugin", Places: r.places, BuiltIns: builtIns, Pick: pick, Report: r.report}
}

func (r *Registry) places(name string) []string {
	if r.getenv == nil {
		return []string{library.BuiltIn}
	}
	first, later := library.Listed(r.getenv, "GZ_GUI_PLUGIN_PATH"), slices.Concat(r.PluginPaths(), library.AtHome(r.getenv, "gui"))
	if slices.Contains(general, name) {
		return slices.Concat(first, later, []string{library.BuiltIn})
	}
	return slices.Concat(first, []string{library.BuiltIn}, later)
}

// pick puts first the plugin that the library's name stands for, and has it answer to that name.
func pick(held *plugin.Registry, name string) ([]plugin.Definition, bool) {
	definitions := held.All()
	if len(definitions) == 0 {
		return nil, false
	}
	at := max(slices.IndexFunc(definitions, func(d plugin.Definition) bool { return system.LibraryName(d.Filename) == system.LibraryName(name) }), 0)
	definitions[0], definitions[at] = definitions[at], definitions[0]
	definitions[0].Filename, definitions[0].Title = name, cmp.Or(definitions[0].Title, name)
	return definitions, true
}
