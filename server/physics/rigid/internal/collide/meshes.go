package collide

import (
	"math"

	"github.com/pergola-sim/pergola/server/physics/rigid/internal/facet"
)

// Two triangles that have crossed cannot tell which way they came. So two meshes meet
// by their features instead: a vertex with a face, or an edge with an edge. The triangles
// around a vertex or edge say which way it points, however the mesh is wound, and one
// that lies flat in its surface is never the corner of a patch and is passed over.

// placedIn returns a solid's place in the frame of another.
func (s *solid) placedIn(other *solid) solid {
	return solid{
		centre: other.pointToLocal(s.centre),
		axes:   [3]vec{other.toLocal(s.axes[0]), other.toLocal(s.axes[1]), other.toLocal(s.axes[2])},
	}
}

// meshPair holds what the tests of two meshes' features share. They work in A's frame.
type meshPair struct {
	*surfaceQuery
	// fromB has B's frame as its own and A's as its world.
	fromB solid
	// depth is the deepest overlap that is recognised.
	depth float64
	// sunk is the deepest overlap to look for.
	sunk float64
}

// meshOnSurface finds the touches of mesh B with surface A.
func (sq *surfaceQuery) meshOnSurface() {
	mesh, _ := sq.b.surface.(*facet.Mesh)
	m := meshPair{sq, sq.b.placedIn(sq.a), float64(meshDepth * smaller(sq.a.bulk, sq.b.bulk)), 0}
	m.sunk = m.lastDepth()
	m.descend(mesh.Nodes(), 0)
	if grid, ok := sq.a.surface.(*facet.Grid); ok {
		m.liftBuried(grid, mesh)
	}
	sq.pair.cache.met = true
}

// descend walks the part of B's tree that is near A.
func (m *meshPair) descend(nodes []facet.Node, index int32) {
	n := &nodes[index]
	m.region.Set(m.fromB.pointToWorld(n.Middle()), &m.fromB.axes, n.Half().Add(evenly(m.margin+m.sunk)))
	if n.Count == 0 {
		if m.a.surface.Reaches(&m.region) {
			m.descend(nodes, index+1)
			m.descend(nodes, n.First)
		}
		return
	}
	m.found = m.a.surface.Near(&m.region, m.found[:0])
	for id := n.First; id < n.First+n.Count && len(m.found) > 0; id++ {
		b := &m.other
		m.b.surface.Triangle(id, b)
		for i := range b.At {
			b.At[i] = m.fromB.pointToWorld(b.At[i])
		}
		normal := b.Normal()
		for _, near := range m.found {
			m.a.surface.Triangle(near, &m.plate.triangle)
			m.triangles(&m.plate.triangle, b, normal)
		}
	}
}

// lastDepth returns how deep the features may lie that still have to be found: as deep as
// they were, or as deep as is recognised if the meshes have only just met.
func (m *meshPair) lastDepth() float64 {
	if !m.pair.cache.met {
		return m.depth
	}
	least := 0.0
	for each := m.pair; each != nil; each = each.More {
		least = smaller(least, each.Manifold.separation())
	}
	return smaller(-least, m.depth)
}

// followed returns the overlap along a normal, in A's frame, that a step's motion explains.
func (m *meshPair) followed(normal vec) float64 {
	normal = m.a.toWorld(normal)
	least := 0.0
	for each := m.pair; each != nil; each = each.More {
		if each.Manifold.Normal.Dot(normal) > samePatch {
			least = smaller(least, each.Manifold.separation())
		}
	}
	return m.margin - least
}

// slack returns how far past the end of a face or edge a touch may lie. An overlap that
// motion does not explain must lie as far inside, or the way out is to the side.
func (m *meshPair) slack(gap float64, normal vec) float64 {
	if gap < -m.margin && -gap > m.followed(normal) {
		return gap
	}
	return float64(clipSlack*m.size) + float64(mitreReach*larger(0, -gap))
}

