package shape

import (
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
	Mesh     *Mesh
	Scale    spatial.Vec3
	Rotation spatial.Quat
	// Radius is the largest radius of the shape's curves.
	Radius float64
}

// key identifies a mesh: a primitive, or else the marker of a type of light.
type key struct {
	shape  sdf.Shape
	marker sdf.LightType
	// proportion is what scaling cannot give: half a capsule's length over its
	// radius, or the half angle of a spot light's marker.
	proportion float64
}

// thinnest stands in for a size of zero, which would leave a shape without normals.
const thinnest = 1e-6

// Primitive returns the mesh of a geometry, to be released after use. It reports
// false for a geometry that has nothing to draw.
func (l *Library) Primitive(g sdf.Geometry) (Fitted, bool) {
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
	fitted.Mesh = l.acquire(k)
	return fitted, true
}

// Release gives up one use of a mesh. After the last it frees the mesh's OpenGL
// objects, so it must be called on the thread that drew them.
func (l *Library) Release(mesh *Mesh) {
	if mesh.users--; mesh.users == 0 {
		mesh.dispose()
		delete(l.meshes, mesh.key)
	}
}

func (l *Library) acquire(k key) *Mesh {
	mesh := l.meshes[k]
	if mesh == nil {
		if l.meshes == nil {
			l.meshes = make(map[key]*Mesh)
		}
		mesh = newMesh(k)
		l.meshes[k] = mesh
	}
	mesh.users++
	return mesh
}

func (k key) describe() *Mesh {
	if k.marker != "" {
		return describeMarker(k.marker, k.proportion)
	}
	return describePrimitive(k.shape, k.proportion)
}
