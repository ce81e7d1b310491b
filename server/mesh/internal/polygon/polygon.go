// Package polygon cuts flat polygons, which may be concave and have holes, into triangles.
package polygon

import (
	"errors"
	"slices"
)

// maxWork is about a second of comparing corners.
const maxWork = 300_000_000

// ErrTooIntricate means that a [Cutter] has used up the work that it is allowed.
var ErrTooIntricate = errors.New("the polygons have too many corners to be cut into triangles")

// Point is a corner.
type Point = [2]float64

// Cutter clips ears. That takes up to cubic time, so all its polygons share a limit.
type Cutter struct {
	points []Point
	work   int
}

// Cut returns three indices of points for each triangle, turning the same way as the
// outline. The outline and the holes are rings of such indices.
func (c *Cutter) Cut(points []Point, outline []int, holes ...[]int) ([]int, error) {
	c.points = points
	ring := slices.Clone(outline)
	clockwise := Area(points, ring) < 0
	if clockwise {
		slices.Reverse(ring)
	}
	triangles := c.clip(c.joinHoles(ring, holes))
	if c.work > maxWork {
		return nil, ErrTooIntricate
	}
	if clockwise {
		slices.Reverse(triangles)
	}
	return triangles, nil
}

// Area returns the area of a ring, which is negative if the ring turns clockwise.
func Area(points []Point, ring []int) float64 {
	var twice float64
	for i := 2; i < len(ring); i++ {
		twice += turn(points[ring[0]], points[ring[i-1]], points[ring[i]])
	}
	return twice / 2
}

// Encloses reports whether p is inside a ring.
func Encloses(points []Point, ring []int, p Point) bool {
	inside := false
	for i := range ring {
		a, b := points[ring[i]], points[ring[(i+1)%len(ring)]]
		if (a[1] > p[1]) != (b[1] > p[1]) && (turn(a, b, p) > 0) == (b[1] > a[1]) {
			inside = !inside
		}
	}
	return inside
}

// turn is positive if c lies to the left of the line from a to b.
func turn(a, b, c Point) float64 {
	return float64((b[0]-a[0])*(c[1]-a[1])) - float64((b[1]-a[1])*(c[0]-a[0]))
}

// clip cuts off one ear after another. A ring that crosses itself runs out of
// ears, and then loses the next corner all the same.
func (c *Cutter) clip(ring []int) []int {
	triangles := make([]int, 0, 3*len(ring))
	for at, misses := 0, 0; len(ring) >= 3 && c.work <= maxWork; {
		at %= len(ring)
		before, after := ring[(at+len(ring)-1)%len(ring)], ring[(at+1)%len(ring)]
		c.work += len(ring)
		if misses < len(ring) && !c.isEar(ring, c.points[before], c.points[ring[at]], c.points[after]) {
			at, misses = at+1, misses+1
			continue
		}
		triangles = append(triangles, before, ring[at], after)
		ring = slices.Delete(ring, at, at+1)
		at, misses = at+1, 0 // stepping on avoids a fan of slivers
	}
	return triangles
}

func (c *Cutter) isEar(ring []int, before, tip, after Point) bool {
	if turn(before, tip, after) <= 0 {
		return false
	}
	for _, i := range ring {
		p := c.points[i]
		if turn(after, before, p) >= 0 && turn(before, tip, p) >= 0 && turn(tip, after, p) >= 0 &&
			p != before && p != tip && p != after {
			return false
		}
	}
	return true
}
