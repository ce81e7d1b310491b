package sdf

import (
	"errors"
	"io/fs"
	"math"
	"strings"

	"github.com/pergola-sim/pergola/server/mesh"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/server/xmlfile"
)

func (l *loading) readMesh(r *xmlfile.Reader) Geometry {
	g := Geometry{Shape: Mesh, URI: r.String("uri", ""), Scale: r.Vec3("scale", spatial.V(1, 1, 1)), Optimization: readOptimization(r)}
	g.Source.Path = l.needFile(r, "uri")
	if submesh := r.Child("submesh"); submesh.String("name", unsetName) != unsetName {
		g.Source.Submesh, g.Source.Center = submesh.String("name", ""), submesh.Bool("center", false)
	}
	if g.Mesh = l.loadMesh(r, "uri", g.Source); g.Mesh == nil {
		return Geometry{Shape: Empty}
	}
	switch {
	case max(math.Abs(g.Scale.X), math.Abs(g.Scale.Y), math.Abs(g.Scale.Z)) > maxLength:
		r.Report(r.Place("scale").Errorf("<scale> of <mesh> must be at most %g, found %s", maxLength, r.String("scale", "")))
	case zeros(g.Scale) > 0:
		return skipShape(r, "its <scale> has a zero")
	case len(g.Mesh.Parts) == 0:
		return skipShape(r, g.Source.Path+" has no faces")
	}
	return g
}

// loadMesh returns the mesh that a child of r names, or nil once that has been reported.
func (l *loading) loadMesh(r *xmlfile.Reader, name string, source mesh.Source) *mesh.Mesh {
	if source.Path == "" {
		return nil
	}
	found, known := l.assets.meshes[source]
	if !known {
		found.mesh, found.err = l.meshes.Load(source)
		l.assets.meshes[source] = found
	}
	loaded, err := found.mesh, found.err
	switch tag := r.Element().Name(); {
	case errors.As(err, new(*mesh.MissingSubmeshError)):
		r.Report(r.Place("submesh").Warningf("<%s> is not loaded: %v", tag, err))
	case errors.Is(err, fs.ErrNotExist) && strings.HasPrefix(source.Path, mesh.MemoryScheme):
		r.Report(r.Place(name).Warningf("<%s> is not loaded: %v", tag, err).Advise("a program must register it with the mesh manager first"))
	case err != nil:
		reportUnreadable(r, r.Place(name), tag, err)
	default:
		relay(r, r.Place(name), problemsOf(loaded, false))
	}
	return loaded
}

// problemsOf returns a mesh's notes, or else the faults of its materials.
func problemsOf(m *mesh.Mesh, faults bool) (problems problem.List) {
	for _, p := range m.Problems {
		if (p.Severity > problem.Note) == faults {
			problems.Add(p)
		}
	}
	return problems
}

// reportMaterials tells what is wrong with a mesh's own materials, the first time
// that something is to be drawn with them.
func (l *loading) reportMaterials(asker problem.Place, r *xmlfile.Reader, m *mesh.Mesh) {
	if m != nil && !l.assets.reported[m] {
		l.assets.reported[m] = true
		relay(r, asker, problemsOf(m, true))
	}
}

func readOptimization(r *xmlfile.Reader) Optimization {
	optimization := Optimization(attr(r.Element(), "optimization"))
	if optimization != "" && optimization != ConvexHull && optimization != ConvexDecomposition {
		r.Report(r.Element().Place().Warningf("the optimization of <mesh> is ignored: found %q, expected %s or %s",
			optimization, ConvexHull, ConvexDecomposition))
		return ""
	}
	return optimization
}

func readPolylines(geometry *xmlfile.Reader) Geometry {
	var polylines []mesh.Polyline
	for _, r := range geometry.Children("polyline") {
		polyline := mesh.Polyline{Height: readLength(r, "height", 1)}
		for _, point := range r.Children("point") {
			xy := point.Floats("")
			if len(xy) < 2 {
				point.Report(point.Element().Place().Errorf("<point> needs 2 values, found %d", len(xy)))
				return Geometry{Shape: Empty}
			}
			polyline.Points = append(polyline.Points, [2]float64(xy))
		}
		if len(polylines) > 0 && polyline.Height != polylines[0].Height {
			r.Report(r.Place("height").Notef("<height> is ignored, as in Gazebo: that of the first <polyline> counts"))
		}
		polylines = append(polylines, polyline)
	}
	extruded, err := mesh.Extrude(polylines)
	if err != nil {
		return skipShape(geometry.Child("polyline"), err.Error())
	}
	return Geometry{Shape: Polyline, Mesh: extruded, Scale: spatial.V(1, 1, 1)}
}
