package collide

import (
	"math"

	"github.com/pergola-sim/pergola/server/spatial"
)

// MaxPoints is the most points that a manifold holds.
const MaxPoints = 4

// Manifold is the patch over which two shapes touch, or soon may.
type Manifold struct {
	// Normal is a unit vector in the world, from shape A to shape B.
	Normal spatial.Vec3
	Points [MaxPoints]Point
	Count  int
	// SharedFriction marks the two rim points of a wheel on a flat face. Friction at
	// each rim would fight every turn, so they share one point between them.
	SharedFriction bool
}

// Point is a point of a manifold.
type Point struct {
	// Position is in the world, midway between the two surfaces.
	Position spatial.Vec3
	// Separation is the gap along the normal, negative where the shapes overlap.
	Separation float64
	// Feature stays the same while the same parts of the two shapes meet.
	Feature uint32
}

// witness is where two surfaces are nearest, or overlap most.
type witness struct {
	normal, position vec
	separation       float64
}

// coreWitness makes a witness from a point of a's core and the gap between the cores.
func coreWitness(a, b *solid, normal, onA vec, gap float64) witness {
	gap -= a.skin + b.skin
	return witness{normal, onA.AddScaled(normal, a.skin+float64(gap/2)), gap}
}

// patch gathers the candidates for a manifold. Clipping gives at most 16.
type patch struct {
	points [20]Point
	count  int
	// merge is the square of the distance within which two points are one.
	merge float64
}

func (p *patch) add(position vec, separation float64, feature uint32) {
	for i := range p.count {
		if old := &p.points[i]; squared(old.Position.Sub(position)) < p.merge {
			if separation < old.Separation {
				old.Position, old.Separation = position, separation
			}
			return
		}
	}
	p.points[p.count] = Point{position, separation, feature}
	p.count++
}

// deepest returns the point with the least separation, which is infinite if there is none.
func (p *patch) deepest() Point {
	best := Point{Separation: math.Inf(1)}
	for i := range p.count {
		if p.points[i].Separation < best.Separation {
			best = p.points[i]
		}
	}
	return best
}

// dropBeyond removes the points whose separation is over a margin.
func (p *patch) dropBeyond(margin float64) {
	kept := 0
	for i := range p.count {
		if p.points[i].Separation <= margin {
			p.points[kept] = p.points[i]
			kept++
		}
	}
	p.count = kept
}

// reduce keeps the deepest point and the three that span the most area with it. The
// points of the last manifold win close contests, or a resting body would rock
// between equally good choices.
func (p *patch) reduce(normal vec, last *Manifold, depthBonus float64) {
	const spreadBonus = 1.25
	points := p.points[:p.count]
	var known uint32
	for i := range points {
		for _, old := range last.Points[:last.Count] {
			if old.Feature == points[i].Feature {
				known |= 1 << i
			}
		}
	}
	var corners [MaxPoints]vec
	var chosen uint32
	for round := range MaxPoints {
		best, bestScore := 0, math.Inf(-1)
		for i := range points {
			score, bonus := -points[i].Separation, depthBonus
			if round > 0 {
				score = spread(corners[:round], points[i].Position, normal)
				bonus = float64(math.Abs(score) * (spreadBonus - 1))
			}
			if known&(1<<i) != 0 {
				score += bonus
			}
			if chosen&(1<<i) == 0 && score > bestScore {
				best, bestScore = i, score
			}
		}
		chosen |= 1 << best
		corners[round] = points[best].Position
	}
	p.count = 0
	for i := range points {
		if chosen&(1<<i) != 0 {
			p.points[p.count] = points[i]
			p.count++
		}
	}
}

// spread returns how much length or area a point adds to one, two or three corners.
func spread(corners []vec, point, normal vec) float64 {
	if len(corners) == 1 {
		return squared(point.Sub(corners[0]))
	}
	a, b := corners[0].Sub(point), corners[1].Sub(point)
	ab := a.Cross(b).Dot(normal)
	if len(corners) == 2 {
		return math.Abs(ab)
	}
	c := corners[2].Sub(point)
	bc, ca := b.Cross(c).Dot(normal), c.Cross(a).Dot(normal)
	return math.Abs(ab) + math.Abs(bc) + math.Abs(ca) - math.Abs(ab+bc+ca)
}
