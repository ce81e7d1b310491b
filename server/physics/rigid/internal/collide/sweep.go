package collide

import (
	"math"

	"github.com/pergola-sim/pergola/server/spatial"
)

const (
	// A sweep stops once it is sweepDepth of its thickness deeper in a static shape
	// than it began, or sweepFloor metres if that is more but still little.
	sweepDepth = 0.01
	sweepFloor = 1e-4
	// sweepStride is how far, as a part of its thickness, it may go in between two looks.
	sweepStride = 0.2
	// sweepTurns caps the looks that turning alone can ask for.
	sweepTurns      = 32
	maxSweepLooks   = 96
	sweepBisections = 48
)

// sweep is a shape on its way from one pose to another, past one obstacle at a time.
type sweep struct {
	from, to spatial.Pose
	// swing bounds how far turning moves any point of the surface.
	swing    float64
	mover    solid
	obstacle *solid
	cache    cache
	manifold Manifold
}

// Sweep moves a shape from where it stands toward a pose, and returns the part of the
// way, up to 1, after which it has just entered a static shape. Sliding along what it
// already touches does not stop it. The space is left as it was.
func (s *Space) Sweep(id ID, to spatial.Pose, filter Filter, scratch *Scratch) float64 {
	c := &s.colliders[id]
	if c.kind == plane || !to.IsFinite() {
		return 1
	}
	w := &scratch.sweep
	w.from, w.to, w.mover, w.swing = spatial.Pose{Position: c.centre, Rotation: c.rotation}, to, c.solid, 0
	if c.kind != sphere {
		w.swing = float64(to.Rotation.Mul(c.rotation.Inverse()).Angle() * c.reach)
	}
	path := bounds{lower(c.centre, to.Position), upper(c.centre, to.Position)}
	scratch.near = s.staticsNear(path.padded(c.reach), scratch.near[:0])
	fraction := 1.0
	for _, other := range scratch.near {
		if other != id && filter.Collides(id, other) {
			w.obstacle, w.cache, w.manifold = &s.colliders[other].solid, cache{}, Manifold{}
			fraction = smaller(fraction, w.firstHit(&scratch.query))
		}
	}
	return fraction
}

// firstHit advances by as much as the gap allows, then bisects back to the surface.
func (w *sweep) firstHit(q *query) float64 {
	thickness, travel := w.mover.thickness, w.to.Position.Sub(w.from.Position)
	depth := larger(sweepDepth*thickness, smaller(sweepFloor, thickness/10))
	t := 0.0
	normal, gap := w.look(q, t)
	stop := smaller(gap, 0) - float64(depth)
	for range maxSweepLooks {
		room, closing := gap-stop+float64(sweepStride*thickness), larger(0, -travel.Dot(normal))
		stride := smaller(room/closing, larger(room/(closing+w.swing), 1.0/sweepTurns))
		next := smaller(1, t+stride)
		if normal, gap = w.look(q, next); gap < stop {
			return w.bisect(q, t, next, stop, float64(depth/4))
		}
		if t = next; t == 1 {
			break
		}
	}
	return t
}

// bisect returns a time before which the gap is over stop, and close to it.
func (w *sweep) bisect(q *query, before, after, stop, tolerance float64) float64 {
	for range sweepBisections {
		middle := float64((before + after) / 2)
		_, gap := w.look(q, middle)
		if gap < stop {
			after = middle
			continue
		}
		if before = middle; gap < stop+tolerance {
			break
		}
	}
	return before
}

// look returns the normal toward the moving shape, and its gap, part of the way along.
func (w *sweep) look(q *query, t float64) (normal vec, gap float64) {
	w.mover.place(interpolate(w.from, w.to, t))
	a, b, sign := w.obstacle, &w.mover, 1.0
	if !a.leads(&b.Shape) {
		a, b, sign = b, a, -1
	}
	q.begin(a, b, math.MaxFloat64, &w.cache, &w.manifold)
	q.run()
	return w.manifold.Normal.Scale(sign), w.manifold.separation()
}

// interpolate moves in a straight line and turns the short way at a steady rate.
func interpolate(from, to spatial.Pose, t float64) spatial.Pose {
	turn := to.Rotation.Mul(from.Rotation.Inverse())
	axis, _ := direction(vec{X: turn.X, Y: turn.Y, Z: turn.Z}, vec{Z: 1})
	return spatial.Pose{
		Position: from.Position.AddScaled(to.Position.Sub(from.Position), t),
		Rotation: spatial.AxisAngle(axis, math.Copysign(turn.Angle()*t, turn.W)).Mul(from.Rotation),
	}
}
