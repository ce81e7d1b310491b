package collide

import "math"

const (
	maxHullVertices = 128
	maxHullFacets   = 2 * maxHullVertices
)

// polytope is EPA's inner approximation of the difference of two cores.
type polytope struct {
	vertices                [maxHullVertices]vertex
	facets                  [maxHullFacets]hullFacet
	horizon                 [3 * maxHullFacets][2]uint8
	vertexCount, facetCount int
}

// hullFacet is a triangle, counter-clockwise from outside.
type hullFacet struct {
	corners [3]uint8
	normal  vec
	// offset is how far the facet's plane lies beyond the origin.
	offset float64
}

// penetrate finds the shortest way out for cores that touch or overlap. It grows a
// polytope through its facet nearest the origin until that facet is on the boundary.
// Each facet's normal is judged by the true gap along it, so round-off in the
// polytope can make the answer less sharp but never wrong.
func (q *query) penetrate(s *simplex, best axis) witness {
	h, tolerance := &q.polytope, float64(depthTolerance*q.size)
	coplanar := float64(roundOff * (q.a.reach + q.b.reach))
	q.inflate(s)
	h.start(&s.vertices)
	for h.facetCount > 0 {
		f := h.nearestFacet()
		next := q.vertex(f.normal)
		if gap := -next.at.Dot(f.normal); gap > best.separation {
			best = axis{f.normal, gap}
		}
		if -best.separation-f.offset <= tolerance || !h.grow(next, coplanar) {
			break
		}
	}
	onB := h.pointOfB(best.normal.Scale(-best.separation), q.b.support(best.normal.Neg()))
	return coreWitness(q.a, q.b, best.normal, onB, best.separation)
}

// inflate makes a tetrahedron of the simplex on which GJK ended.
func (q *query) inflate(s *simplex) {
	v := &s.vertices
	for ; s.count < 4; s.count++ {
		away := [2]vec{{X: 1}, {Y: 1}}
		switch s.count {
		case 2:
			along, _ := direction(v[1].at.Sub(v[0].at), vec{Z: 1})
			away[0] = perpendicular(along)
			away[1] = along.Cross(away[0])
		case 3:
			away[0], _ = direction(triangleNormal(v[0].at, v[1].at, v[2].at), vec{Z: 1})
			away[1] = away[0]
		}
		farthest := math.Inf(-1)
		for _, d := range [4]vec{away[0], away[0].Neg(), away[1], away[1].Neg()} {
			next := q.vertex(d)
			if reach := next.at.Sub(v[0].at).Dot(d); reach > farthest {
				v[s.count], farthest = next, reach
			}
		}
	}
}

func (h *polytope) start(corners *[4]vertex) {
	h.vertexCount, h.facetCount = copy(h.vertices[:], corners[:]), 0
	v := &h.vertices
	if triangleNormal(v[0].at, v[1].at, v[2].at).Dot(v[3].at.Sub(v[0].at)) > 0 {
		v[0], v[1] = v[1], v[0]
	}
	for _, corners := range [4][3]uint8{{0, 1, 2}, {0, 3, 1}, {1, 3, 2}, {2, 3, 0}} {
		h.addFacet(corners)
	}
}

func (h *polytope) addFacet(corners [3]uint8) {
	a, b, c := h.vertices[corners[0]].at, h.vertices[corners[1]].at, h.vertices[corners[2]].at
	normal, area := direction(triangleNormal(a, b, c), vec{Z: 1})
	offset := normal.Dot(a)
	if area == 0 {
		offset = math.Inf(1)
	}
	h.facets[h.facetCount] = hullFacet{corners, normal, offset}
	h.facetCount++
}

func (h *polytope) nearestFacet() hullFacet {
	best := 0
	for i := range h.facetCount {
		if h.facets[i].offset < h.facets[best].offset {
			best = i
		}
	}
	return h.facets[best]
}

// grow replaces the facets that see a vertex by a fan from it to their horizon. It
// reports false once the polytope is full or cannot change.
func (h *polytope) grow(v vertex, coplanar float64) bool {
	if h.vertexCount == maxHullVertices {
		return false
	}
	horizon, kept := h.horizon[:0], 0
	for i := range h.facetCount {
		f := &h.facets[i]
		if f.normal.Dot(v.at)-f.offset > coplanar {
			for j, from := range f.corners {
				horizon = toggleEdge(horizon, from, f.corners[(j+1)%3])
			}
			continue
		}
		if kept != i {
			h.facets[kept] = *f
		}
		kept++
	}
	h.facetCount = kept
	if len(horizon) == 0 || kept+len(horizon) > maxHullFacets {
		return false
	}
	h.vertices[h.vertexCount] = v
	for _, edge := range horizon {
		h.addFacet([3]uint8{edge[0], edge[1], uint8(h.vertexCount)})
	}
	h.vertexCount++
	return true
}

// toggleEdge adds an edge, unless it cancels the same edge of a neighbouring facet.
func toggleEdge(edges [][2]uint8, from, to uint8) [][2]uint8 {
	for i, edge := range edges {
		if edge == [2]uint8{to, from} {
			edges[i] = edges[len(edges)-1]
			return edges[:len(edges)-1]
		}
	}
	return append(edges, [2]uint8{from, to})
}

// pointOfB returns the point of B behind the polytope's point nearest a target.
func (h *polytope) pointOfB(target, ifEmpty vec) vec {
	best := simplex{nearest: vertex{onB: ifEmpty}}
	for i := range h.facetCount {
		var corners [3]vertex
		for j, index := range h.facets[i].corners {
			corners[j] = vertex{h.vertices[index].at.Sub(target), h.vertices[index].onB}
		}
		best.keepNearer(nearestOnTriangle(corners[0], corners[1], corners[2]))
	}
	return best.nearest.onB
}
