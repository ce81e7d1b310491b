package collide

import (
	"math"

	"github.com/pergola-sim/pergola/server/physics/rigid/internal/facet"
)

// A convex shape meets each triangle of a surface as if that stood alone, which would
// make every inner edge a kerb. So an edge or vertex counts only if no neighbouring
// triangle rises above it along the contact's normal. Otherwise the face gives the normal.

// convexOnSurface finds the touches of convex shape B with surface A.
func (sq *surfaceQuery) convexOnSurface(s *Space, scratch *Scratch) {
	b, q := sq.b, &scratch.query
	sq.cache.spokes, sq.wayOut, sq.nearest = sq.pair.cache.spokes, touch{}, touch{}
	if middle := b.pointToWorld(b.middle); !sq.isBuried(q, middle) {
		for _, id := range sq.near(sq.a, middle, &b.axes, b.half.Add(evenly(b.skin+sq.margin))) {
			sq.a.surface.Triangle(id, &sq.plate.triangle)
			if s.colliders[sq.pair.B].static && sq.overBoxFace() || !sq.onTriangle(q) {
				continue
			}
			if s.colliders[sq.pair.B].static {
				s.smoothSeam(sq.pair.B, true, scratch)
			}
			sq.keepManifold(q)
		}
	}
	sq.pair.cache.spokes = sq.cache.spokes
	sq.addRescue()
}

func (sq *surfaceQuery) beginTriangle(q *query) {
	sq.cache.axis, sq.cache.flipped, sq.cache.ridges, sq.manifold.Count = vec{}, false, 0, 0
	q.begin(&sq.plate.solid, sq.b, sq.margin, &sq.cache, &sq.manifold)
}

func (sq *surfaceQuery) keepManifold(q *query) {
	m := &sq.manifold
	onFace := squared(sq.a.toLocal(m.Normal).Cross(sq.plate.facets.Faces[0].Normal)) < normalTolerance*normalTolerance
	for _, p := range m.Points[:m.Count] {
		p.Feature += mix(0, uint32(sq.plate.triangle.ID)*7)
		sq.touches = append(sq.touches, touch{Point: p, normal: m.Normal, wheel: q.wheel, face: sq.plate.triangle.ID, onFace: onFace})
	}
}

// isBuried lifts a shape whose middle is under a terrain, as the plane there would.
func (sq *surfaceQuery) isBuried(q *query, middle vec) bool {
	grid, ok := sq.a.surface.(*facet.Grid)
	if !ok {
		return false
	}
	id, ok := grid.Under(sq.a.pointToLocal(middle))
	if !ok {
		return false
	}
	var ground face
	sq.plate.load(sq.a, id)
	if sq.plate.polygonFace(0, &ground); middle.Sub(ground.centre).Dot(ground.normal) >= 0 {
		return false
	}
	ground.outline = unbounded
	sq.beginTriangle(q)
	q.standOn(&ground, false, 0)
	sq.keepManifold(q)
	return true
}

// overBoxFace is the short way for a triangle that lies wholly over one face of box B, as
// those of a mesh on a floor do. It adds the vertices, and reports whether it applied.
func (sq *surfaceQuery) overBoxFace() bool {
	t, b := &sq.plate.triangle, sq.b
	if b.kind != box {
		return false
	}
	var at [3]vec
	var gaps [3]float64
	var outward vec
	for i := range at {
		at[i] = sq.a.pointToWorld(t.At[i])
		p := b.pointToLocal(at[i])
		beyond := absolute(p).Sub(b.half)
		axis := largestAxis(beyond)
		gaps[i] = components(beyond)[axis]
		normal, aside := b.axes[axis].Scale(math.Copysign(1, components(p)[axis])), components(beyond)
		if i > 0 && normal != outward || larger(aside[(axis+1)%3], aside[(axis+2)%3]) > -sq.margin {
			return false
		}
		outward = normal
	}
	for i, gap := range gaps {
		if t.OwnsVertex[i] && gap <= sq.margin {
			point := Point{at[i].AddScaled(outward, -gap/2), gap, uint32(t.Vertices[i])}
			sq.touches = append(sq.touches, touch{Point: point, normal: outward.Neg(), face: noFace})
		}
	}
	return true
}

// onTriangle collides B with the triangle that has been loaded, and reports whether
// that gave any points.
func (sq *surfaceQuery) onTriangle(q *query) bool {
	normal := sq.plate.triangle.Normal()
	side, gap := sq.sideOf(normal)
	if gap > sq.margin {
		return false
	}
	sq.plate.set(sq.a, normal)
	sq.beginTriangle(q)
	if sq.b.kind == sphere {
		q.onSphere()
		return sq.manifold.Count > 0 && sq.rise() <= levelRise
	}
	var flat face
	sq.plate.polygonFace(side, &flat)
	rim := sq.surveyEdges(&flat)
	if rim.clear {
		return false
	}
	// A shape that is over the plane, or barely in it, can simply be clipped to the face.
	over := gap > -overDepth*sq.size
	if rim.sharp || !over {
		if q.convex(); sq.manifold.Count == 0 {
			return false
		}
		if rise := sq.rise(); rise <= levelRise || !over && rise <= nearRidge {
			return true
		}
		if sq.offerRescue(flat.normal); !over {
			return false
		}
	}
	sq.plate.facets.Widen(rim.mitre)
	sq.plate.polygonFace(side, &flat)
	q.standOn(&flat, false, clipSlack*sq.size)
	return sq.manifold.Count > 0
}

