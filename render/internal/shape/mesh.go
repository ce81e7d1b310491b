// Package shape turns SDF geometries into g3n geometries, shared between
// visuals and at several levels of detail.
package shape

import (
	"cmp"
	"math"

	"github.com/g3n/engine/geometry"

	"github.com/pergola-sim/pergola/server/raycast"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/spatial"
)

// segmentCounts is how many sides a circle has at each level of detail. All are
// multiples of four, so that a shape reaches its full size along each axis.
var segmentCounts = [...]int{8, 12, 16, 20, 24, 32, 40, 48, 64, 96, 128, 192, 256}

// pickingLevel is within a thousandth of the radius of the true surface.
const pickingLevel = 9

// Hull is the level of detail of a [Mesh.Traceable] mesh at which a shader finds the true
// surface within a few triangles: a unit square for a sphere, or a unit cube for a cylinder.
const Hull = len(segmentCounts)

// Mesh is a primitive of unit size or a piece of a larger shape, which each visual scales.
type Mesh struct {
	// Mode is gls.TRIANGLES or gls.LINES.
	Mode uint32
	// HalfSize bounds the mesh about its origin, which lies at Centre in the frame of its geometry.
	HalfSize, Centre spatial.Vec3

	key   key
	users int
	// gap is how far a level's facets fall inside the true surface, in sagittas
	// of one segment. It is 0 for a mesh without curves, which has one level.
	gap    float64
	build  func(segments int, radius float64) outline
	levels [Hull + 1]*Level
	// skin is the outline of a mesh that Bend changes.
	skin *outline
	// pickable is built when first needed, and apart from the levels, which belong to the render thread.
	pickable func() *raycast.Mesh
}

// Level is a mesh at one level of detail.
type Level struct {
	*geometry.Geometry
	// Count is the number of indices.
	Count int32
	// Uploaded is for the renderer to note that OpenGL has the geometry.
	Uploaded bool
}

// sagittas holds how far each level's chords fall inside a unit circle.
var sagittas = func() (depths [Hull + 1]float64) {
	for i, segments := range segmentCounts {
		depths[i] = 1 - math.Cos(math.Pi/float64(segments))
	}
	return depths
}()

// IsPlane reports whether the mesh is SDF's plane, which faces +Z.
func (m *Mesh) IsPlane() bool { return m.key.shape == sdf.Plane }

// Traceable returns sdf.Sphere or sdf.Cylinder if the mesh is one, and so has a [Hull].
func (m *Mesh) Traceable() (kind sdf.Shape, ok bool) {
	return m.key.shape, m.key.shape == sdf.Sphere || m.key.shape == sdf.Cylinder
}

// Compare orders meshes, whatever the order in which they were made.
func (m *Mesh) Compare(other *Mesh) int {
	if m == other {
		return 0
	}
	a, b := m.key, other.key
	return cmp.Or(
		cmp.Compare(a.shape, b.shape), cmp.Compare(a.marker, b.marker), cmp.Compare(a.proportion, b.proportion),
		cmp.Compare(a.file, b.file), cmp.Compare(a.piece, b.piece))
}

// Detail returns the coarsest level whose surface is within tolerance of the
// true one, on either side. The tolerance is a fraction of the shape's radius.
func (m *Mesh) Detail(tolerance float64) int {
	for level := range segmentCounts {
		if m.gap == 0 || m.Deviation(level) <= tolerance {
			return level
		}
	}
	return len(segmentCounts) - 1
}

// Deviation returns how far a level may be from the true surface, as a fraction of the radius.
func (m *Mesh) Deviation(detail int) float64 { return sagittas[detail] * m.gap / 2 }

// Level returns the geometry of a level that Detail chose.
func (m *Mesh) Level(detail int) *Level {
	if m.levels[detail] == nil {
		o := m.outline(detail)
		m.levels[detail] = &Level{Geometry: o.geometry(), Count: int32(len(o.indices))}
	}
	return m.levels[detail]
}

// outline builds a level with its corners as far outside the true surface as its
// facets are inside, which takes half the triangles for the same error.
func (m *Mesh) outline(detail int) outline {
	switch {
	case detail == Hull && m.key.shape == sdf.Sphere:
		return plane(0, 0)
	case detail == Hull:
		return box(0, 0)
	}
	return m.build(segmentCounts[detail], 1/(1-m.Deviation(detail)))
}

func (m *Mesh) dispose() {
	for _, level := range m.levels {
		if level != nil {
			level.Dispose()
		}
	}
	clear(m.levels[:])
}
