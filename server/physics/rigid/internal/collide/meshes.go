package collide

import (
	"math"
	"slices"

	"github.com/pergola-sim/pergola/server/physics/rigid/internal/facet"
)

// Two triangles that have crossed cannot tell which way they came. So two meshes meet
// by their features instead: a vertex with a face, or an edge with an edge. The triangles
// around a vertex or edge say which way it points, however the mesh is wound, and one
// that lies flat in its surface is never the corner of a patch and is passed over.

// placedIn returns a frame as another sees it.
func (s *placement) placedIn(other *placement) placement {
	return placement{other.pointToLocal(s.centre), [3]vec{other.toLocal(s.axes[0]), other.toLocal(s.axes[1]), other.toLocal(s.axes[2])}}
}

// meshPair holds what the tests of two meshes' features share. They work in A's frame.
type meshPair struct {
	*surfaceQuery
	// fromB has B's frame as its own and A's as its world.
	fromB placement
	// before is fromB as it was when the pair was last collided.
	before placement
	// reach is how far from a face or edge, on either side, a touch is looked for.
	reach float64
	// crossed says that two triangles pass through each other, and digging that the search
	// is for an overlap that no motion explains.
	crossed, digging bool
}

// meshOnSurface finds the touches of mesh B with surface A.
func (sq *surfaceQuery) meshOnSurface() {
	mesh, _ := sq.b.surface.(*facet.Mesh)
	m := meshPair{surfaceQuery: sq, fromB: sq.b.placedIn(&sq.a.placement), reach: sq.margin + sq.lastDepth(vec{})}
	last := &sq.pair.cache.place
	if m.before = m.fromB; *last != (placement{}) {
		m.before = *last
	}
	*last = m.fromB
	grid, isTerrain := sq.a.surface.(*facet.Grid)
	m.digging = isTerrain // It has one side, so no overlap can be mistaken.
	m.descend(mesh.Nodes(), 0)
	switch {
	case isTerrain:
		m.liftBuried(grid, mesh)
	case m.crossed && !slices.ContainsFunc(sq.touches, func(t touch) bool { return t.Separation < 0 }):
		m.dig(mesh)
	}
	m.dropEchoes()
}

// dropEchoes mends what two meshes with no inside can do: take a gap for an overlap from
// the far side. That shows as opposite touches in one plane, of which the first to have
// been there stays, or else the shallower.
func (m *meshPair) dropEchoes() {
	var normals [meshPatches]vec
	count, _ := m.group(normals[:], samePatch)
	for _, known := range [2]bool{true, false} {
		for group := int8(count) - 1; group >= 0 && count > 1; group-- {
			first, found := m.deepestOf(group)
			if !found || known != m.hadPatch(first.normal) {
				continue
			}
			for i := range m.touches {
				t := &m.touches[i]
				if t.normal.Dot(first.normal) < -samePatch && (known || !m.hadPatch(t.normal)) &&
					math.Abs(t.Position.Sub(first.Position).Dot(first.normal)) < m.reach/2 {
					t.shielded = true
				}
			}
		}
	}
}

func (m *meshPair) hadPatch(normal vec) bool {
	for each := m.pair; each != nil; each = each.More {
		if each.Manifold.Count > 0 && each.Manifold.Normal.Dot(normal) > samePatch {
			return true
		}
	}
	return false
}

// dig looks deeper, for meshes that were placed into each other. It also finds the far
// side of a thin part, so of two opposite ways out it keeps the shorter.
func (m *meshPair) dig(mesh *facet.Mesh) {
	m.digging, m.touches = true, m.touches[:0]
	m.reach = larger(m.reach, float64(meshDepth*smaller(m.a.bulk, m.b.bulk)))
	m.descend(mesh.Nodes(), 0)
	var normals [meshPatches]vec
	count, _ := m.group(normals[:], samePatch)
	m.touches = slices.DeleteFunc(m.touches, func(t touch) bool {
		// The groups are in order of depth.
		return t.group >= 0 && slices.ContainsFunc(normals[t.group:count], func(n vec) bool { return n.Dot(t.normal) < -samePatch })
	})
}

// descend walks the part of B's tree that is near A.
func (m *meshPair) descend(nodes []facet.Node, index int32) {
	n := &nodes[index]
	m.region.Set(m.fromB.pointToWorld(n.Middle()), &m.fromB.axes, n.Half().Add(evenly(m.reach)))
	if n.Count == 0 {
		if m.a.surface.Reaches(&m.region) {
			m.descend(nodes, index+1)
			m.descend(nodes, n.First)
		}
		return
	}
	m.found = m.a.surface.Near(&m.region, m.found[:0])
	if len(m.found) == 0 {
		return
	}
	var normals [facet.LeafFaces]vec
	leaf := m.leaf[:n.Count]
	for k := range leaf {
		b := &leaf[k]
		m.b.surface.Triangle(n.First+int32(k), b)
		for i := range b.At {
			b.At[i] = m.fromB.pointToWorld(b.At[i])
		}
		normals[k] = b.Normal()
	}
	for _, id := range m.found {
		a := &m.other
		m.a.surface.Triangle(id, a)
		normal := a.Normal()
		for k := range leaf {
			m.triangles(a, &leaf[k], normal, normals[k])
		}
	}
}

// lastDepth returns the last step's overlap along a normal, or along any if that is zero.
func (sq *surfaceQuery) lastDepth(normal vec) float64 {
	least := 0.0
	for each := sq.pair; each != nil; each = each.More {
		if normal == (vec{}) || each.Manifold.Normal.Dot(normal) > samePatch {
			least = smaller(least, each.Manifold.separation())
		}
	}
	return -least
}

