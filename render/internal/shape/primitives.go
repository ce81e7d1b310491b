package shape

import (
	"math"

	"github.com/g3n/engine/geometry"
	"github.com/g3n/engine/gls"
	"github.com/g3n/engine/math32"

	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/spatial"
)

func describePrimitive(shape sdf.Shape, proportion float64) *Mesh {
	mesh := &Mesh{Mode: gls.TRIANGLES}
	switch shape {
	case sdf.Box:
		mesh.HalfSize, mesh.build = spatial.V(0.5, 0.5, 0.5), box
	case sdf.Plane:
		mesh.HalfSize, mesh.build = spatial.V(0.5, 0.5, 0), plane
	case sdf.Cylinder:
		mesh.HalfSize, mesh.gap, mesh.build = spatial.V(1, 1, 0.5), 1, cylinder
	case sdf.Cone:
		mesh.HalfSize, mesh.gap, mesh.build = spatial.V(1, 1, 0.5), 1, cone
	case sdf.Capsule:
		mesh.HalfSize, mesh.gap = spatial.V(1, 1, 1+proportion), 2
		mesh.build = func(segments int, radius float64) outline { return capsule(segments, radius, proportion) }
	default:
		mesh.HalfSize, mesh.gap, mesh.build = spatial.V(1, 1, 1), 2, sphere
	}
	return mesh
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
	o.add(geometry.NewCube(1), math32.NewMatrix4())
	return o
}

func plane(int, float64) (o outline) {
	o.add(geometry.NewPlane(1, 1), math32.NewMatrix4())
	return o
}

func sphere(segments int, radius float64) (o outline) {
	o.add(geometry.NewSphere(radius, segments, segments/2), upright(0))
	return o
}

func cylinder(segments int, radius float64) (o outline) {
	o.add(geometry.NewCylinder(radius, 1, segments, 1, true, true), upright(0))
	return o
}

// cone is cut into rings, since long triangles that meet at the tip shade in streaks.
func cone(segments int, radius float64) (o outline) {
	o.add(geometry.NewCone(radius, 1, segments, min(segments/4, 12), true), upright(0))
	return o
}

func capsule(segments int, radius, halfLength float64) (o outline) {
	dome := func(fromPole float64) *geometry.Geometry {
		return geometry.NewSphereSector(radius, segments, segments/4, 0, 2*math.Pi, fromPole, math.Pi/2)
	}
	o.add(dome(0), upright(halfLength))
	o.add(dome(math.Pi/2), upright(-halfLength))
	if halfLength > 0 {
		o.add(geometry.NewCylinder(radius, 2*halfLength, segments, 1, false, false), upright(0))
	}
	return o
}