// sideOf returns the face of the triangle, 0 or 1, that B is more nearly in front of,
// and the gap from its plane. A terrain has only its upper side.
func (sq *surfaceQuery) sideOf(localNormal vec) (side int32, gap float64) {
	normal := sq.a.toWorld(localNormal)
	height := sq.b.centre.Sub(sq.a.pointToWorld(sq.plate.triangle.At[0])).Dot(normal)
	front, back := height-sq.b.extent(normal.Neg()), -height-sq.b.extent(normal)
	if back > front && sq.a.kind != terrain {
		return 1, back
	}
	return 0, front
}

// survey is what the edges of a triangle mean to the shape over it.
type survey struct {
	// clear says that the shape is beyond an edge by more than the margin, and sharp that
	// it reaches an edge at which the surface falls away by more than gentleSlope.
	clear, sharp bool
	// mitre is how far the face must be carried on past each gentle edge, so that a round
	// shape finds no gap between it and the next.
	mitre [3]float64
}

func (sq *surfaceQuery) surveyEdges(f *face) (s survey) {
	t, offset := &sq.plate.triangle, sq.b.centre.Sub(f.centre)
	for i, border := range f.polygon.Borders {
		outward := f.inward(i).Neg()
		beyond := offset.Dot(outward) - border.Offset
		if beyond-sq.b.extent(outward.Neg()) > sq.margin {
			return survey{clear: true}
		}
		s.sharp = s.sharp || sq.reachesPeak(i, f.normal)
		if beyond+sq.b.extent(outward) < -sq.margin {
			continue
		}
		if t.Wings[i] == facet.NoWing {
			s.sharp = true
			continue
		}
		wing := sq.a.toWorld(sq.a.surface.Vertex(t.Wings[i]).Sub(t.At[i]))
		switch fall, run := -wing.Dot(f.normal), wing.Dot(outward); {
		case run > 0 && fall <= gentleSlope*run:
			s.mitre[i] = float64(mitreReach * sq.b.roundness() * larger(0, fall/run))
		case fall > -levelRise*math.Abs(run):
			s.sharp = true
		}
	}
	return s
}

// reachesPeak reports whether B may touch a corner of the triangle that is a peak.
func (sq *surfaceQuery) reachesPeak(corner int, up vec) bool {
	t, b := &sq.plate.triangle, sq.b
	beyond := absolute(b.pointToLocal(sq.a.pointToWorld(t.At[corner])).Sub(b.middle)).Sub(b.half)
	return larger(beyond.X, larger(beyond.Y, beyond.Z)) <= b.skin+sq.margin && sq.isPeak(sq.a.surface, t.Vertices[corner], sq.a.toLocal(up))
}

// isPeak reports whether a surface ends at a vertex, or falls away from it steeply.
func (sq *surfaceQuery) isPeak(surface facet.Surface, vertex int32, up vec) bool {
	fall, _ := sq.slopesAt(surface, vertex, up.Neg())
	return fall > 2*gentleSlope || surface.OnBorder(vertex)
}

// roundness returns the largest radius on which the shape can roll.
func (s *Shape) roundness() float64 {
	switch s.kind {
	case cylinder, cone:
		return s.half.X
	case ellipsoid:
		return 2 * s.reach * s.reach / s.thickness
	default:
		return s.skin
	}
}

// rise returns the sine of the steepest angle at which the surface climbs along the
// contact's normal, from its deepest point. Above zero, a neighbour is nearer.
func (sq *surfaceQuery) rise() float64 {
	m, t := &sq.manifold, &sq.plate.triangle
	normal := sq.a.toLocal(m.Normal)
	facing := normal.Dot(sq.plate.facets.Faces[0].Normal)
	switch {
	case sq.a.kind == terrain && facing < -levelRise:
		return 1
	case math.Abs(facing) > 1-levelRise*levelRise/2:
		return 0
	}
	deepest := m.deepest()
	at := sq.a.pointToLocal(deepest.Position.AddScaled(m.Normal, -deepest.Separation/2))
	edge, nearest, line := 0, math.Inf(1), segment{}
	for i := range t.At {
		if near := 2 * clipSlack * sq.size; squared(at.Sub(t.At[i])) <= near*near {
			highest, _ := sq.slopesAt(sq.a.surface, t.Vertices[i], normal)
			return highest
		}
		s := segmentOf(t.At[i], t.At[(i+1)%3])
		if distance := squared(at.Sub(s.at(s.nearest(at)))); distance < nearest {
			edge, nearest, line = i, distance, s
		}
	}
	if t.Wings[edge] == facet.NoWing {
		return 0
	}
	return flatten(sq.a.surface.Vertex(t.Wings[edge]).Sub(line.centre), line.along).Normalized().Dot(normal)
}

// slopesAt returns the highest and the mean sine at which the edges of a vertex climb
// along a direction.
func (sq *surfaceQuery) slopesAt(surface facet.Surface, vertex int32, up vec) (highest, mean float64) {
	at := surface.Vertex(vertex)
	sq.ring, highest = surface.Neighbours(vertex, sq.ring[:0]), -1
	for _, other := range sq.ring {
		edge := surface.Vertex(other).Sub(at)
		sine := edge.Dot(up) / edge.Length()
		highest, mean = larger(highest, sine), mean+sine/float64(len(sq.ring))
	}
	return highest, mean
}
