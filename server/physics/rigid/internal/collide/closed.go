package collide

import "math"

// onPlane collides a plane with anything but a sphere.
func (q *query) onPlane() {
	normal := q.a.axes[2]
	if gap := q.b.centre.Sub(q.a.centre).Dot(normal) - q.b.extent(normal.Neg()); gap > q.margin {
		q.miss(gap)
		return
	}
	if q.b.kind == hull {
		q.patch.clear()
		q.addVertices(q.b.polyhedron.Vertices)
		q.finish(normal, false)
		return
	}
	var ground face
	q.a.flatFace(normal, &ground)
	q.standOn(&ground, false, 0)
}

// addVertices gathers those vertices of B that are within the margin of plane A. All of
// them count, since a hull that rocks meets the plane with more than one face.
func (q *query) addVertices(vertices []vec) {
	normal := q.a.axes[2]
	up, height := q.b.toLocal(normal), q.b.centre.Sub(q.a.centre).Dot(normal)
	for i := range vertices {
		if gap := height + vertices[i].Dot(up); gap <= q.margin {
			q.patch.add(q.b.pointToWorld(vertices[i]).AddScaled(normal, -gap/2), gap, uint32(i))
		}
	}
}

// onSphere collides a sphere with a solid that has a distance.
func (q *query) onSphere() {
	normal, distance := q.a.distanceTo(q.b.centre)
	gap := distance - q.b.skin
	if !(gap <= q.margin) {
		q.miss(gap)
		return
	}
	m := q.manifold
	m.Normal, m.Count, m.SharedFriction = normal, 1, false
	m.Points[0] = Point{Position: q.b.centre.AddScaled(normal, -q.b.skin-float64(gap/2)), Separation: gap}
}

// capsules collides two capsules.
func (q *query) capsules() {
	a, b := q.a, q.b
	onA, onB := closestPoints(segment{a.centre, a.axes[2], a.half.Z}, segment{b.centre, b.axes[2], b.half.Z})
	between := onB.Sub(onA)
	distance := between.Length()
	var normal vec
	switch across := a.axes[2].Cross(b.axes[2]); {
	case distance > depthTolerance*q.size:
		normal = between.Scale(1 / distance)
	case across.Length() > parallelSine:
		normal = across.Normalized()
	default:
		normal = a.axes[0]
	}
	q.around(coreWitness(a, b, normal, onB, distance))
}

// hasDistance reports whether distanceTo has a closed form for the solid.
func (s *Shape) hasDistance() bool { return s.kind != ellipsoid && s.kind != hull }

// distanceTo returns the distance from the surface to a point, negative inside, and
// the outward normal where the surface is nearest.
func (s *solid) distanceTo(point vec) (normal vec, distance float64) {
	offset := point.Sub(s.centre)
	switch s.kind {
	case plane:
		return s.axes[2], offset.Dot(s.axes[2])
	case sphere:
		normal, distance = direction(offset, s.axes[2])
		return normal, distance - s.skin
	case capsule:
		p := s.toLocal(offset)
		p.Z -= clamp(p.Z, s.half.Z)
		normal, distance = direction(p, vec{X: 1})
	case box:
		normal, distance = boxDistance(s.toLocal(offset), s.half)
	case triangle:
		p, v := s.toLocal(offset), s.polyhedron.Vertices
		nearest := nearestOnTriangle(vertex{at: v[0].Sub(p)}, vertex{at: v[1].Sub(p)}, vertex{at: v[2].Sub(p)}).nearest
		normal, distance = direction(nearest.at.Neg(), s.polyhedron.Faces[0].Normal)
	default:
		normal, distance = s.revolvedDistance(s.toLocal(offset))
	}
	return s.toWorld(normal), distance - s.skin
}

// direction splits an offset into a unit vector and a length.
func direction(offset, ifZero vec) (vec, float64) {
	length := offset.Length()
	if length < 1e-100 {
		return ifZero, 0
	}
	return offset.Scale(1 / length), length
}

func boxDistance(p, half vec) (normal vec, distance float64) {
	beyond := absolute(p).Sub(half)
	i := largestAxis(beyond)
	if distance = components(beyond)[i]; distance > 1e-100 {
		normal, distance = direction(upper(beyond, vec{}), vec{})
	} else {
		normal = [3]vec{{X: 1}, {Y: 1}, {Z: 1}}[i]
	}
	return vec{X: math.Copysign(normal.X, p.X), Y: math.Copysign(normal.Y, p.Y), Z: math.Copysign(normal.Z, p.Z)}, distance
}

// revolvedDistance solves a cylinder or cone in the half-plane through its axis and p.
func (s *Shape) revolvedDistance(p vec) (normal vec, distance float64) {
	outward := radial(p)
	profile := vec{X: outward.Dot(p), Z: p.Z}
	if s.kind == cylinder {
		normal, distance = boxDistance(profile, vec{X: s.half.X, Y: math.Inf(1), Z: s.half.Z})
	} else {
		normal, distance = coneDistance(profile, s.half.X, s.half.Z)
	}
	return outward.Scale(normal.X).Add(vec{Z: normal.Z}), distance
}

func coneDistance(p vec, radius, half float64) (normal vec, distance float64) {
	rim, tip := vec{X: radius, Z: -half}, vec{Z: half}
	up, slant := direction(tip.Sub(rim), vec{})
	side := vec{X: up.Z, Z: -up.X}
	fromRim := p.Sub(rim)
	overSide, underBase, along := fromRim.Dot(side), -fromRim.Z, fromRim.Dot(up)
	switch inside := overSide <= 0 && underBase <= 0; {
	case inside && underBase > overSide, underBase > 0 && p.X <= radius:
		return vec{Z: -1}, underBase
	case inside, along >= 0 && along <= slant:
		return side, overSide
	case along < 0:
		return direction(fromRim, side)
	}
	return direction(p.Sub(tip), side)
}
