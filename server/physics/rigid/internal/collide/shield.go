package collide

import (
	"math"
	"slices"
)

// Triangles push on both sides, so a crate that has sunk a hair into a table would meet
// the table's side from within. But the plane of one touch keeps a shape off whatever
// lies behind it, so a touch whose whole triangle lies there can go.

// dropShielded removes the touches that others make needless.
func (sq *surfaceQuery) dropShielded() {
	var normals [meshPatches]vec
	count, _ := sq.group(normals[:], samePatch)
	for group := range int8(count) {
		shield, found := sq.deepestOf(group)
		if !found {
			continue
		}
		for i := range sq.touches {
			if t := &sq.touches[i]; !t.shielded && squared(t.normal.Sub(shield.normal)) > normalTolerance*normalTolerance && sq.shields(shield, t) {
				t.shielded = true
			}
		}
	}
	sq.touches = slices.DeleteFunc(sq.touches, func(t touch) bool { return t.shielded })
}

func (sq *surfaceQuery) deepestOf(group int8) (deepest *touch, found bool) {
	for i := range sq.touches {
		if t := &sq.touches[i]; t.group == group && !t.shielded && (deepest == nil || sq.rank(t) < sq.rank(deepest)) {
			deepest = t
		}
	}
	return deepest, deepest != nil
}

// rank is a touch's separation, less a hair for one on a face, which is the better shield.
func (sq *surfaceQuery) rank(t *touch) float64 {
	if t.onFace {
		return t.Separation - float64(depthTolerance*sq.size)
	}
	return t.Separation
}

// shields reports whether one touch makes another needless.
func (sq *surfaceQuery) shields(shield, t *touch) bool {
	shallower, alike := t.Separation > shield.Separation, t.normal.Dot(shield.normal) >= samePatch
	// One with a like normal may soon bear weight, unless it is an edge beside a face.
	if t.face == noFace || alike && (t.onFace || !shield.onFace) {
		return false
	}
	// A mesh is not convex, so the plane vouches only for the points that lie in it.
	height := t.Position.Sub(shield.Position).Dot(shield.normal)
	if sq.b.surface != nil && math.Abs(height) > math.Abs(shield.Separation)+math.Abs(t.Separation)+float64(clipSlack*sq.size) {
		return false
	}
	// At an outer corner each lies behind the other, and the shorter way out stays.
	return sq.isBehind(t, shield) && (alike || !shallower || sq.standsAhead(shield.group, t))
}

// standsAhead reports whether any touch of a group is ahead of the plane of another touch.
func (sq *surfaceQuery) standsAhead(group int8, plane *touch) bool {
	beyond := float64(math.Abs(plane.Separation)/2) + float64(mergeDistance*sq.size)
	return slices.ContainsFunc(sq.touches, func(t touch) bool {
		return t.group == group && t.Position.Sub(plane.Position).Dot(plane.normal) > beyond
	})
}

// isBehind reports whether a touch's triangle is nowhere ahead of the plane of another.
func (sq *surfaceQuery) isBehind(t, plane *touch) bool {
	owner, outward := sq.a, plane.normal
	if t.faceOfB {
		owner, outward = sq.b, outward.Neg()
	}
	origin := owner.pointToLocal(plane.Position.AddScaled(outward, -plane.Separation/2))
	outward = owner.toLocal(outward)
	owner.surface.Triangle(t.face, &sq.other)
	for _, corner := range sq.other.At {
		if offset := corner.Sub(origin); offset.Dot(outward) > float64(clipSlack*sq.size)+float64(levelRise*offset.Length()) {
			return false
		}
	}
	return true
}
