package shape

import (
	"math"

	"github.com/g3n/engine/geometry"
	"github.com/g3n/engine/gls"
	"github.com/g3n/engine/math32"

	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/spatial"
)

func newPrimitive(shape sdf.Shape, proportion float64) *Mesh {
	m := &Mesh{Mode: gls.TRIANGLES}
	switch shape {
	case sdf.Box:
		m.HalfSize, m.build = spatial.V(0.5, 0.5, 0.5), box
	case sdf.Plane:
		m.HalfSize, m.build = spatial.V(0.5, 0.5, 0), plane
	case sdf.Cylinder:
		m.HalfSize, m.gap, m.build = spatial.V(1, 1, 0.5), 1, cylinder
	case sdf.Cone:
		m.HalfSize, m.gap, m.build = spatial.V(1, 1, 0.5), 1, cone
	case sdf.Capsule:
		m.HalfSize, m.gap = spatial.V(1, 1, 1+proportion), 2
		m.build = func(segments int, radius float64) outline { return capsule(segments, radius, proportion) }
	default:
		m.HalfSize, m.gap, m.build = spatial.V(1, 1, 1), 2, sphere
	}
	m.pickAt(pickingLevel)
	return m
}

// wrapping turns g3n's texture coordinates of a vertex into those that lay a
// texture on the shape as Gazebo does.
type wrapping func(u, v float64, position, normal spatial.Vec3) (float64, float64)

// add appends a g3n geometry, moved by transform.
func (o *outline) add(part *geometry.Geometry, transform *math32.Matrix4, wrap wrapping) {
	part.ApplyMatrix(transform)
	positions, normals := *part.VBO(gls.VertexPosition).Buffer(), *part.VBO(gls.VertexNormal).Buffer()
	uvs := *part.VBO(gls.VertexTexcoord).Buffer()
	for _, index := range part.Indices() {
		o.indices.Append(uint32(len(o.positions)/3) + index)
	}
	for i := range len(positions) / 3 {
		position, normal := vectorAt(positions, i), vectorAt(normals, i)
		u, v := wrap(float64(uvs[2*i]), float64(uvs[2*i+1]), position, normal)
		o.addVertex(position, normal)
		o.texcoords.Append(float32(u), float32(v))
	}
}

// upright turns one of g3n's shapes, which lie along Y, to lie along Z, and raises it.
func upright(rise float64) *math32.Matrix4 {
	return math32.NewMatrix4().Set(
		1, 0, 0, 0,
		0, 0, -1, 0,
		0, 1, 0, float32(rise),
		0, 0, 0, 1,
	)
}

func box(int, float64) (o outline) {
	o.add(geometry.NewCube(1), math32.NewMatrix4(), func(_, _ float64, p, normal spatial.Vec3) (float64, float64) {
		if math.Abs(normal.Z) > 0.5 {
			return 0.5 - p.Y, 0.5 - normal.Z*p.X
		}
		return 0.5 + unitZ.Cross(normal).Dot(p), 0.5 - p.Z
	})
	return o
}

func plane(int, float64) (o outline) {
	o.add(geometry.NewPlane(1, 1), math32.NewMatrix4(), func(_, _ float64, p, _ spatial.Vec3) (float64, float64) {
		return 0.5 + p.X, 0.5 - p.Y
	})
	return o
}

// sphere has its poles on Y, like Gazebo's.
func sphere(segments int, radius float64) (o outline) {
	globe := geometry.NewSphereSector(radius, segments, segments/2, math.Pi/2, 2*math.Pi, 0, math.Pi)
	o.add(globe, math32.NewMatrix4(), band(0, 1))
	return o
}

func cylinder(segments int, radius float64) (o outline) {
	o.add(geometry.NewCylinderSector(radius, 1, segments, 1, math.Pi, 2*math.Pi, true, true), upright(0), clockwise)
	return o
}

// cone is cut into rings, since long triangles that meet at the tip shade in streaks.
func cone(segments int, radius float64) (o outline) {
	o.add(geometry.NewConeSector(radius, 1, segments, min(segments/4, 12), math.Pi, 2*math.Pi, true), upright(0), clockwise)
	return o
}

func capsule(segments int, radius, halfLength float64) (o outline) {
	dome := func(fromPole float64) *geometry.Geometry {
		return geometry.NewSphereSector(radius, segments, segments/4, -math.Pi/2, 2*math.Pi, fromPole, math.Pi/2)
	}
	o.add(dome(0), upright(halfLength), band(0, 1.0/3))
	o.add(dome(math.Pi/2), upright(-halfLength), band(2.0/3, 1))
	if halfLength > 0 {
		tube := geometry.NewCylinderSector(radius, 2*halfLength, segments, 1, math.Pi, 2*math.Pi, false, false)
		o.add(tube, upright(0), band(2.0/3, 1.0/3))
	}
	return o
}

// band wraps the rows of a texture between two heights round a shape.
func band(from, to float64) wrapping {
	return func(u, v float64, _, _ spatial.Vec3) (float64, float64) { return u, from + v*(to-from) }
}

func clockwise(u, v float64, _, _ spatial.Vec3) (float64, float64) { return 1 - u, v }