func (m *meshPair) triangles(a, b *facet.Triangle, normalB vec) {
	normalA := a.Normal()
	if m.isAside(a, b, normalB) || m.isAside(b, a, normalA) {
		return
	}
	for i := range 3 {
		if b.OwnsVertex[i] {
			m.vertexOnFace(b, i, a, normalA, false)
		}
		if a.OwnsVertex[i] {
			m.vertexOnFace(a, i, b, normalB, true)
		}
		for j := range 3 {
			if a.OwnsEdge[i] && b.OwnsEdge[j] {
				m.edgeOnEdge(a, i, b, j)
			}
		}
	}
}

// isAside reports whether a triangle is too far from the plane of another to matter.
func (m *meshPair) isAside(t, other *facet.Triangle, normal vec) bool {
	low, high := math.Inf(1), math.Inf(-1)
	for _, p := range t.At {
		height := p.Sub(other.At[0]).Dot(normal)
		low, high = smaller(low, height), larger(high, height)
	}
	return larger(low, -high) > larger(m.margin, m.depth)
}

// vertexOnFace tests a corner of one triangle against the other's face. The corner is
// B's unless flipped is set.
func (m *meshPair) vertexOnFace(t *facet.Triangle, corner int, face *facet.Triangle, normal vec, flipped bool) {
	at := t.At[corner]
	gap, outside := at.Sub(face.At[0]).Dot(normal), math.Inf(-1)
	reach := larger(m.margin, m.depth)
	if math.Abs(gap) > reach {
		return
	}
	for i, from := range face.At {
		outside = larger(outside, face.At[(i+1)%3].Sub(from).Cross(normal).Normalized().Dot(at.Sub(from)))
	}
	if outside > float64(clipSlack*m.size)+math.Abs(gap) {
		return
	}
	for _, sign := range [2]float64{1, -1} {
		up, height := normal.Scale(sign), float64(gap*sign)
		aToB, winding := up, m.a.winding
		if flipped {
			aToB, winding = up.Neg(), m.b.winding
		}
		if sign == -winding || height > m.margin || height < -m.depth || !m.pointsInto(t.Vertices[corner], up, at, flipped) {
			continue
		}
		if slack := m.slack(height, aToB); outside <= larger(slack, 0) && (slack > 0 || m.clearOfRidges(at, face, up, -slack, flipped)) {
			feature := mix(uint32(t.Vertices[corner]), uint32(face.ID))
			if flipped {
				feature |= featureOfA
			}
			m.add(touch{Point: Point{at.AddScaled(up, -height/2), height, feature}, normal: aToB, face: face.ID, faceOfB: flipped, onFace: !flipped})
		}
	}
}

// pointsInto reports whether a vertex sticks out of its mesh against a face's normal.
func (m *meshPair) pointsInto(vertex int32, up, at vec, ofA bool) bool {
	surface, down, facesMiddle := m.b.surface, m.fromB.toLocal(up.Neg()), m.a.middle
	if ofA {
		surface, down, facesMiddle = m.a.surface, up.Neg(), m.fromB.pointToWorld(m.b.middle)
	}
	if m.a.kind == terrain && up.Z < 0 != ofA {
		return false
	}
	highest, mean := m.slopesAt(surface, vertex, down)
	if highest > vertexRise {
		return false
	}
	if mean < -levelRise {
		return true
	}
	// The vertex lies flat. It counts only on the rim of a sheet, and on the face's outer side.
	return mean < levelRise && surface.OnBorder(vertex) && at.Sub(facesMiddle).Dot(up) > 0
}

// clearOfRidges reports whether a point over a face is some way from each of its edges
// at which the surface ends or turns.
func (m *meshPair) clearOfRidges(at vec, face *facet.Triangle, up vec, distance float64, ofB bool) bool {
	surface, local := m.a.surface, up
	if ofB {
		surface, local = m.b.surface, m.fromB.toLocal(up)
	}
	for i, from := range face.At {
		if flatten(at.Sub(from), up).Length() < 2*distance && (m.isPeak(surface, face.Vertices[i], local) || m.isPeak(surface, face.Vertices[i], local.Neg())) {
			return false
		}
		edge := segmentOf(from, face.At[(i+1)%3])
		if flatten(flatten(at.Sub(from), up), edge.along).Length() >= distance {
			continue
		}
		if face.Wings[i] == facet.NoWing || math.Abs(m.wing(face, i, edge, ofB).Dot(up)) > gentleSlope {
			return false
		}
	}
	return true
}

