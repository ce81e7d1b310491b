package collide

import (
	"math"
	"math/bits"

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

// separation returns that of the deepest point, or infinity if there is none.
func (m *Manifold) separation() float64 {
	least := math.Inf(1)
	for i := range m.Count {
		least = smaller(least, m.Points[i].Separation)
	}
	return least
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

// coreWitness makes a witness from a point of b's core and the gap between the cores.
// B is the smaller shape, on which an error in the normal moves the point least.
func coreWitness(a, b *solid, normal, onB vec, gap float64) witness {
	gap -= a.skin + b.skin
	return witness{normal, onB.AddScaled(normal, -b.skin-float64(gap/2)), gap}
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

// reduce keeps four points: the deepest and those that span the most area with it.
// The last manifold's points stay while they are nearly as good, or a resting body
// would rock between equal choices.
func (p *patch) reduce(normal vec, last *Manifold, depthSlack float64) {
	const keepArea = 0.8
	var known selection
	for i := range p.count {
		for j := range last.Count {
			if last.Points[j].Feature == p.points[i].Feature {
				known |= 1 << i
			}
		}
	}
	chosen, area, depth := p.choose(1<<p.count-1, normal)
	if bits.OnesCount32(uint32(known)) == MaxPoints && known != chosen {
		if _, oldArea, oldDepth := p.choose(known, normal); oldArea >= keepArea*area && oldDepth >= depth-depthSlack {
			chosen = known
		}
	}
	count := p.count
	p.count = 0
	for i := range count {
		if chosen.has(i) {
			p.points[p.count] = p.points[i]
			p.count++
		}
	}
}

// selection has a bit for each point of a patch.
type selection uint32

func (s selection) has(i int) bool { return s&(1<<i) != 0 }

// choose picks four of some points greedily. It returns twice the area that they span,
// and the depth of the first.
func (p *patch) choose(from selection, normal vec) (chosen selection, area, depth float64) {
	var corners [MaxPoints]vec
	var scores [MaxPoints]float64
	for round := range MaxPoints {
		best := -1
		for i := range p.count {
			if !(from &^ chosen).has(i) {
				continue
			}
			score := -p.points[i].Separation
			if round > 0 {
				score = spread(corners[:round], p.points[i].Position, normal)
			}
			if best < 0 || score > scores[round] {
				best, scores[round] = i, score
			}
		}
		chosen |= 1 << best
		corners[round] = p.points[best].Position
	}
	return chosen, scores[2] + scores[3], scores[0]
}

// spread returns how much length or area a point adds to one, two or three corners.
// A length is squared and an area doubled.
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
	return float64((math.Abs(ab) + math.Abs(bc) + math.Abs(ca) - math.Abs(ab+bc+ca)) / 2)
}
