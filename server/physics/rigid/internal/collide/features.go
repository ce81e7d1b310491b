package collide

import (
	"math"

	"github.com/pergola-sim/pergola/server/physics/rigid/internal/facet"
)

// vertexOnFace tests a corner of one triangle against the other's face. The corner is
// B's unless flipped is set.
func (m *meshPair) vertexOnFace(t *facet.Triangle, corner int, face *facet.Triangle, normal vec, flipped bool) {
	at := t.At[corner]
	gap, outside := at.Sub(face.At[0]).Dot(normal), outsideOf(face, normal, at)
	if outside > float64(clipSlack*m.size)+math.Abs(gap) {
		return
	}
	for _, sign := range [2]float64{1, -1} {
		up, height := normal.Scale(sign), float64(gap*sign)
		aToB, winding := up, m.a.winding
		if flipped {
			aToB, winding = up.Neg(), m.b.winding
		}
		slack, counts := m.slack(at, aToB, height)
		if !counts || sign == -winding || outside > larger(slack, 0) || !m.pointsInto(t.Vertices[corner], up, at, flipped) {
			continue
		}
		if slack > 0 || m.clearOfRidges(at, face, up, -slack, flipped) {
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
	owner, down, facesMiddle := m.b, m.fromB.toLocal(up.Neg()), m.a.middle
	if ofA {
		owner, down, facesMiddle = m.a, up.Neg(), m.fromB.pointToWorld(m.b.middle)
	}
	if m.a.kind == terrain && up.Z < 0 != ofA {
		return false
	}
	highest, mean := m.slopesAt(owner.surface, vertex, down)
	if highest > vertexRise {
		return false
	}
	if mean < -levelRise {
		// The bottom of a pit sticks out too, but into the solid.
		mesh, _ := owner.surface.(*facet.Mesh)
		return owner.winding == 0 || owner.winding*mesh.Outward(vertex).Dot(down) > 0
	}
	// The vertex lies flat. It counts only on the rim of a sheet, and on the face's outer side.
	return mean < levelRise && owner.surface.OnBorder(vertex) && at.Sub(facesMiddle).Dot(up) > 0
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
// may stick out: it is not flat, nor a furrow in a solid.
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
	if sine < crossingSine || math.Abs(gap) > m.reach {
		return
	}
	alongA, alongB := edgeA.crossing(edgeB), edgeB.crossing(edgeA)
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
	slack, counts := m.slack(edgeA.at(alongA), normal, gap)
	if !sharpA || !sharpB || backward || rise > edgeRise || !counts || outside > slack || m.a.kind == terrain && normal.Z < 0 {
		return
	}
	feature := mix(uint32(a.ID), uint32(b.ID)) + uint32(featureCrossing+3*i+j)
	m.add(touch{Point: Point{edgeA.at(alongA).AddScaled(normal, gap/2), gap, feature}, normal: normal, face: a.ID})
}
