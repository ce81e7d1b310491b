package facet

import (
	"errors"
	"iter"
	"math"
	"slices"

	"github.com/pergola-sim/pergola/server/spatial"
)

// weldDistance is the grid, as a part of a mesh's size, on which corners become one
// vertex. It is about the precision of the 32-bit numbers in mesh files.
const weldDistance = 2e-7

// Mesh is a surface of any triangles. It need not be closed, nor wound one way.
type Mesh struct {
	vertices []vec
	faces    []meshFace
	facesAt  lists
	onBorder []bool
	nodes    []Node
}

type meshFace struct {
	vertices, wings      [3]int32
	ownsVertex, ownsEdge [3]bool
}

// NewMesh welds triangles together. It drops those that have no area or come twice.
func NewMesh(triangles iter.Seq[[3]spatial.Vec3]) (*Mesh, error) {
	bounds := emptyBox()
	for corners := range triangles {
		for _, p := range corners {
			bounds.include(p)
		}
	}
	m := &Mesh{}
	if size := bounds.High.Sub(bounds.Low).Length(); size > 0 && size <= math.MaxFloat64 {
		m.weld(triangles, bounds.Low, size*weldDistance)
	}
	if len(m.faces) == 0 {
		return nil, errors.New("the mesh has no triangle with a finite area above zero")
	}
	m.buildTree()
	m.onBorder = make([]bool, len(m.vertices))
	m.facesAt = newLists(len(m.vertices), func(add func(vertex, face int32)) {
		for i := range m.faces {
			for _, v := range m.faces[i].vertices {
				add(v, int32(i))
			}
		}
	})
	for i := range m.faces {
		m.connect(int32(i))
	}
	return m, nil
}

func (m *Mesh) weld(triangles iter.Seq[[3]spatial.Vec3], origin vec, step float64) {
	vertexAt, seen := map[[3]int32]int32{}, map[[3]int32]bool{}
	for corners := range triangles {
		var f meshFace
		for i, p := range corners {
			cell := p.Sub(origin).Scale(1 / step)
			key := [3]int32{int32(cell.X + 0.5), int32(cell.Y + 0.5), int32(cell.Z + 0.5)}
			id, known := vertexAt[key]
			if !known {
				id = int32(len(m.vertices))
				vertexAt[key], m.vertices = id, append(m.vertices, p)
			}
			f.vertices[i] = id
		}
		key := f.vertices
		slices.Sort(key[:])
		if a, b, c := m.corners(&f); !seen[key] && hasArea(a, b, c, step*1e-3) {
			seen[key], m.faces = true, append(m.faces, f)
		}
	}
}

// hasArea reports whether a triangle is wider than some length.
func hasArea(a, b, c vec, width float64) bool {
	ab, ac := b.Sub(a), c.Sub(a)
	return ab.Cross(ac).Length() > width*(ab.Length()+ac.Length())
}

func (m *Mesh) corners(f *meshFace) (a, b, c vec) {
	return m.vertices[f.vertices[0]], m.vertices[f.vertices[1]], m.vertices[f.vertices[2]]
}

// connect finds a face's wings. Where more than two faces meet at an edge, the wing is
// the one that carries the face on most evenly, and not a wall inside the mesh.
func (m *Mesh) connect(id int32) {
	f := &m.faces[id]
	for i, from := range f.vertices {
		to, origin := f.vertices[(i+1)%3], m.vertices[from]
		along := m.vertices[to].Sub(origin)
		sideOf := func(v int32) vec { return along.Cross(m.vertices[v].Sub(origin)).Normalized() }
		f.wings[i], f.ownsEdge[i], f.ownsVertex[i] = NoWing, true, m.facesAt.of(from)[0] == id
		for _, other := range m.facesAround(from, to) {
			v := &m.faces[other].vertices
			if other == id || !slices.Contains(v[:], from) || !slices.Contains(v[:], to) {
				continue
			}
			f.ownsEdge[i] = f.ownsEdge[i] && id < other
			wing := v[0] ^ v[1] ^ v[2] ^ from ^ to
			if f.wings[i] != NoWing && sideOf(wing).Sub(sideOf(f.wings[i])).Dot(sideOf(f.vertices[(i+2)%3])) >= 0 {
				continue
			}
			f.wings[i] = wing
		}
		if f.wings[i] == NoWing {
			m.onBorder[from], m.onBorder[to] = true, true
		}
	}
}

