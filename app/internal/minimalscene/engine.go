package minimalscene

import (
	"errors"
	"slices"

	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/rendering"
	"github.com/pergola-sim/pergola/server/system"
	"github.com/pergola-sim/pergola/server/xmlfile"
)

// Engines says which render engine draws the view, if it is not the one that the plugin's <engine> names.
type Engines struct {
	// Chosen, unless it is empty, replaces the plugin's <engine>.
	Chosen string
	// Find returns an engine that is not built in.
	Find func(name string) (rendering.Factory, error)
}

// read returns the engine that is asked for and its name, or nil for g3n.
func (e Engines) read(parameters *xmlfile.Reader) (rendering.Factory, string) {
	parameters.Skip("scene") // It names the scene among several, and there is one.
	if api := parameters.String("graphics_api", "opengl"); api != "opengl" {
		parameters.Report(parameters.Place("graphics_api").Warningf("the graphics API %q is ignored", api).Advise("OpenGL is used"))
	}
	name, place := parameters.String("engine", "g3n"), parameters.Place("engine")
	if e.Chosen != "" {
		name, place = e.Chosen, problem.Place{}
	}
	if slices.Contains([]string{"ogre", "ogre2", "g3n", "gz-rendering-ogre", "gz-rendering-ogre2"}, system.LibraryName(name)) {
		return nil, name
	}
	var factory rendering.Factory
	err := errors.New("there is no such engine")
	if e.Find != nil {
		factory, err = e.Find(name)
	}
	if err != nil {
		parameters.Report(place.Warningf("render engine %q not loaded: %s", name, problem.From(err, place)[0].Message).
			Advise("g3n is used, which ogre and ogre2 also mean"))
		return nil, name
	}
	return factory, name
}