// slack returns how far past the end of a face or edge a touch may lie, given its place
// and normal in A's frame. An overlap counts if the last one and the motion since explain
// it. Any other counts only in digging, and if it is deep must lie as far inside, or the
// way out is to the side.
func (m *meshPair) slack(at, normal vec, gap float64) (slack float64, counts bool) {
	if gap < -m.margin/8 {
		closed := m.before.pointToWorld(m.fromB.pointToLocal(at)).Sub(at).Dot(normal)
		explained := -gap <= float64(m.margin/8)+larger(0, closed)+m.lastDepth(m.a.toWorld(normal))
		if !explained && (!m.digging || gap < -m.margin) {
			return gap, m.digging
		}
	}
	return float64(clipSlack*m.size) + float64(mitreReach*larger(0, -gap)), gap <= m.margin
}

// heights says how far a triangle's corners are over the plane of another.
type heights [3]float64

func heightsOver(t, other *facet.Triangle, normal vec) heights {
	base := other.At[0].Dot(normal)
	return heights{t.At[0].Dot(normal) - base, t.At[1].Dot(normal) - base, t.At[2].Dot(normal) - base}
}

// nears reports whether the edge from corner i comes within a distance of the plane.
func (h *heights) nears(i int, distance float64) bool {
	from, to := h[i], h[(i+1)%3]
	return smaller(from, to) <= distance && larger(from, to) >= -distance
}

func (h *heights) anyNears(distance float64) bool {
	return h.nears(0, distance) || h.nears(1, distance)
}

func (m *meshPair) triangles(a, b *facet.Triangle, normalA, normalB vec) {
	overA := heightsOver(b, a, normalA)
	if !overA.anyNears(m.reach) {
		return
	}
	overB := heightsOver(a, b, normalB)
	if !overB.anyNears(m.reach) {
		return
	}
	for i := range 3 {
		if b.OwnsVertex[i] && math.Abs(overA[i]) <= m.reach {
			m.vertexOnFace(b, i, a, normalA, false)
		}
		if a.OwnsVertex[i] && math.Abs(overB[i]) <= m.reach {
			m.vertexOnFace(a, i, b, normalB, true)
		}
		m.crossed = m.crossed || m.pierces(b, i, &overA, a, normalA) || m.pierces(a, i, &overB, b, normalB)
		if !a.OwnsEdge[i] || !overB.nears(i, m.reach) || m.passesBy(a, i, normalA, b) {
			continue
		}
		for j := range 3 {
			if b.OwnsEdge[j] && overA.nears(j, m.reach) {
				m.edgeOnEdge(a, i, b, j)
			}
		}
	}
}

// passesBy reports whether a triangle stays out of reach of another's edge, to one side.
func (m *meshPair) passesBy(t *facet.Triangle, edge int, normal vec, other *facet.Triangle) bool {
	outward := t.At[(edge+1)%3].Sub(t.At[edge]).Cross(normal)
	base := t.At[edge].Dot(outward)
	aside := heights{other.At[0].Dot(outward) - base, other.At[1].Dot(outward) - base, other.At[2].Dot(outward) - base}
	return !aside.anyNears(float64(2 * m.reach * outward.Length()))
}

// pierces reports whether an edge of a triangle passes through a face.
func (m *meshPair) pierces(t *facet.Triangle, edge int, over *heights, face *facet.Triangle, normal vec) bool {
	if !over.nears(edge, -clipSlack*m.size) {
		return false
	}
	next := (edge + 1) % 3
	return outsideOf(face, normal, t.At[edge].AddScaled(t.At[next].Sub(t.At[edge]), over[edge]/(over[edge]-over[next]))) <= clipSlack*m.size
}

// outsideOf returns how far a point is beyond the edges of a face, seen along its normal.
func outsideOf(face *facet.Triangle, normal, at vec) float64 {
	outside := math.Inf(-1)
	for i, from := range face.At {
		outward := face.At[(i+1)%3].Sub(from).Cross(normal)
		outside = larger(outside, outward.Dot(at.Sub(from))/outward.Length())
	}
	return outside
}

// liftBuried adds the vertices that lie deep under a terrain, if there may be any.
func (m *meshPair) liftBuried(grid *facet.Grid, mesh *facet.Mesh) {
	depthOf := func(at vec) (normal vec, gap float64) {
		id, ok := grid.Under(at)
		if !ok {
			return vec{}, 0
		}
		t := &m.plate.triangle
		grid.Triangle(id, t)
		normal = t.Normal()
		return normal, at.Sub(t.At[0]).Dot(normal)
	}
	explained := slices.ContainsFunc(m.touches, func(t touch) bool { return t.Separation < 0 })
	if _, gap := depthOf(m.fromB.pointToWorld(m.b.middle)); gap >= 0 && (explained || !m.crossed) {
		return
	}
	for i, v := range mesh.Vertices() {
		at := m.fromB.pointToWorld(v)
		if normal, gap := depthOf(at); gap < -m.margin {
			m.add(touch{Point: Point{at.AddScaled(normal, -gap/2), gap, uint32(i)}, normal: normal, face: noFace})
		}
	}
}

// add takes a touch in A's frame to the world.
func (m *meshPair) add(t touch) {
	t.Position, t.normal = m.a.pointToWorld(t.Position), m.a.toWorld(t.normal)
	m.touches = append(m.touches, t)
}
