package collide

import "math"

// Scratch is the working memory of one goroutine. The zero value is ready to use.
type Scratch struct {
	query query
	sweep sweep
	near  []ID
}

// cache is what a pair remembers from one step to the next.
type cache struct {
	// axis is the last normal or separating axis, in the frame of A; zero at first.
	axis vec
	// flipped says that the last flat face was B's.
	flipped bool
	// ridges says which shapes last touched with a straight line.
	ridges  ridges
	phases  [2]phase
	anchors anchors
}

// query is one run of the narrow phase. Until it ends, manifold holds the last step's points.
type query struct {
	a, b     *solid
	margin   float64
	cache    *cache
	manifold *Manifold
	// size scales the tolerances.
	size  float64
	patch patch
	hull  polytope
}

// begin sets up a query. Shape a must lead b.
func (q *query) begin(a, b *solid, margin float64, c *cache, m *Manifold) {
	q.a, q.b, q.margin, q.cache, q.manifold = a, b, margin, c, m
	q.size = smaller(a.thickness, b.thickness)
	q.patch.merge = (mergeDistance * q.size) * (mergeDistance * q.size)
}

// run fills the manifold.
func (q *query) run() {
	a, b := q.a, q.b
	switch {
	case b.kind == sphere && a.kind != ellipsoid:
		q.onSphere()
	case a.kind == plane:
		q.onPlane()
	case a.kind == capsule && b.kind == capsule:
		q.capsules()
	case !q.recycle():
		q.convex()
		q.anchor()
	}
}

// convex tries ever more costly guesses at the normal.
func (q *query) convex() {
	shallow, tolerance := -shallowDepth*q.size, float64(depthTolerance*q.size)
	if q.cache.axis != (vec{}) {
		last := q.a.toWorld(q.cache.axis)
		if separation(q.a, q.b, last) > q.margin {
			q.miss()
			return
		}
		if q.follow(last, shallow) {
			return
		}
	}
	best := bestAxis(q.a, q.b)
	if q.separates(best.normal, best.separation) {
		return
	}
	floor := larger(shallow, best.separation-tolerance)
	if q.a.kind == box && q.b.kind == box {
		floor = best.separation - tolerance
	}
	if q.follow(best.normal, floor) {
		return
	}
	w := q.search(best.normal)
	if !q.separates(w.normal, w.separation) && !q.follow(w.normal, w.separation-tolerance) {
		q.around(w)
	}
}

// separates ends the query if the gap along an axis is over the margin.
func (q *query) separates(axis vec, gap float64) bool {
	if gap <= q.margin {
		return false
	}
	q.cache.axis = q.a.toLocal(axis)
	q.miss()
	return true
}

// follow ends the query if it finds a locally best normal near a guess, with a
// separation of at least floor.
func (q *query) follow(guess vec, floor float64) bool {
	if q.restOnFace(guess, q.cache.flipped, floor) || q.restOnFace(guess, !q.cache.flipped, floor) {
		return true
	}
	w, ok := q.refine(guess, floor)
	if ok {
		q.around(w)
	}
	return ok
}

// sides returns the shape that offers a face, the other shape, and a normal from A
// to B turned so that it points from the first to the second.
func (q *query) sides(normal vec, flipped bool) (owner, other *solid, outward vec) {
	if flipped {
		return q.b, q.a, normal.Neg()
	}
	return q.a, q.b, normal
}

// restOnFace ends the query if a flat face near a guess gives the normal. It does if
// the other shape is as low over the face as anywhere, within flatTilt.
func (q *query) restOnFace(guess vec, flipped bool, floor float64) bool {
	owner, other, outward := q.sides(guess, flipped)
	var f face
	if owner.flatFace(outward, &f) < nearFace {
		return false
	}
	_, _, normal := q.sides(f.normal, flipped)
	lowest := other.support(f.normal.Neg()).AddScaled(f.normal, -other.skin)
	gap := lowest.Sub(f.centre).Dot(f.normal)
	if q.separates(normal, gap) {
		return true
	}
	wheel := q.clipToFace(&f, flipped, clipSlack*q.size)
	deepest := q.patch.deepest()
	allowed := float64(flatTilt*flatten(deepest.Position.Sub(lowest), normal).Length()) + float64(depthTolerance*q.size)
	if other.kind == cylinder || other.kind == cone {
		allowed += float64(rimTolerance * other.half.X)
	}
	if deepest.Separation-gap > allowed || deepest.Separation < floor {
		return false
	}
	q.cache.flipped = flipped
	q.finish(normal, wheel)
	return true
}

