package sdf

import (
	"errors"
	"path/filepath"
	"runtime"
	"strings"
	"sync"

	"github.com/pergola-sim/pergola/server/mesh"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/xmlfile"
)

// assets remembers what one load has looked up, since a world may ask thousands of times.
type assets struct {
	files   map[target]foundFile
	meshes  map[mesh.Source]foundMesh
	scripts map[scriptUse]foundScript
	clips   map[clipUse]foundClip
	// reported holds the meshes whose problems are among the load's.
	reported map[*mesh.Mesh]bool
}

type foundFile struct {
	path string
	err  error
}

type foundMesh struct {
	mesh *mesh.Mesh
	err  error
}

func newAssets() assets {
	return assets{
		files: map[target]foundFile{}, scripts: map[scriptUse]foundScript{}, clips: map[clipUse]foundClip{},
		meshes: map[mesh.Source]foundMesh{}, reported: map[*mesh.Mesh]bool{},
	}
}

// findFile returns the absolute path of the file that an element's text names.
func (l *loading) findFile(e *xmlfile.Element) (string, error) {
	found, known := l.assets.files[fileTarget(e)]
	if !known {
		found = l.searchFile(e)
		l.assets.files[fileTarget(e)] = found
	}
	return found.path, found.err
}

func fileTarget(e *xmlfile.Element) target { return target{e.Text(), filepath.Dir(e.Place().File)} }

func (l *loading) searchFile(e *xmlfile.Element) (found foundFile) {
	if strings.HasPrefix(e.Text(), mesh.MemoryScheme) {
		return foundFile{path: e.Text()}
	}
	if found.path, found.err = l.finder.File(e.Text(), e.Place().File); found.err == nil {
		found.path, found.err = filepath.Abs(found.path)
	}
	return found
}

// needFile returns the file that a child of r names, or "" once it has reported an error.
func (l *loading) needFile(r *xmlfile.Reader, name string) string {
	if r.String(name, "") == "" {
		r.Report(r.Place(name).Errorf("<%s> needs a <%s>", r.Element().Name(), name))
		return ""
	}
	path, err := l.findFile(r.Element().Child(name))
	if err != nil {
		r.Report(r.Place(name).Errorf("<%s> of <%s>: %v", name, r.Element().Name(), err))
		return ""
	}
	return path
}

// preloadMeshes finds and parses a world's meshes on all cores. The results, and any
// errors, wait in the manager until the descriptions are read.
func (l *loading) preloadMeshes(world *frame) {
	var uris []*xmlfile.Element
	seen := map[target]bool{}
	visitMeshURIs(world, func(uri *xmlfile.Element) {
		if uri.Text() != "" && !seen[fileTarget(uri)] {
			seen[fileTarget(uri)], uris = true, append(uris, uri)
		}
	})
	found := make([]foundFile, len(uris))
	cores := make(chan struct{}, runtime.GOMAXPROCS(0))
	var workers sync.WaitGroup
	for i, uri := range uris {
		cores <- struct{}{}
		workers.Go(func() {
			defer func() { <-cores }()
			if found[i] = l.searchFile(uri); found[i].err == nil {
				_, _ = l.meshes.Load(mesh.Source{Path: found[i].path})
			}
		})
	}
	workers.Wait()
	for i, uri := range uris {
		l.assets.files[fileTarget(uri)] = found[i]
	}
}

func visitMeshURIs(f *frame, visit func(*xmlfile.Element)) {
	if f.kind == linkKind || f.isActor() {
		for _, part := range f.r.Element().Children("") {
			visit(part.Child("geometry").Child("mesh").Child("uri"))
			if f.isActor() {
				visit(part.Child("filename"))
			}
		}
	}
	if f.scope != nil && !f.scope.merged { // a merged model has lent its members to its holder
		for _, member := range f.scope.members {
			visitMeshURIs(member, visit)
		}
	}
}

// reportUnreadable gives an error for a damaged file, and a warning for one of a kind
// that Pergola does not read.
func reportUnreadable(r *xmlfile.Reader, place problem.Place, what string, err error) {
	if errors.Is(err, errors.ErrUnsupported) {
		r.Report(place.Warningf("<%s> is not loaded: %v", what, err))
	} else {
		r.Report(place.Errorf("<%s> cannot be read: %v", what, err))
	}
}

// relay reports the problems of another file at the line that asked for it.
func relay(r *xmlfile.Reader, asker problem.Place, problems problem.List) {
	for _, p := range problems {
		if p.Place.File != "" {
			p.Message = p.Place.String() + ": " + p.Message
		}
		p.Place = asker
		r.Report(p)
	}
}

// readTexture returns the picture that a child of r names, or nil. As in Gazebo, a
// world runs without a picture that is missing.
func (l *loading) readTexture(r *xmlfile.Reader, name string) *mesh.Texture {
	if uri := r.String(name, ""); uri == "" || uri == unsetName {
		return nil
	}
	path, err := l.findFile(r.Element().Child(name))
	if err != nil {
		r.Report(r.Place(name).Warningf("<%s> is not loaded: %v", name, err))
		return nil
	}
	texture, err := l.meshes.Texture(path)
	if err != nil {
		reportUnreadable(r, r.Place(name), name, err)
	}
	return texture
}

// unsetName is what Gazebo's tools write for a text that has no value.
const unsetName = "__default__"
