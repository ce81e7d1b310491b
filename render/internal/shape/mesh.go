// Package shape turns SDF geometries into g3n geometries, shared between
// visuals and at several levels of detail.
package shape

import (
	"cmp"
	"math"
	"sync"

	"github.com/g3n/engine/geometry"
	"github.com/g3n/engine/gls"
	"github.com/g3n/engine/math32"

	"github.com/pergola-sim/pergola/server/spatial"
)

// segmentCounts is how many sides a circle has at each level of detail. All are
// multiples of four, so that a shape reaches its full size along each axis.
var segmentCounts = [...]int{8, 12, 16, 20, 24, 32, 40, 48, 64, 96, 128, 192, 256}

// pickingLevel is within a thousandth of the radius of the true surface.
const pickingLevel = 9

// Mesh is a shape of unit size, which each visual scales to its own.
type Mesh struct {
	// Mode is gls.TRIANGLES or gls.LINES.
	Mode uint32
	// HalfSize bounds the mesh about its origin.
	HalfSize spatial.Vec3

	key   key
	users int
	// gap is how far a level's facets fall inside the true surface, in sagittas
	// of one segment. It is 0 for a mesh without curves, which has one level.
	gap    float64
	build  func(segments int, radius float64) outline
	levels [len(segmentCounts)]*Level
	// pickable is built apart from the levels, which belong to the render thread.
	pickable func() outline
}

// Level is a mesh at one level of detail.
type Level struct {
	// Shaded has positions and normals. Bare, for passes that write only depth, has positions.
	Shaded, Bare *geometry.Geometry
	// Count is the number of indices.
	Count int32
}

// sagittas holds how far each level's chords fall inside a unit circle.
var sagittas = func() (depths [len(segmentCounts)]float64) {
	for i, segments := range segmentCounts {
		depths[i] = 1 - math.Cos(math.Pi/float64(segments))
	}
	return depths
}()

func newMesh(k key) *Mesh {
	mesh := k.describe()
	mesh.key = k
	mesh.pickable = sync.OnceValue(func() outline { return mesh.outline(pickingLevel) })
	return mesh
}

// Compare orders meshes, whatever the order in which they were made.
func (m *Mesh) Compare(other *Mesh) int {
	if m == other {
		return 0
	}
	a, b := m.key, other.key
	return cmp.Or(cmp.Compare(a.shape, b.shape), cmp.Compare(a.marker, b.marker), cmp.Compare(a.proportion, b.proportion))
}

// Detail returns the coarsest level whose surface is within tolerance of the
// true one, on either side. The tolerance is a fraction of the shape's radius.
func (m *Mesh) Detail(tolerance float64) int {
	for level := range sagittas {
		if m.gap == 0 || m.Deviation(level) <= tolerance {
			return level
		}
	}
	return len(sagittas) - 1
}

// Deviation returns how far a level may be from the true surface, as a fraction of the radius.
func (m *Mesh) Deviation(detail int) float64 { return sagittas[detail] * m.gap / 2 }

// Level returns the geometry of a level that Detail chose.
func (m *Mesh) Level(detail int) *Level {
	if m.levels[detail] == nil {
		o := m.outline(detail)
		level := &Level{Shaded: o.geometry(), Bare: o.geometry(), Count: int32(len(o.indices))}
		level.Shaded.AddVBO(gls.NewVBO(o.normals).AddAttrib(gls.VertexNormal))
		m.levels[detail] = level
	}
	return m.levels[detail]
}

// outline builds a level with its corners as far outside the true surface as its
// facets are inside, which takes half the triangles for the same error.
func (m *Mesh) outline(detail int) outline {
	return m.build(segmentCounts[detail], 1/(1-m.Deviation(detail)))
}

func (m *Mesh) dispose() {
	for _, level := range m.levels {
		if level != nil {
			level.Shaded.Dispose()
			level.Bare.Dispose()
		}
	}
	clear(m.levels[:])
}

// outline is the vertices and indices of a mesh.
type outline struct {
	positions, normals math32.ArrayF32
	indices            math32.ArrayU32
}

// add appends a g3n geometry, moved by transform.
func (o *outline) add(part *geometry.Geometry, transform *math32.Matrix4) {
	part.ApplyMatrix(transform)
	first := uint32(len(o.positions) / 3)
	o.positions.Append(*part.VBO(gls.VertexPosition).Buffer()...)
	o.normals.Append(*part.VBO(gls.VertexNormal).Buffer()...)
	for _, index := range part.Indices() {
		o.indices.Append(first + index)
	}
}

func (o *outline) geometry() *geometry.Geometry {
	g := geometry.NewGeometry()
	g.SetIndices(o.indices)
	g.AddVBO(gls.NewVBO(o.positions).AddAttrib(gls.VertexPosition))
	return g
}

func (o *outline) vertex(index int) spatial.Vec3 {
	p := o.positions[3*o.indices[index]:]
	return spatial.V(float64(p[0]), float64(p[1]), float64(p[2]))
}
