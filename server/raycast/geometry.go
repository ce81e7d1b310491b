package raycast

import (
	"sync"

	"github.com/pergola-sim/pergola/server/mesh"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/spatial"
)

// form is a shape and the box around it.
type form struct {
	shape
	bounds box
}

// fitting is a form made to a geometry's size: stretched by scale, and then put at a pose.
type fitting struct {
	form
	scale vec
	pose  spatial.Pose
}

// lazyShape is built when a ray first comes near, so that what no sensor sees costs nothing.
type lazyShape func() shape

func (s lazyShape) cast(r *ray) bool { return s().cast(r) }

// library shares the forms of meshes and heightmaps among visuals. Each time that the
// scene is gathered it keeps only those that were asked for.
type library struct{ current, previous map[source]form }

type source struct {
	mesh    *mesh.Mesh
	heights *mesh.Heightmap
}

func (l *library) turnOver() { l.previous, l.current = l.current, map[source]form{} }

func (l *library) form(key source) form {
	f, known := l.current[key]
	if !known {
		if f, known = l.previous[key]; !known {
			f = key.form()
		}
		l.current[key] = f
	}
	return f
}

func (s source) form() (f form) {
	if s.mesh == nil {
		f.bounds.high = vec{X: float64(s.heights.Columns - 1), Y: float64(s.heights.Rows - 1), Z: 1}
		f.shape = lazyShape(sync.OnceValue(func() shape { return newTerrain(s.heights) }))
		return f
	}
	f.bounds.low, f.bounds.high = s.mesh.Bounds()
	f.shape = lazyShape(sync.OnceValue(func() shape { return NewMesh(s.mesh.Triangles(vec{X: 1, Y: 1, Z: 1})) }))
	return f
}

// fit returns false for a geometry that has nothing to meet.
func (l *library) fit(g *sdf.Geometry) (fitting, bool) {
	const thinnest = 1e-9 // a box with no thickness is still drawn
	f := fitting{form: form{bounds: unitBox}, scale: vec{X: g.Radius, Y: g.Radius, Z: g.Radius}, pose: spatial.Identity()}
	switch {
	case g.Mesh != nil:
		f.form, f.scale = l.form(source{mesh: g.Mesh}), g.Scale
		return f, true
	case g.Heightmap != nil:
		f.form = l.form(source{heights: g.Heightmap})
		f.scale, f.pose.Position = g.Size.Mul(reciprocal(f.bounds.high)), vec{X: -g.Size.X / 2, Y: -g.Size.Y / 2}
		if g.Terrain != nil {
			f.pose.Position = f.pose.Position.Add(g.Terrain.Offset)
		}
	case g.Shape == sdf.Box:
		f.shape, f.scale = cube{}, g.Size.Scale(0.5)
	case g.Shape == sdf.Sphere:
		f.shape = ball{}
	case g.Shape == sdf.Ellipsoid:
		f.shape, f.scale = ball{}, g.Radii
	case g.Shape == sdf.Cylinder:
		f.shape, f.scale.Z = cylinder{}, g.Length/2
	case g.Shape == sdf.Cone:
		f.shape, f.scale.Z = cone{}, g.Length/2
	case g.Shape == sdf.Capsule:
		half := max(g.Length, 0) / 2 / max(g.Radius, thinnest)
		f.form = form{capsule{half}, boxAround(vec{}, vec{X: 1, Y: 1, Z: 1 + half})}
	case g.Shape == sdf.Plane:
		f.form = form{square{}, boxAround(vec{}, vec{X: 1, Y: 1})}
		f.scale, f.pose.Rotation = vec{X: g.Size.X / 2, Y: g.Size.Y / 2, Z: 1}, spatial.Between(vec{Z: 1}, g.Normal)
	default:
		return f, false
	}
	f.scale = vec{X: max(f.scale.X, thinnest), Y: max(f.scale.Y, thinnest), Z: max(f.scale.Z, thinnest)}
	return f, true
}
