package shape

import (
	"github.com/g3n/engine/geometry"
	"github.com/g3n/engine/gls"
	"github.com/g3n/engine/math32"

	"github.com/pergola-sim/pergola/server/spatial"
)

// outline is the vertices and indices of a mesh.
type outline struct {
	positions, normals math32.ArrayF32
	// texcoords is empty, or has two or three numbers for each vertex.
	texcoords math32.ArrayF32
	indices   math32.ArrayU32
}

func (o *outline) geometry() *geometry.Geometry {
	g := geometry.NewGeometry()
	g.SetIndices(o.indices)
	g.AddVBO(gls.NewVBO(o.positions).AddAttrib(gls.VertexPosition))
	g.AddVBO(gls.NewVBO(o.normals).AddAttrib(gls.VertexNormal))
	if len(o.texcoords) > 0 {
		g.AddVBO(gls.NewVBO(o.texcoords).AddCustomAttrib("VertexTexcoord", int32(3*len(o.texcoords)/len(o.positions))))
	}
	return g
}

func (o *outline) addVertex(position, normal spatial.Vec3) {
	o.positions.Append(float32(position.X), float32(position.Y), float32(position.Z))
	o.normals.Append(float32(normal.X), float32(normal.Y), float32(normal.Z))
}

// vertex returns the position that an entry of the indices points at.
func (o *outline) vertex(index int) spatial.Vec3 { return vectorAt(o.positions, int(o.indices[index])) }

func vectorAt(numbers math32.ArrayF32, vertex int) spatial.Vec3 {
	v := numbers[3*vertex:]
	return spatial.V(float64(v[0]), float64(v[1]), float64(v[2]))
}

// centre moves the middle of the outline's bounds to the origin, and notes in a mesh where it was.
func (o *outline) centre(m *Mesh) {
	low := vectorAt(o.positions, 0)
	high := low
	for i := range len(o.positions) / 3 {
		p := vectorAt(o.positions, i)
		low = spatial.V(min(low.X, p.X), min(low.Y, p.Y), min(low.Z, p.Z))
		high = spatial.V(max(high.X, p.X), max(high.Y, p.Y), max(high.Z, p.Z))
	}
	m.Centre, m.HalfSize = low.Add(high).Scale(0.5), high.Sub(low).Scale(0.5)
	shift := [...]float32{float32(m.Centre.X), float32(m.Centre.Y), float32(m.Centre.Z)}
	for i := range o.positions {
		o.positions[i] -= shift[i%3]
	}
}

// fixedMesh returns a mesh that has one level of detail, which is an outline with at least one vertex.
func fixedMesh(o *outline) *Mesh {
	m := &Mesh{Mode: gls.TRIANGLES, build: func(int, float64) outline { return *o }}
	m.pickAt(0)
	o.centre(m)
	return m
}
