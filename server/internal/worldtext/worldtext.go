// Package worldtext writes a running world as SDF.
//
// It starts from the text of the world's file, so comments, layout, plugins, includes
// and whatever Pergola does not interpret are kept. It takes out what was deleted and
// adds what was inserted. Then it loads that text, mends whatever comes out different
// from the running world, and loads it again until nothing does. So a pose that is
// relative to something that has moved is found and mended like any other.
package worldtext

import (
	"cmp"
	"path/filepath"
	"slices"

	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/sdf"
)

// maxRounds is far more than it takes: each round mends all that it finds.
const maxRounds = 12

// Options says how a world is written.
type Options struct {
	// Loaded is the description that the world was made from.
	Loaded *sdf.World
	// FirstFactor is the real-time factor that the run began with. While it holds, the file keeps its own.
	FirstFactor float64
	// Loader needs a Finder that does not download.
	Loader sdf.Loader
	// Path is the file that the text is for. Without one, relative paths are made absolute.
	Path string
	// Expand says which included models to write out in full.
	Expand func(model string) bool
}

// writer is the state of one attempt at the text.
type writer struct {
	Options
	live ecs.View
	// foreign holds the names of the top-level models whose text came from another
	// file, which may be of another version.
	foreign map[string]bool
	// outgrown holds the top-level entities that have changed in a way that their include cannot tell.
	outgrown map[ecs.Entity]bool
	problems problem.List
}

// Write returns the world as an SDF document, and warnings of what that lacks. After
// an error, the text is as far as it got, and would not open.
func Write(view ecs.View, options Options) (string, problem.List) {
	outgrown := map[ecs.Entity]bool{}
	for {
		known := len(outgrown)
		w := &writer{Options: options, live: view, foreign: map[string]bool{}, outgrown: outgrown}
		if text, problems := w.write(); len(outgrown) == known {
			return text, problems
		}
	}
}

// write adds to outgrown what it could not reach, which another attempt may write out in full.
func (w *writer) write() (string, problem.List) {
	text := w.assemble()
	for range maxRounds {
		document, problems := w.Loader.Parse([]byte(text), cmp.Or(w.Path, "(generated world)"))
		if document == nil {
			return text, slices.DeleteFunc(problems, func(p problem.Problem) bool { return p.Severity < problem.Error })
		}
		if w.Path != "" && slices.ContainsFunc(document.Files[1:], func(file string) bool { return sameFile(file, w.Path) }) {
			return text, problem.List{problem.Place{File: w.Path}.Errorf("the world includes this file, so it cannot be saved over it").
				Advise("choose another name")}
		}
		r := newRound(w, document)
		if r.compareWorld(); !r.finish() {
			for _, e := range r.unreached {
				w.outgrown[e] = true
			}
			return text, append(w.problems, r.warnings...)
		}
		text = r.revision.Document(document.Root)
	}
	return text, append(w.problems, problem.Place{File: w.Path}.Warningf("some edits may be missing: the saved world does not come out as the running one"))
}

// File returns the file that a world was read from, or "" if it has none.
func File(view ecs.View) string {
	file := component.Element.Of(view, component.WorldEntity(view)).Place().File
	if !isFile(file) {
		return ""
	}
	return absolute(file)
}

func absolute(path string) string {
	if full, err := filepath.Abs(path); err == nil {
		return full
	}
	return path
}
