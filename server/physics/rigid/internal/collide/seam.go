package collide

import "math"

// A floor built of static boxes has edges and side faces that are not really there.
// A wheel would be kicked up by the next box's edge and a sliding crate stopped by
// its side. No pair can tell such a seam from a kerb, so the neighbours are asked.

// seamDepth is how far, as a part of its thickness, a shape may have sunk below a
// face and still be taken to ride on it.
const seamDepth = 0.25

// smoothSeam replaces a contact with the edge or side of a static shape by one with
// its flat face, if another static shape carries that face on.
func (s *Space) smoothSeam(fixed ID, flipped bool, scratch *Scratch) {
	q := &scratch.query
	m := q.manifold
	owner, rider, outward := q.sides(m.Normal, flipped)
	var f face
	if !riddenFace(owner, rider, outward, &f) {
		return
	}
	width := seamWidthFor(rider)
	edge := f.centre.Add(flatten(q.pointOnOwner(outward).Sub(f.centre), f.normal))
	if s.flushAt(edge.AddScaled(flatten(outward, f.normal).Normalized(), width), f.normal, width, fixed, scratch) {
		q.rideOn(&f, flipped, width)
	}
}

func seamWidthFor(rider *solid) float64 { return smaller(seamWidth, rider.thickness/20) }

// pointOnOwner returns the middle of the manifold's points on the shape that a normal leaves.
func (q *query) pointOnOwner(outward vec) (middle vec) {
	m := q.manifold
	for _, p := range m.Points[:m.Count] {
		middle = middle.AddScaled(p.Position.AddScaled(outward, -p.Separation/2), 1/float64(m.Count))
	}
	return middle
}

// rideOn replaces the manifold by one with a face, widened if need be to close the seam.
func (q *query) rideOn(f *face, flipped bool, width float64) {
	axis := q.cache.axis
	if q.standOn(f, flipped, clipSlack*q.size); q.manifold.Count == 0 {
		q.standOn(f, flipped, width)
	}
	q.cache.axis, q.cache.anchors.drift = axis, 0
}

// smoothMeshSeam is smoothSeam for a static mesh. A rider that is a mesh just loses the contact.
func (s *Space) smoothMeshSeam(fixed ID, flipped bool, scratch *Scratch) {
	q, near := &scratch.query, &scratch.surface.probe
	owner, rider, outward := q.sides(q.manifold.Normal, flipped)
	point, width, depth := q.pointOnOwner(outward), seamWidthFor(rider), float64(seamDepth*q.size)
	// Most contacts have no other static shape near, which is quick to see.
	if scratch.near = s.staticsNear(bounds{point, point}.padded(width+seamReach), scratch.near[:0]); len(scratch.near) < 2 {
		return
	}
	for _, id := range near.near(owner, point, &upright, evenly(smaller(depth, seamReach))) {
		owner.surface.Triangle(id, &near.plate.triangle)
		normal := near.plate.triangle.Normal()
		if squared(owner.toWorld(normal).Cross(outward)) < normalTolerance*normalTolerance {
			continue
		}
		var f face
		near.plate.set(owner, normal)
		near.plate.flatFace(rider.pointToWorld(rider.middle).Sub(near.plate.centre), &f)
		offset := flatten(point.Sub(f.centre), f.normal)
		edge, rides := f.centre.Add(offset), rider.surface != nil || separation(&near.plate.solid, rider, f.normal) > -depth
		beyond := edge.AddScaled(flatten(outward, f.normal).Normalized(), width)
		if !rides || !f.holds(vec{X: offset.Dot(f.u), Y: offset.Dot(f.v)}, width) || !s.flushAt(beyond, f.normal, width, fixed, scratch) ||
			scratch.probe.risesAt(owner, edge, f.normal, width) {
			continue
		}
		if rider.surface != nil {
			q.miss(0)
		} else {
			q.rideOn(&f, flipped, width)
		}
		return
	}
}

// risesAt reports whether a surface stands up from a plane near a point, as a wall on a
// floor does.
func (p *probe) risesAt(owner *solid, point, normal vec, width float64) bool {
	for _, id := range p.near(owner, point, &upright, evenly(2*width)) {
		owner.surface.Triangle(id, &p.plate.triangle)
		for _, corner := range p.plate.triangle.At {
			offset := owner.pointToWorld(corner).Sub(point)
			if offset.Dot(normal) > float64(width*(seamStep/seamWidth))+float64(levelRise*offset.Length()) {
				return true
			}
		}
	}
	return false
}

// riddenFace finds the flat face of owner, other than one with the contact's own
// normal, that rider has sunk least below. It reports whether that is little enough.
func riddenFace(owner, rider *solid, outward vec, f *face) bool {
	best := axis{separation: -seamDepth * rider.thickness}
	try := func(normal vec) {
		if squared(normal.Sub(outward)) > normalTolerance*normalTolerance {
			best.try(owner, rider, normal)
		}
	}
	between := rider.centre.Sub(owner.centre)
	switch owner.kind {
	case box:
		for _, normal := range owner.axes {
			try(normal.Scale(math.Copysign(1, normal.Dot(between))))
		}
	case cylinder, cone:
		try(owner.axes[2].Scale(math.Copysign(1, owner.axes[2].Dot(between))))
	case hull:
		// The faces are in order of size, and a floor is among the largest.
		const most = 12
		for i := range min(len(owner.polyhedron.Faces), most) {
			try(owner.toWorld(owner.polyhedron.Faces[i].Normal))
		}
	default:
	}
	return best.normal != (vec{}) && owner.flatFace(best.normal, f) > nearFace
}

// flushAt reports whether a static shape other than skip has a flat face with a given
// normal that passes through a point, for a seam of some width.
func (s *Space) flushAt(point, normal vec, width float64, skip ID, scratch *Scratch) bool {
	step := float64(width * (seamStep / seamWidth))
	scratch.near = s.staticsNear(bounds{point, point}.padded(step), scratch.near[:0])
	for _, id := range scratch.near {
		c := &s.colliders[id].solid
		if id == skip {
			continue
		}
		if c.surface == nil {
			if c.isFlushAt(point, normal, step) {
				return true
			}
			continue
		}
		for _, triangle := range scratch.probe.near(c, point, &upright, evenly(step)) {
			if scratch.probe.plate.load(c, triangle); scratch.probe.plate.isFlushAt(point, normal, step) {
				return true
			}
		}
	}
	return false
}

func (s *solid) isFlushAt(point, normal vec, step float64) bool {
	var f face
	if s.flatFace(normal, &f) < 1-flatTilt*flatTilt {
		return false
	}
	offset := point.Sub(f.centre)
	return math.Abs(offset.Dot(f.normal)) <= step && f.holds(vec{X: offset.Dot(f.u), Y: offset.Dot(f.v)}, step)
}
