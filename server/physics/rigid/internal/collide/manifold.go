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

// deepest returns the point with the least separation, which is infinite if there is none.
func (m *Manifold) deepest() Point { return deepest(m.Points[:m.Count]) }

func (m *Manifold) separation() float64 { return m.deepest().Separation }

func deepest(points []Point) Point {
	best := Point{Separation: math.Inf(1)}
	for i := range points {
		if points[i].Separation < best.Separation {
			best = points[i]
		}
	}
	return best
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

func (m *Manifold) has(feature uint32) bool {
	for i := range m.Count {
		if m.Points[i].Feature == feature {
			return true
		}
	}
	return false
}
