package sdf

import (
	"cmp"
	"os"
	"slices"

	"github.com/pergola-sim/pergola/server/mesh"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/resource"
	"github.com/pergola-sim/pergola/server/xmlfile"
)

// Loader reads SDF and URDF files. Goroutines may share it.
type Loader struct {
	// Finder finds includes and meshes. If it is nil, the environment's paths are used.
	Finder *resource.Finder
	// Meshes reads meshes and textures, and knows those that "name://" stands for.
	// If it is nil, each load has a manager of its own.
	Meshes *mesh.Manager
}

// Load reads a file, or the file that a model folder's model.config names. It
// returns every problem found; if one is an error, the document is nil.
func (loader Loader) Load(path string) (*Document, problem.List) {
	l := loader.start()
	l.warnOfStandIn(path, problem.Place{})
	return l.finish(l.document(l.open(path)))
}

// Parse is like [Loader.Load] for a text. The name stands for its file in
// problems, and relative URIs are sought beside it.
func (loader Loader) Parse(data []byte, name string) (*Document, problem.List) {
	l := loader.start()
	xml, err := xmlfile.Parse(data, name)
	return l.finish(l.document(l.newSource(name, xml, err)))
}

// loading is the state of one load, which has three stages. Each file is checked
// against the vocabulary when it is opened. Then every frame is declared, which
// expands the includes. Last, the descriptions are read, and frames are resolved
// as they are needed.
type loading struct {
	finder *resource.Finder
	meshes *mesh.Manager
	assets assets
	// sources holds each file by its real path, and targets by how it was included.
	sources map[string]*source
	targets map[target]lookup
	files   []string
	// including is the chain of files being expanded.
	including []*source
	// work counts what the includes have expanded to.
	work int
	// entities counts those declared so far. tooLarge is set once either count is past its limit.
	entities int
	tooLarge bool
	// unknowns counts the elements that have been reported as not known.
	unknowns int

	// resolving is the chain of frames being resolved.
	resolving   []*frame
	suggestions int
	massless    []*frame

	readers  []*xmlfile.Reader
	problems problem.List
}

func (loader Loader) start() *loading {
	finder := loader.Finder
	if finder == nil {
		finder = resource.NewFinder(os.Getenv)
	}
	return &loading{
		finder: finder, meshes: cmp.Or(loader.Meshes, &mesh.Manager{}), assets: newAssets(),
		sources: map[string]*source{}, targets: map[target]lookup{},
	}
}

// newReader returns a reader whose problems are among the load's.
func (l *loading) newReader(element *xmlfile.Element) *xmlfile.Reader {
	reader := xmlfile.NewReader(element)
	l.readers = append(l.readers, reader)
	return reader
}

func (l *loading) document(file *source) *Document {
	if file == nil {
		return nil
	}
	content := l.content(file)
	if content == nil {
		return nil
	}
	l.including = []*source{file}
	document := &Document{Root: file.root}
	r := l.newReader(content)
	world := newWorld(r, file.version)
	if content.Name() == "world" {
		r.About(attr(content, "name"))
		l.declareMembers(world)
	} else {
		l.declare(world, r)
	}
	if l.tooLarge {
		return nil
	}
	if l.preloadMeshes(world); content.Name() == "world" {
		document.World = l.readWorld(world)
	} else {
		l.readAlone(world, document)
	}
	l.checkMassless()
	document.Files = l.files
	return document
}

// readAlone reads the model, light or actor of a file that has no world.
func (l *loading) readAlone(world *frame, document *Document) {
	models, lights, actors := l.readModels(world), l.readWorldLights(world), l.readActors(world)
	switch {
	case len(models) > 0:
		document.Model = models[0]
	case len(lights) > 0:
		document.Light = lights[0]
	case len(actors) > 0:
		document.Actor = actors[0]
	case !world.scope.failed:
		world.r.Report(world.place().Errorf("the file has no world, model, light or actor that Pergola can load"))
	}
}

// finish gathers the problems in order of file and line. One that repeats, because
// its file is included many times, is kept once.
func (l *loading) finish(document *Document) (*Document, problem.List) {
	for _, reader := range l.readers {
		l.problems.Add(reader.Problems()...)
	}
	seen := map[problem.Problem]bool{}
	problems := slices.DeleteFunc(l.problems, func(p problem.Problem) bool {
		if p.Place.File != l.files[0] {
			p.Entity = ""
		}
		p.Advice = ""
		repeated := seen[p]
		seen[p] = true
		return repeated
	})
	rank := make(map[string]int, len(l.files))
	for i, file := range l.files {
		rank[file] = i
	}
	slices.SortStableFunc(problems, func(a, b problem.Problem) int {
		return cmp.Or(cmp.Compare(rank[a.Place.File], rank[b.Place.File]), cmp.Compare(a.Place.Line, b.Place.Line))
	})
	if problems.Has(problem.Error) {
		return nil, problems
	}
	return document, problems
}