// facesAround returns faces among which are those of an edge. An edge that thousands
// share is searched only in part, which keeps loading linear.
func (m *Mesh) facesAround(from, to int32) []int32 {
	const most = 256
	faces := m.facesAt.of(from)
	if other := m.facesAt.of(to); len(other) < len(faces) {
		faces = other
	}
	return faces[:min(len(faces), most)]
}

// Bounds implements [Surface].
func (m *Mesh) Bounds() Box { return m.nodes[0].Box }

// Vertex implements [Surface].
func (m *Mesh) Vertex(id int32) spatial.Vec3 { return m.vertices[id] }

// Vertices returns all the vertices, to be read only.
func (m *Mesh) Vertices() []spatial.Vec3 { return m.vertices }

// Triangle implements [Surface].
func (m *Mesh) Triangle(id int32, t *Triangle) {
	f := &m.faces[id]
	t.ID, t.Vertices, t.Wings, t.OwnsVertex, t.OwnsEdge = id, f.vertices, f.wings, f.ownsVertex, f.ownsEdge
	t.At[0], t.At[1], t.At[2] = m.corners(f)
}

// Neighbours implements [Surface].
func (m *Mesh) Neighbours(vertex int32, found []int32) []int32 {
	for _, id := range m.facesAt.of(vertex) {
		for _, v := range m.faces[id].vertices {
			if v != vertex {
				found = append(found, v)
			}
		}
	}
	return found
}

// OnBorder implements [Surface].
func (m *Mesh) OnBorder(vertex int32) bool { return m.onBorder[vertex] }

// Measure returns the area and volume of the mesh. The volume is negative if the mesh is
// wound clockwise from outside. It is zero if the mesh is so open, or so mixed in its
// winding, that it has no clear inside; the cracks that most files have do not matter.
func (m *Mesh) Measure() (area, volume float64) {
	const opening = 0.02
	middle := m.Bounds().Middle()
	var net vec
	for i := range m.faces {
		a, b, c := m.corners(&m.faces[i])
		normal := b.Sub(a).Cross(c.Sub(a)).Scale(0.5)
		net, area, volume = net.Add(normal), area+normal.Length(), volume+normal.Dot(a.Sub(middle))/3
	}
	if net.Length() > opening*area {
		return area, 0
	}
	return area, volume
}

// IsClosed reports whether every edge has a wing.
func (m *Mesh) IsClosed() bool { return !slices.Contains(m.onBorder, true) }

// Outward returns the way in which the faces around a vertex look, by their winding. Each
// weighs about as much as its angle there.
func (m *Mesh) Outward(vertex int32) (sum spatial.Vec3) {
	at := m.vertices[vertex]
	for _, id := range m.facesAt.of(vertex) {
		v := &m.faces[id].vertices
		corner := slices.Index(v[:], vertex)
		next, previous := m.vertices[v[(corner+1)%3]].Sub(at).Normalized(), m.vertices[v[(corner+2)%3]].Sub(at).Normalized()
		sum = sum.AddScaled(next.Cross(previous).Normalized(), next.Sub(previous).Length())
	}
	return sum
}

// BendsInward reports whether the surface is hollow, seen from outside, at any edge.
// That is the quick way to tell that most meshes are not convex.
func (m *Mesh) BendsInward() bool {
	const flat = 0.01
	var t Triangle
	for i := range m.faces {
		m.Triangle(int32(i), &t)
		normal := t.Normal()
		for k, wing := range t.Wings {
			if wing != NoWing && m.vertices[wing].Sub(t.At[k]).Normalized().Dot(normal) > flat {
				return true
			}
		}
	}
	return false
}
