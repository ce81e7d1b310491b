package collide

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
	var sum vec
	for _, p := range m.Points[:m.Count] {
		sum = sum.Add(p.Position.AddScaled(outward, -p.Separation/2))
	}
	width := smaller(seamWidth, rider.thickness/20)
	edge := f.centre.Add(flatten(sum.Scale(1/float64(m.Count)).Sub(f.centre), f.normal))
	beyond := edge.AddScaled(flatten(outward, f.normal).Normalized(), width)
	if !s.flushAt(beyond, f.normal, width*(seamStep/seamWidth), fixed, scratch) {
		return
	}
	axis := q.cache.axis
	q.standOn(&f, flipped, width)
	q.cache.axis, q.cache.anchors.drift = axis, 0
}

// riddenFace finds the flat face of owner, other than one with the contact's own
// normal, that rider has sunk least below. It reports whether that is little enough.
func riddenFace(owner, rider *solid, outward vec, f *face) bool {
	axes := owner.axes[:]
	switch owner.kind {
	case box:
	case cylinder, cone:
		axes = axes[2:]
	default:
		return false
	}
	between := rider.centre.Sub(owner.centre)
	best := axis{separation: -seamDepth * rider.thickness}
	for _, normal := range axes {
		if normal.Dot(between) < 0 {
			normal = normal.Neg()
		}
		if squared(normal.Sub(outward)) > normalTolerance*normalTolerance {
			best.try(owner, rider, normal)
		}
	}
	return owner.flatFace(best.normal, f) > nearFace
}

// flushAt reports whether a static shape other than skip has a flat face with a given
// normal that passes through a point, within step.
func (s *Space) flushAt(point, normal vec, step float64, skip ID, scratch *Scratch) bool {
	scratch.near = s.staticsNear(bounds{point, point}.padded(step), scratch.near[:0])
	for _, id := range scratch.near {
		var f face
		if id == skip || s.colliders[id].flatFace(normal, &f) < 1-flatTilt*flatTilt {
			continue
		}
		offset := point.Sub(f.centre)
		height := offset.Dot(f.normal)
		if height == clamp(height, step) && f.holds(vec{X: offset.Dot(f.u), Y: offset.Dot(f.v)}, step) {
			return true
		}
	}
	return false
}
