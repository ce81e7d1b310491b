package collide

import "math"

// sides returns the shape that offers a face, the other shape, and a normal from A
// to B turned so that it points from the first to the second.
func (q *query) sides(normal vec, flipped bool) (owner, other *solid, outward vec) {
	if flipped {
		return q.b, q.a, normal.Neg()
	}
	return q.a, q.b, normal
}

// restOnFace ends the query if a flat face near a guess gives the normal: if the other
// shape lies on it with a parallel face, or is as low over it as anywhere.
func (q *query) restOnFace(guess vec, flipped bool, floor float64) bool {
	owner, other, outward := q.sides(guess, flipped)
	var flat, incident face
	if owner.flatFace(outward, &flat) < nearFace {
		return false
	}
	_, _, normal := q.sides(flat.normal, flipped)
	down := flat.normal.Neg()
	gap := other.centre.Sub(flat.centre).Dot(flat.normal) - other.extent(down)
	if q.separates(normal, gap) {
		return true
	}
	other.supportFace(down, &incident)
	q.clip(&flat, &incident, normal, flipped, clipSlack*q.size)
	deepest := q.patch.deepest()
	if len(q.patch.points) == 0 || deepest.Separation < floor {
		return false
	}
	if rise := deepest.Separation - gap; rise > 2*rimTolerance*q.size && !parallel(&flat, &incident) {
		run := flatten(deepest.Position.Sub(other.support(down)), normal).Length()
		if rise > smaller(flatTilt*run, overhangDepth*q.size) {
			return false
		}
	}
	q.cache.flipped = flipped
	q.finish(normal, rolls(other, &incident))
	return true
}

// standOn ends the query with the points at which the other shape stands on a flat face.
func (q *query) standOn(flat *face, flipped bool, slack float64) {
	_, other, normal := q.sides(flat.normal, flipped)
	var incident face
	other.supportFace(flat.normal.Neg(), &incident)
	q.clip(flat, &incident, normal, flipped, slack)
	q.finish(normal, rolls(other, &incident))
}

func parallel(flat, other *face) bool {
	return other.flat() && squared(flat.normal.Add(other.normal)) <= flatTilt*flatTilt
}

// rolls reports whether a face of a solid is the tread of a wheel.
func rolls(s *solid, f *face) bool { return s.kind == cylinder && f.outline == line }

// around ends the query with a witness and the points beside it that may soon touch:
// those of a face or a straight line that lies nearly in the contact plane.
func (q *query) around(w witness) {
	if q.separates(w.normal, w.separation) {
		return
	}
	q.patch.clear()
	var onA, onB face
	alignA, alignB := q.a.flatFace(w.normal, &onA), q.b.flatFace(w.normal.Neg(), &onB)
	wheel := false
	switch slack := clipSlack * q.size; {
	case smaller(alignA, alignB) < nearFace && q.alongRidges(w):
	case alignA >= larger(alignB, nearFace):
		q.b.supportFace(w.normal.Neg(), &onB)
		q.clip(&onA, &onB, w.normal, false, slack)
		wheel = rolls(q.b, &onB)
	case alignB >= nearFace:
		q.a.supportFace(w.normal, &onA)
		q.clip(&onB, &onA, w.normal, true, slack)
		wheel = rolls(q.a, &onA)
	}
	// The slack carries a leaning face on past its edge, where nothing is.
	for i := range q.patch.points {
		p := &q.patch.points[i]
		p.Separation = larger(p.Separation, w.separation)
	}
	if q.patch.deepest().Separation > w.separation+float64(depthTolerance*q.size) {
		q.patch.add(w.position, w.separation, featureWitness)
	}
	q.finish(w.normal, wheel)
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
		sideways := flatten(between, n)
		aside, gap := sideways.Length(), between.Dot(n)
		radiusB := q.b.roll(onB, n.Neg(), across).Dot(across) + q.b.skin
		radius := q.a.roll(onA, n, across).Dot(across) + q.a.skin + radiusB
		if aside > larger(ridgeOffset*smaller(radius, q.size), mergeDistance/2*q.size) {
			continue
		}
		if radius > aside {
			// Round sides fall away from their top lines, and meet between them.
			drop, share := aside*aside/(2*radius), radiusB/radius
			gap, onB = gap+drop, onB.AddScaled(sideways, -share).AddScaled(n, drop*share)
		}
		point := coreWitness(q.a, q.b, n, onB, gap)
		q.patch.add(point.position, point.separation, uint32(featureRidge+end))
	}
	return len(q.patch.points) > 0
}
