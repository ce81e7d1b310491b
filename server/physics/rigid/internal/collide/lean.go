package collide

import "math"

const (
	// leanReach is how far from a disc's middle, in radii, a load makes its points move.
	// The square of the four points bears any load up to 0.707.
	leanReach = 0.6
	// leanSine is the angle by which the nearest point may miss the load's direction.
	leanSine = 0.002
)

// Lean tells a pair how hard each point of its manifold was pressed. A disc stands on
// four points, between which it would tip at 71% of the true load. So before the next
// [Space.Collide] its points move round until one is right behind the centre of pressure.
func (s *Space) Lean(p *Pair, loads ...float64) {
	m, spokes := &p.Manifold, &p.first.cache.spokes
	if m.Count < 3 || spokes[0] == (vec{}) && spokes[1] == (vec{}) {
		return
	}
	var moment vec
	total := 0.0
	for i := range m.Count {
		moment, total = moment.AddScaled(m.Points[i].Position, loads[i]), total+loads[i]
	}
	if !(total > 0) {
		return
	}
	for side, id := range [2]ID{p.A, p.B} {
		c, spoke := &s.colliders[id], &spokes[side]
		if c.kind == plane {
			continue
		}
		toward, distance := direction(flatten(moment.Scale(1/total).Sub(c.centre), c.axes[2]), vec{})
		if distance < leanReach*c.half.X {
			continue
		}
		// Of the four points the nearest moves there, so that all keep their loads.
		across := toward.Cross(c.axes[2])
		x, y := toward.Dot(*spoke), across.Dot(*spoke)
		if math.Abs(y) > math.Abs(x) {
			toward, x, y = across, y, x
		}
		if math.Abs(y) > leanSine {
			*spoke, p.cache.anchors.drift = toward.Scale(math.Copysign(1, x)), 0
		}
	}
}
