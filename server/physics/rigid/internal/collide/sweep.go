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
	// sweepStride is how far, as a part of its thickness, it may turn in between two looks.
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
	probe    probe
}

// Sweep moves a shape from where it stands toward a pose, and returns the part of the
// way, up to 1, after which it has just entered a static shape. Sliding along what it
// already touches does not stop it. The space is left as it was. A concave mesh is not
// swept, and has only its margin.
func (s *Space) Sweep(id ID, to spatial.Pose, filter Filter, scratch *Scratch) float64 {
	c := &s.colliders[id]
	if c.kind == plane || c.surface != nil || !to.IsFinite() {
		return 1
	}
	w, q := &scratch.sweep, &scratch.query
	w.start(c, to)
	depth := larger(sweepDepth*c.thickness, smaller(sweepFloor, c.thickness/10))
	path := bounds{lower(c.centre, to.Position), upper(c.centre, to.Position)}
	scratch.near = s.staticsNear(path.padded(c.reach), scratch.near[:0])
	fraction := 1.0
	for _, other := range scratch.near {
		if other != id && filter.Collides(id, other) {
			fraction = smaller(fraction, w.past(q, &s.colliders[other].solid, depth))
		}
	}
	return fraction
}

// past returns the part of the way after which the shape is some depth further into an
// obstacle than it began, or 1.
func (w *sweep) past(q *query, obstacle *solid, depth float64) float64 {
	fraction := 1.0
	try := func(convex *solid) {
		if hit, ok := w.advance(q, convex, depth); ok && hit.before < fraction {
			fraction = smaller(fraction, w.bisect(q, hit, float64(depth/4)))
		}
	}
	if obstacle.surface == nil {
		try(obstacle)
		return fraction
	}
	along, length := direction(w.to.Position.Sub(w.from.Position), vec{X: 1})
	across := perpendicular(along)
	axes, half := [3]vec{along, across, along.Cross(across)}, evenly(w.mover.reach).Add(vec{X: float64(length / 2)})
	for _, id := range w.probe.near(obstacle, w.from.Position.AddScaled(along, length/2), &axes, half) {
		w.probe.plate.load(obstacle, id)
		try(&w.probe.plate.solid)
	}
	return fraction
}

// Meets reports whether shape B of a pair, moved from where it stands to a pose, would
// enter A or go deeper into it. That tells a coming hit from a near miss, which look
// alike in a manifold. If B is a concave mesh, the answer is always yes.
func (s *Space) Meets(p *Pair, toB spatial.Pose, scratch *Scratch) bool {
	a, b := &s.colliders[p.A], &s.colliders[p.B]
	if b.surface != nil {
		return true
	}
	scratch.sweep.start(b, toB)
	return scratch.sweep.past(&scratch.query, &a.solid, float64(clipSlack*smaller(a.thickness, b.thickness))) < 1
}

func (w *sweep) start(c *collider, to spatial.Pose) {
	w.from, w.to, w.mover, w.swing = spatial.Pose{Position: c.centre, Rotation: c.rotation}, to, c.solid, 0
	if c.kind != sphere {
		w.swing = float64(to.Rotation.Mul(c.rotation.Inverse()).Angle() * c.reach)
	}
}

// hit brackets the time at which the gap falls to stop.
type hit struct{ before, after, stop float64 }

// advance goes on by as much as the gap allows, until the shape is some depth further
// into an obstacle than it began. If it runs out of looks, it reports a hit to be safe.
func (w *sweep) advance(q *query, obstacle *solid, depth float64) (hit, bool) {
	w.obstacle, w.cache, w.manifold = obstacle, cache{}, Manifold{}
	travel := w.to.Position.Sub(w.from.Position)
	normal, gap := w.look(q, 0)
	h := hit{stop: smaller(gap, 0) - float64(depth)}
	for range maxSweepLooks {
		room, closing := gap-h.stop, larger(0, -travel.Dot(normal))
		straight := (room + depth) / closing
		turning := (room + float64(sweepStride*w.mover.thickness)) / (closing + w.swing)
		h.before, h.after = h.after, smaller(1, h.after+smaller(straight, larger(turning, 1.0/sweepTurns)))
		if normal, gap = w.look(q, h.after); gap < h.stop {
			break
		}
		if h.after == 1 {
			return h, false
		}
	}
	return h, true
}

// bisect returns a time just before a hit.
func (w *sweep) bisect(q *query, h hit, tolerance float64) float64 {
	for range sweepBisections {
		middle := float64((h.before + h.after) / 2)
		_, gap := w.look(q, middle)
		if gap < h.stop {
			h.after = middle
			continue
		}
		if h.before = middle; gap < h.stop+tolerance {
			break
		}
	}
	return h.before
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
