package polygon

import (
	"cmp"
	"slices"
)

// joinHoles makes one ring of an anticlockwise outline and its holes, by a slit to
// each. Taken from right to left, a hole's rightmost corner always sees the ring.
func (c *Cutter) joinHoles(ring []int, holes [][]int) []int {
	byX := func(a, b int) int { return cmp.Compare(c.points[a][0], c.points[b][0]) }
	var turned [][]int
	for _, hole := range holes {
		if len(hole) < 3 {
			continue
		}
		start := slices.Index(hole, slices.MaxFunc(hole, byX))
		hole = slices.Concat(hole[start:], hole[:start+1])
		if Area(c.points, hole) > 0 {
			slices.Reverse(hole)
		}
		turned = append(turned, hole)
	}
	slices.SortStableFunc(turned, func(a, b []int) int { return byX(b[0], a[0]) })
	for _, hole := range turned {
		if at := c.nearestInSight(ring, c.points[hole[0]]); at >= 0 {
			ring = slices.Concat(ring[:at+1], hole, ring[at:])
		}
	}
	return ring
}

// nearestInSight returns the place in a ring of the nearest corner to the right of
// from that no edge hides, or -1 if from is outside the ring.
func (c *Cutter) nearestInSight(ring []int, from Point) int {
	nearest, least := -1, 0.0
	for at := 0; at < len(ring) && c.work <= maxWork; at++ {
		c.work++
		p := c.points[ring[at]]
		dx, dy := p[0]-from[0], p[1]-from[1]
		distance := float64(dx*dx) + float64(dy*dy)
		if dx > 0 && (nearest < 0 || distance < least) && c.opensTo(ring, at, from) && !c.crosses(ring, from, p) {
			nearest, least = at, distance
		}
	}
	return nearest
}

// opensTo reports whether p is within the inner angle of a corner. Of a corner that
// an earlier slit has doubled, only one copy qualifies.
func (c *Cutter) opensTo(ring []int, at int, p Point) bool {
	before, corner, after := c.points[ring[(at+len(ring)-1)%len(ring)]], c.points[ring[at]], c.points[ring[(at+1)%len(ring)]]
	leftOfFirst, leftOfSecond := turn(before, corner, p) > 0, turn(corner, after, p) > 0
	if turn(before, corner, after) > 0 {
		return leftOfFirst && leftOfSecond
	}
	return leftOfFirst || leftOfSecond
}

func (c *Cutter) crosses(ring []int, from, to Point) bool {
	c.work += len(ring)
	for i := range ring {
		a, b := c.points[ring[i]], c.points[ring[(i+1)%len(ring)]]
		if a != to && b != to && turn(from, to, a)*turn(from, to, b) <= 0 && turn(a, b, from)*turn(a, b, to) < 0 {
			return true
		}
	}
	return false
}
