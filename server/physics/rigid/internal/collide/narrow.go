package collide

// Scratch is the working memory of one goroutine. The zero value is ready to use.
type Scratch struct {
	query   query
	sweep   sweep
	surface surfaceQuery
	probe   probe
	near    []ID
}

// cache is what a pair remembers from one step to the next.
type cache struct {
	// axis is the last normal or separating axis, in the frame of A; zero at first.
	axis vec
	// flipped says that the last flat face was B's.
	flipped bool
	// place is where mesh B last stood in the frame of surface A.
	place placement
	// ridges says which shapes last touched with a straight line.
	ridges ridges
	// spokes point to where the discs of A and B have the first of their four points.
	spokes  [2]vec
	anchors anchors
}

// query is one run of the narrow phase. Until it ends, manifold holds the last step's points.
type query struct {
	a, b     *solid
	margin   float64
	cache    *cache
	manifold *Manifold
	// size scales the tolerances.
	size float64
	// gap is a distance that the shapes are known to be apart by, if they miss.
	gap float64
	// wheel says that the points are on the tread of a wheel, however many they are.
	wheel    bool
	patch    patch
	polytope polytope
	// corners holds the projected corners of the two faces being clipped.
	corners [2][]vec
}

// begin sets up a query. Shape a must lead b.
func (q *query) begin(a, b *solid, margin float64, c *cache, m *Manifold) {
	q.a, q.b, q.margin, q.cache, q.manifold = a, b, margin, c, m
	q.size = smaller(a.thickness, b.thickness)
	q.patch.size, q.wheel, q.gap = q.size, false, 0
}

// run fills the manifold.
func (q *query) run() {
	a, b := q.a, q.b
	switch within := a.reach + b.reach + q.margin; {
	case !(squared(b.centre.Sub(a.centre)) <= within*within):
		q.miss(b.centre.Sub(a.centre).Length() - a.reach - b.reach)
		q.cache.anchors.drift = 0
	case b.kind == sphere && a.hasDistance():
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
	tolerance := float64(depthTolerance * q.size)
	if q.cache.axis != (vec{}) {
		last := q.a.toWorld(q.cache.axis)
		if gap := separation(q.a, q.b, last); gap > q.margin {
			q.miss(gap)
			return
		}
		sunk := smaller(0, q.manifold.separation()) - float64(sinkStep*q.size)
		if q.follow(last, larger(sunk, -shallowDepth*q.size)) {
			return
		}
	}
	best := bestAxis(q.a, q.b)
	if q.separates(best.normal, best.separation) {
		return
	}
	floor := larger(-overhangDepth*q.size, best.separation-tolerance)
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
	q.miss(0) // A search may overstate the gap. The next query measures along this axis.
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

// finish makes the manifold from the gathered points.
func (q *query) finish(normal vec, wheel bool) {
	q.patch.dropBeyond(q.margin)
	q.patch.fill(q.manifold, normal, wheel)
	q.wheel = wheel
	q.cache.axis = q.a.toLocal(normal)
}

func (q *query) miss(gap float64) { q.manifold.Count, q.manifold.SharedFriction, q.gap = 0, false, gap }