// wing returns the direction in which the surface goes on beyond an edge of a triangle.
// At a border it doubles back, as the blade of a knife does.
func (m *meshPair) wing(t *facet.Triangle, index int, edge segment, ofB bool) vec {
	far := t.At[(index+2)%3]
	switch {
	case t.Wings[index] == facet.NoWing:
	case ofB:
		far = m.fromB.pointToWorld(m.b.surface.Vertex(t.Wings[index]))
	default:
		far = m.a.surface.Vertex(t.Wings[index])
	}
	return flatten(far.Sub(edge.centre), edge.along).Normalized()
}

// wings returns the directions in which the surface leaves an edge, and whether the edge
// may stick out: it is not flat, nor a furrow in a closed mesh.
func (m *meshPair) wings(t *facet.Triangle, index int, edge segment, ofB bool) (wings [2]vec, sharp bool) {
	wings = [2]vec{flatten(t.At[(index+2)%3].Sub(edge.centre), edge.along).Normalized(), m.wing(t, index, edge, ofB)}
	winding := m.a.winding
	if ofB {
		winding = m.b.winding
	}
	return wings, squared(wings[0].Add(wings[1])) > flatTilt*flatTilt && winding*edge.along.Cross(wings[0]).Dot(wings[1]) <= 0
}

func (m *meshPair) edgeOnEdge(a *facet.Triangle, i int, b *facet.Triangle, j int) {
	edgeA, edgeB := segmentOf(a.At[i], a.At[(i+1)%3]), segmentOf(b.At[j], b.At[(j+1)%3])
	normal, sine := direction(edgeA.along.Cross(edgeB.along), vec{})
	gap := edgeB.centre.Sub(edgeA.centre).Dot(normal)
	if sine < crossingSine || math.Abs(gap) > larger(m.margin, m.depth) {
		return
	}
	alongA, _ := edgeA.crossing(edgeB)
	alongB, _ := edgeB.crossing(edgeA)
	outside := larger(math.Abs(alongA)-edgeA.half, math.Abs(alongB)-edgeB.half)
	if outside > float64(clipSlack*m.size)+math.Abs(gap) {
		return
	}
	// Both of A's triangles must fall away behind the normal, and B's rise ahead of it.
	wingsA, sharpA := m.wings(a, i, edgeA, false)
	wingsB, sharpB := m.wings(b, j, edgeB, true)
	if wingsB[0].Add(wingsB[1]).Sub(wingsA[0]).Sub(wingsA[1]).Dot(normal) < 0 {
		normal, gap = normal.Neg(), -gap
	}
	rise := larger(larger(wingsA[0].Dot(normal), wingsA[1].Dot(normal)), -smaller(wingsB[0].Dot(normal), wingsB[1].Dot(normal)))
	backward := wingsA[0].Add(wingsA[1]).Dot(normal) > flatTilt || wingsB[0].Add(wingsB[1]).Dot(normal) < -flatTilt
	if !sharpA || !sharpB || backward || rise > edgeRise || gap > m.margin || gap < -m.depth ||
		outside > m.slack(gap, normal) || m.a.kind == terrain && normal.Z < 0 {
		return
	}
	feature := mix(uint32(a.ID), uint32(b.ID)) + uint32(featureCrossing+3*i+j)
	m.add(touch{Point: Point{edgeA.at(alongA).AddScaled(normal, gap/2), gap, feature}, normal: normal, face: a.ID})
}

// liftBuried adds the vertices that lie deep under a terrain, if the middle of B does.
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
	if _, gap := depthOf(m.fromB.pointToWorld(m.b.middle)); gap >= 0 && m.sunk < m.depth {
		return
	}
	for i, v := range mesh.Vertices() {
		at := m.fromB.pointToWorld(v)
		if normal, gap := depthOf(at); gap < -m.depth {
			m.add(touch{Point: Point{at.AddScaled(normal, -gap/2), gap, uint32(i)}, normal: normal, face: noFace})
		}
	}
}

// add takes a touch in A's frame to the world.
func (m *meshPair) add(t touch) {
	t.Position, t.normal = m.a.pointToWorld(t.Position), m.a.toWorld(t.normal)
	m.touches = append(m.touches, t)
}
