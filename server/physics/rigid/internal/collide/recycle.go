package collide

// anchors pin a manifold's points to both shapes, so that while the shapes barely
// move against each other the points can be carried along instead of found again.
type anchors struct {
	// drift is how far B may move in A's frame. Zero forbids recycling.
	drift  float64
	margin float64
	// centre, x and z are where B stood in A's frame.
	centre, x, z vec
	onA, onB     [MaxPoints]vec
}

// anchor pins a fresh manifold. Wheels are left out, as they must roll true at any speed.
func (q *query) anchor() {
	a, b, m, pins := q.a, q.b, q.manifold, &q.cache.anchors
	if m.Count == 0 || m.SharedFriction {
		pins.drift = 0
		return
	}
	drift := curvedDrift * q.size
	if m.Count > 2 || a.kind == box && b.kind == box {
		drift = flatDrift * q.size
	}
	// Points that were beyond the margin must stay well away.
	pins.drift, pins.margin = smaller(drift, q.margin/4), q.margin
	pins.centre, pins.x, pins.z = a.pointToLocal(b.centre), a.toLocal(b.axes[0]), a.toLocal(b.axes[2])
	for i := range m.Count {
		p := &m.Points[i]
		half := m.Normal.Scale(p.Separation / 2)
		pins.onA[i], pins.onB[i] = a.pointToLocal(p.Position.Sub(half)), b.pointToLocal(p.Position.Add(half))
	}
}

// recycle carries the last manifold along, and reports whether it could.
func (q *query) recycle() bool {
	a, b, m, pins := q.a, q.b, q.manifold, &q.cache.anchors
	if pins.drift <= 0 || q.margin > pins.margin*1.25 {
		return false
	}
	moved := squared(a.pointToLocal(b.centre).Sub(pins.centre))
	turned := squared(a.toLocal(b.axes[0]).Sub(pins.x)) + squared(a.toLocal(b.axes[2]).Sub(pins.z))
	if !(moved+float64(turned*b.reach*b.reach) <= pins.drift*pins.drift) {
		return false
	}
	m.Normal = a.toWorld(q.cache.axis)
	for i := range m.Count {
		onA, onB := a.pointToWorld(pins.onA[i]), b.pointToWorld(pins.onB[i])
		p := &m.Points[i]
		p.Position, p.Separation = onA.Add(onB).Scale(0.5), onB.Sub(onA).Dot(m.Normal)
		if p.Separation > q.margin {
			return false
		}
	}
	return true
}
