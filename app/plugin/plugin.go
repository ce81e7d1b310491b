// Package plugin is the contract for GUI plugins. Every panel and tool of the
// window is one, and the built-in ones use nothing that yours cannot.
//
// A plugin is a package with a function Register(*plugin.Registry). Its [LoadFunc],
// and every callback that it gives to its [Host], runs on the UI thread and must
// not wait. A plugin that panics is switched off and reported.
package plugin

import (
	"cmp"
	"slices"

	"fyne.io/fyne/v2"

	"github.com/pergola-sim/pergola/server/system"
	"github.com/pergola-sim/pergola/server/xmlfile"
)

// LoadFunc starts a plugin. It returns what the plugin's card shows, or nil if it
// needs no card. The parameters are the children of its <plugin> element: the
// window reports those that are malformed or that the plugin did not ask for.
type LoadFunc func(host Host, parameters *xmlfile.Reader) (fyne.CanvasObject, error)

// Definition tells the window how to load a plugin.
type Definition struct {
	// Filename is what a <plugin> names, such as "ImageDisplay".
	Filename string
	// Title names the plugin in the menu, and its card unless <title> does.
	Title string
	// Summary says in a few words what it does, and Group where the Plugins menu lists it.
	Summary string
	Group   Group
	// Size is that of the floating card, unless its properties give one.
	Size fyne.Size
	// Compact says that it has no use for more than that height, even while it is docked.
	Compact bool
	// Main asks for the window's large area while the card is docked.
	Main bool
	// Below asks for the row under that area, and not the column beside it.
	Below bool
	// Many allows more than one at a time.
	Many bool
	Load LoadFunc
}

// Registry holds the plugins that a window can load. The zero value is empty and
// ready to use.
type Registry struct {
	definitions []Definition
	folders     []string
}

// Add offers a plugin, in place of any other of the same filename.
func (r *Registry) Add(definition Definition) {
	definition.Title = cmp.Or(definition.Title, definition.Filename)
	r.definitions = append(slices.DeleteFunc(r.definitions, named(definition.Filename)), definition)
	slices.SortFunc(r.definitions, func(a, b Definition) int { return cmp.Compare(a.Title, b.Title) })
}

// Find returns the plugin that was added under a filename, which may be spelt as a library's: "libShapes.so".
func (r *Registry) Find(filename string) (Definition, bool) {
	if at := slices.IndexFunc(r.definitions, named(filename)); at >= 0 {
		return r.definitions[at], true
	}
	return Definition{}, false
}

// All returns the plugins in the order of their titles.
func (r *Registry) All() []Definition { return slices.Clone(r.definitions) }

// AddPluginPath adds a folder in which libraries are sought after the simulator's own plugins.
func (r *Registry) AddPluginPath(folder string) { r.folders = append(r.folders, folder) }

// PluginPaths returns the folders that were added.
func (r *Registry) PluginPaths() []string { return slices.Clone(r.folders) }

func named(filename string) func(Definition) bool {
	return func(d Definition) bool { return system.LibraryName(d.Filename) == system.LibraryName(filename) }
}
