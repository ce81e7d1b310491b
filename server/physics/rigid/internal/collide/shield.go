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
	if count < 2 {
		return
	}
	for group := range int8(count) {
		shield, found := sq.deepestOf(group)
		if !found {
			continue
		}
		for i := range sq.touches {
			if t := &sq.touches[i]; !t.shielded && t.normal.Dot(shield.normal) < samePatch && sq.shields(shield, t) {
				t.shielded = true
			}
		}
	}
	sq.touches = slices.DeleteFunc(sq.touches, func(t touch) bool { return t.shielded })
}

func (sq *surfaceQuery) deepestOf(group int8) (deepest *touch, found bool) {
	for i := range sq.touches {
		if t := &sq.touches[i]; t.group == group && !t.shielded && (deepest == nil || t.Separation < deepest.Separation) {
			deepest = t
		}
	}
	return deepest, deepest != nil
}

// shields reports whether one touch makes another needless. At an outer corner each lies
// behind the other, and the one with the shorter way out stays.
func (sq *surfaceQuery) shields(shield, t *touch) bool {
	if t.face == noFace || !sq.isBehind(t, shield) {
		return false
	}
	mutual := shield.face == noFace && t.Separation <= 0 || shield.face != noFace && sq.isBehind(shield, t)
	if mutual && shield.Separation < t.Separation {
		return false
	}
	// A mesh is not convex, so the plane vouches only for the points around a touch.
	reach := 2 * (sq.margin + math.Abs(t.Separation))
	return sq.b.surface == nil || slices.ContainsFunc(sq.touches, func(near touch) bool {
		return near.group == shield.group && squared(near.Position.Sub(t.Position)) <= reach*reach
	})
}

// isBehind reports whether a touch's triangle lies wholly behind the plane of another.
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
