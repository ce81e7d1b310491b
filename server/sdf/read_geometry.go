package sdf

import (
	"slices"
	"strings"

	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/server/xmlfile"
)

// readGeometry reads the <geometry> of a collision or visual.
func (l *loading) readGeometry(part *xmlfile.Reader) Geometry {
	r := chooseShape(part)
	if r == nil {
		return Geometry{Shape: Empty}
	}
	g := Geometry{Shape: Shape(r.Element().Name())}
	switch g.Shape {
	case Box:
		g.Size = readLengths(r, "size")
	case Sphere:
		g.Radius = readLength(r, "radius", 1)
	case Cylinder, Cone:
		g.Radius, g.Length = readLength(r, "radius", 1), readLength(r, "length", 1)
	case Capsule:
		g.Radius, g.Length = readLength(r, "radius", 0.5), readLength(r, "length", 1)
	case Ellipsoid:
		g.Radii = readLengths(r, "radii")
	case Plane:
		g.Normal, g.Size = readDirection(r, "normal", spatial.V(0, 0, 1)), readPlaneSize(r)
	case Mesh:
		return l.readMesh(r)
	case Polyline:
		return readPolylines(part.Child("geometry"))
	case Heightmap:
		return l.readHeightmap(r, part.Element().Name() == "visual")
	case Empty:
	default:
		return skipShape(r, "Pergola does not have it")
	}
	if size := zeroSize(g); size != "" {
		if part.Element().Name() == "collision" {
			r.Report(r.Place(size).Errorf("<%s> of <%s> must be above 0 in a <collision>, found %s", size, g.Shape, r.String(size, "")))
		} else {
			r.Report(r.Place(size).Notef("<%s> is not drawn, as its <%s> is zero", g.Shape, size))
		}
		return Geometry{Shape: Empty}
	}
	return g
}

// shapesByRank is the order in which Gazebo looks for a shape in a <geometry>.
var shapesByRank = strings.Fields("box capsule cone cylinder ellipsoid plane sphere mesh heightmap polyline image empty")

func chooseShape(part *xmlfile.Reader) *xmlfile.Reader {
	geometry := part.Child("geometry")
	chosen := slices.IndexFunc(shapesByRank, func(shape string) bool { return geometry.Element().Child(shape) != nil })
	if chosen < 0 {
		part.Report(part.Place("geometry").Warningf("<%s> is not loaded: it needs a <geometry> with a shape, such as <box>", part.Element().Name()))
		return nil
	}
	for _, other := range shapesByRank[chosen+1:] {
		if element := geometry.Element().Child(other); element != nil {
			part.Report(element.Place().Notef("<%s> is ignored, as in Gazebo: its <geometry> is a <%s>", other, shapesByRank[chosen]))
		}
	}
	return geometry.Child(shapesByRank[chosen])
}

// zeroSize names the size that leaves a shape without a surface, if any does. A
// flat box or cylinder has one.
func zeroSize(g Geometry) string {
	switch {
	case g.Shape == Box && zeros(g.Size) > 1:
		return "size"
	case g.Shape == Ellipsoid && zeros(g.Radii) > 0:
		return "radii"
	case g.Radius == 0 && slices.Contains([]Shape{Sphere, Cylinder, Capsule, Cone}, g.Shape):
		return "radius"
	case g.Shape == Cone && g.Length == 0:
		return "length"
	}
	return ""
}

func zeros(v spatial.Vec3) (count int) {
	for _, value := range []float64{v.X, v.Y, v.Z} {
		if value == 0 {
			count++
		}
	}
	return count
}

func readLength(r *xmlfile.Reader, name string, fallback float64) float64 {
	if length := r.Float(name, fallback); checkLengths(r, name, length) {
		return length
	}
	return fallback
}

func readLengths(r *xmlfile.Reader, name string) spatial.Vec3 {
	fallback := spatial.V(1, 1, 1)
	if v := r.Vec3(name, fallback); checkLengths(r, name, v.X, v.Y, v.Z) {
		return v
	}
	return fallback
}

func readPlaneSize(r *xmlfile.Reader) spatial.Vec3 {
	size := r.Floats("size")
	if len(size) == 1 {
		r.Report(r.Place("size").Errorf("<size> of <plane> needs 2 values, found 1"))
	}
	if len(size) < 2 || !checkLengths(r, "size", size[0], size[1]) {
		return spatial.V(1, 1, 0)
	}
	return spatial.V(size[0], size[1], 0)
}

func checkLengths(r *xmlfile.Reader, name string, lengths ...float64) bool {
	shape := r.Element().Name()
	switch {
	case slices.Min(lengths) < 0:
		r.Report(r.Place(name).Errorf("<%s> of <%s> cannot be negative, found %s", name, shape, r.String(name, "")))
	case slices.Max(lengths) > maxLength:
		r.Report(r.Place(name).Errorf("<%s> of <%s> must be at most %g m, found %s", name, shape, maxLength, r.String(name, "")))
	default:
		return true
	}
	return false
}

// skipShape warns of a shape that is left out, and returns what stands in for it.
func skipShape(r *xmlfile.Reader, reason string) Geometry {
	r.Report(r.Place("uri").Warningf("<%s> is not loaded: %s", r.Element().Name(), reason))
	return Geometry{Shape: Empty}
}
