package shape

import (
	"github.com/pergola-sim/pergola/server/mesh"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/spatial"
)

// Library shares meshes between visuals. Its zero value is empty and ready.
type Library struct {
	meshes map[key]*Mesh
}

// Fitted is a mesh with the scale, and then the rotation, that give it the size
// and direction of a geometry.
type Fitted struct {
	Mesh *Mesh
	// Scale may be negative for a part of a mesh file.
	Scale    spatial.Vec3
	Rotation spatial.Quat
	// Radius is the largest radius of the shape's curves.
	Radius float64
	// Part is the part of a mesh file that Mesh shows, or nil.
	Part *mesh.Part
}

// key identifies a mesh.
type key struct {
	// shape is empty for the marker of a type of light.
	shape  sdf.Shape
	marker sdf.LightType
	// proportion is what scaling cannot give: half a capsule's length over its
	// radius, or the half angle of a spot light's marker.
	proportion float64
	// file and piece, which counts parts or tiles, only put meshes in order.
	file  string
	piece int
	part  *mesh.Part
	grid  terrainGrid
}

// thinnest stands in for a size of zero, which would leave a shape without normals.
const thinnest = 1e-6

// Pieces returns the meshes that draw a geometry, each to be released after use:
// one for a primitive, one for each part of a mesh, or the tiles of a heightmap.
func (l *Library) Pieces(g sdf.Geometry) []Fitted {
	switch {
	case g.Mesh != nil:
		return l.parts(g)
	case g.Heightmap != nil:
		return l.tiles(g)
	}
	if fitted, ok := l.primitive(g); ok {
		return []Fitted{fitted}
	}
	return nil
}

func (l *Library) primitive(g sdf.Geometry) (Fitted, bool) {
	k := key{shape: g.Shape}
	fitted := Fitted{Scale: spatial.V(g.Radius, g.Radius, g.Radius), Rotation: spatial.NoRotation(), Radius: g.Radius}
	switch g.Shape {
	case sdf.Sphere:
	case sdf.Box:
		fitted.Scale = g.Size
	case sdf.Plane:
		fitted.Scale = spatial.V(g.Size.X, g.Size.Y, 1)
		fitted.Rotation = spatial.Between(spatial.V(0, 0, 1), g.Normal)
	case sdf.Ellipsoid:
		k.shape, fitted.Scale, fitted.Radius = sdf.Sphere, g.Radii, max(g.Radii.X, g.Radii.Y, g.Radii.Z)
	case sdf.Cylinder, sdf.Cone:
		fitted.Scale.Z = g.Length
	case sdf.Capsule:
		k.proportion = max(g.Length, 0) / (2 * max(g.Radius, thinnest))
	default:
		return Fitted{}, false
	}
	if !fitted.Scale.IsFinite() || !fitted.Rotation.IsFinite() || !spatial.V(k.proportion, 0, 0).IsFinite() {
		return Fitted{}, false
	}
	fitted.Scale = spatial.V(max(fitted.Scale.X, thinnest), max(fitted.Scale.Y, thinnest), max(fitted.Scale.Z, thinnest))
	fitted.Mesh = l.acquire(k, func() *Mesh { return newPrimitive(k.shape, k.proportion) })
	return fitted, true
}

// Release gives up one use of a mesh. After the last it frees the mesh's OpenGL
// objects, so it must be called on the thread that drew them.
func (l *Library) Release(m *Mesh) {
	if m.users--; m.users > 0 {
		return
	}
	m.dispose()
	if l.meshes[m.key] == m {
		delete(l.meshes, m.key)
	}
}

func (l *Library) acquire(k key, create func() *Mesh) *Mesh {
	if l.meshes[k] == nil {
		if l.meshes == nil {
			l.meshes = make(map[key]*Mesh)
		}
		l.meshes[k] = create()
		l.meshes[k].key = k
	}
	l.meshes[k].users++
	return l.meshes[k]
}