// clipToFace gathers the points at which the other shape stands on a flat face, and
// reports whether it does so as a wheel.
func (q *query) clipToFace(f *face, flipped bool, slack float64) (wheel bool) {
	_, other, normal := q.sides(f.normal, flipped)
	var incident face
	other.supportFace(f.normal.Neg(), &incident)
	q.clip(f, &incident, normal, flipped, slack)
	return other.kind == cylinder && incident.outline == line
}

// around ends the query with a witness and the points beside it that may soon touch:
// those of a face or a straight line that lies nearly in the contact plane.
func (q *query) around(w witness) {
	if q.separates(w.normal, w.separation) {
		return
	}
	q.patch.count = 0
	var onA, onB face
	alignA, alignB := q.a.flatFace(w.normal, &onA), q.b.flatFace(w.normal.Neg(), &onB)
	switch slack := clipSlack * q.size; {
	case smaller(alignA, alignB) < nearFace && q.alongRidges(w):
	case alignA >= larger(alignB, nearFace):
		q.b.supportFace(w.normal.Neg(), &onB)
		q.clip(&onA, &onB, w.normal, false, slack)
	case alignB >= nearFace:
		q.a.supportFace(w.normal, &onA)
		q.clip(&onB, &onA, w.normal, true, slack)
	}
	// The slack carries a leaning face on past its edge, where nothing is.
	for i := range q.patch.count {
		p := &q.patch.points[i]
		p.Separation = larger(p.Separation, w.separation)
	}
	if q.patch.deepest().Separation > w.separation+float64(depthTolerance*q.size) {
		q.patch.add(w.position, w.separation, featureWitness)
	}
	q.finish(w.normal, false)
}

// alongRidges gathers the two ends of the stretch over which straight lines of both
// shapes run side by side, and reports whether there is such a stretch.
func (q *query) alongRidges(w witness) bool {
	n := w.normal
	a, okA := q.a.ridge(n)
	b, okB := q.b.ridge(n.Neg())
	if !okA || !okB || math.Abs(a.along.Dot(n)) > nearRidge || math.Abs(a.along.Dot(b.along)) < nearFace {
		return false
	}
	across := n.Cross(a.along).Normalized()
	for end, sign := range [2]float64{-1, 1} {
		onA := a.at(a.nearest(b.at(math.Copysign(b.half, sign*a.along.Dot(b.along)))))
		onB := b.at(b.nearest(onA))
		between := onB.Sub(onA)
		aside := flatten(between, n).Length()
		if aside > ridgeOffset*q.size {
			continue
		}
		// Round sides fall away from their top lines.
		gap := between.Dot(n)
		radius := q.a.roll(onA, n, across).Add(q.b.roll(onB, n.Neg(), across)).Dot(across) + q.a.skin + q.b.skin
		if radius > aside {
			gap += aside * aside / (2 * radius)
		}
		point := coreWitness(q.a, q.b, n, onA, gap)
		q.patch.add(point.position, point.separation, uint32(featureRidge+end))
	}
	return q.patch.count > 0
}

// finish makes the manifold from the gathered points.
func (q *query) finish(normal vec, wheel bool) {
	m := q.manifold
	q.patch.dropBeyond(q.margin)
	if q.patch.count > MaxPoints {
		q.patch.reduce(normal, m, float64(keepDepth*q.size))
	}
	m.Normal, m.Count = normal, copy(m.Points[:], q.patch.points[:q.patch.count])
	m.SharedFriction = wheel && m.Count == 2
	q.cache.axis = q.a.toLocal(normal)
}

func (q *query) miss() { q.manifold.Count, q.manifold.SharedFriction = 0, false }
