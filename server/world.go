package server

import (
	"context"
	"errors"
	"io/fs"
	"slices"
	"strings"

	"github.com/pergola-sim/pergola/assets"
	"github.com/pergola-sim/pergola/server/fuel"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/resource"
	"github.com/pergola-sim/pergola/server/sdf"
)

const (
	emptyWorld       = "empty"
	defaultWorldName = "default"
)

// newFinder returns a finder whose downloads last until stopDownloads.
func (s *Server) newFinder() *resource.Finder {
	var lifetime context.Context
	lifetime, s.stopDownloads = context.WithCancel(context.Background())
	client := fuel.NewClient(fuel.Options{
		Download: s.config.Download, Getenv: s.config.Getenv, Progress: s.config.Progress, Report: s.reporter.report,
	})
	return resource.NewFinder(s.paths.getenv).WithFuel(lifetime, client)
}

// loadWorld reads what a config names. It returns the errors and reports the rest.
func loadWorld(config Config, loader sdf.Loader, report problem.Reporter) (*sdf.World, error) {
	document, problems := loadDocument(config, loader)
	if document != nil && document.World == nil {
		var found problem.List
		document, found = inEmptyWorld(document, loader)
		problems.Add(found...)
	}
	for _, p := range problems {
		if p.Severity < problem.Error {
			report(p)
		}
	}
	if err := problems.Err(); err != nil {
		return nil, err
	}
	return document.World, nil
}

func loadDocument(config Config, loader sdf.Loader) (*sdf.Document, problem.List) {
	switch {
	case config.SDF != "":
		return loader.Parse([]byte(config.SDF), "(SDF text)")
	case config.File == "":
		return &sdf.Document{}, nil
	}
	path, err := loader.Finder.World(config.File)
	if err == nil {
		return loader.Load(path)
	}
	if !errors.Is(err, fs.ErrNotExist) {
		return nil, problem.From(err, problem.Place{File: config.File})
	}
	if content, ok := assets.World(config.File); ok {
		return loader.Parse(content, builtInFile(config.File))
	}
	notFound := problem.From(err, problem.Place{File: config.File})[0]
	notFound.Advice = strings.TrimPrefix(notFound.Advice+"; the built-in examples are "+strings.Join(assets.Worlds(), ", "), "; ")
	return nil, problem.List{notFound}
}

func builtInFile(name string) string {
	return "(built-in " + strings.TrimSuffix(name, ".sdf") + ".sdf)"
}

// inEmptyWorld puts a document's model, light or actor, if it has one, on the ground under the sun.
func inEmptyWorld(guest *sdf.Document, loader sdf.Loader) (*sdf.Document, problem.List) {
	content, _ := assets.World(emptyWorld)
	host, problems := loader.Parse(content, builtInFile(emptyWorld))
	if host == nil {
		return nil, problems
	}
	world := host.World
	world.Name = defaultWorldName
	makeRoom := func(name string) {
		world.Models = slices.DeleteFunc(world.Models, func(m *sdf.Model) bool { return m.Name == name })
		world.Lights = slices.DeleteFunc(world.Lights, func(l *sdf.Light) bool { return l.Name == name })
	}
	if guest.Model != nil {
		makeRoom(guest.Model.Name)
		world.Models = append(world.Models, guest.Model)
	}
	if guest.Light != nil {
		makeRoom(guest.Light.Name)
		world.Lights = append(world.Lights, guest.Light)
	}
	if guest.Actor != nil {
		makeRoom(guest.Actor.Name)
		world.Actors = append(world.Actors, guest.Actor)
	}
	return host, problems
}
