package collide

import "math"

// support returns a point of the core that lies farthest in a direction.
func (s *solid) support(direction vec) vec {
	d, h := s.toLocal(direction), s.half
	var p vec
	switch s.kind {
	case cylinder:
		p = radial(d).Scale(h.X)
		p.Z = math.Copysign(h.Z, d.Z)
	case cone:
		p = radial(d).Scale(h.X)
		p.Z = -h.Z
		if tip := (vec{Z: h.Z}); tip.Dot(d) > p.Dot(d) {
			p = tip
		}
	case ellipsoid:
		p = d.Mul(h).Normalized().Mul(h)
	case hull, triangle:
		p = s.polyhedron.Vertices[s.polyhedron.Support(d)]
	default:
		p = vec{X: math.Copysign(h.X, d.X), Y: math.Copysign(h.Y, d.Y), Z: math.Copysign(h.Z, d.Z)}
	}
	return s.pointToWorld(p)
}

// extent returns how far the surface reaches from the centre in a unit direction. For a
// mesh or terrain that is an upper bound.
func (s *solid) extent(direction vec) float64 { return s.localExtent(s.toLocal(direction)) }

func (s *Shape) localExtent(d vec) float64 {
	switch s.kind {
	case cylinder:
		return float64(s.half.X*hypot(d.X, d.Y)) + float64(s.half.Z*math.Abs(d.Z))
	case cone:
		tip := float64(s.half.Z * d.Z)
		return larger(tip, float64(s.half.X*hypot(d.X, d.Y))-tip)
	case ellipsoid:
		return d.Mul(s.half).Length()
	case hull, triangle:
		return s.polyhedron.Vertices[s.polyhedron.Support(d)].Dot(d)
	case mesh, terrain:
		return absolute(d).Dot(s.half) + s.middle.Dot(d)
	default:
		return absolute(d).Dot(s.half) + s.skin
	}
}

// separation returns the gap between two solids along a unit axis from a to b. No
// axis gives more than their distance, or less overlap than their depth.
func separation(a, b *solid, axis vec) float64 {
	return b.centre.Sub(a.centre).Dot(axis) - a.extent(axis) - b.extent(axis.Neg())
}

// ridge returns the straight line on the core that faces a direction best: an edge
// of a box, a line down the side of a cylinder or cone, or the axis of a capsule.
func (s *solid) ridge(direction vec) (segment, bool) {
	d, h := s.toLocal(direction), s.half
	switch s.kind {
	case capsule:
		return segment{s.centre, s.axes[2], h.Z}, true
	case cylinder:
		return segment{s.pointToWorld(radial(d).Scale(h.X)), s.axes[2], h.Z}, true
	case cone:
		middle := radial(d).Scale(h.X / 2)
		toTip := vec{Z: h.Z}.Sub(middle)
		half := toTip.Length()
		return segment{s.pointToWorld(middle), s.toWorld(toTip.Scale(1 / half)), half}, true
	case box:
		i := largestAxis(absolute(d).Neg())
		middle := [3]float64{math.Copysign(h.X, d.X), math.Copysign(h.Y, d.Y), math.Copysign(h.Z, d.Z)}
		half := math.Abs(middle[i])
		middle[i] = 0
		return segment{s.pointToWorld(vec{X: middle[0], Y: middle[1], Z: middle[2]}), s.axes[i], half}, true
	case hull, triangle:
		from, to := s.polyhedron.Edge(d)
		edge := segmentOf(from, to)
		return segment{s.pointToWorld(edge.centre), s.toWorld(edge.along), edge.half}, true
	default:
		return segment{}, false
	}
}

// roll returns how fast the core's support point p moves as its normal turns toward
// a tangent. Along the tangent, that is the radius of curvature.
func (s *solid) roll(p, normal, tangent vec) vec {
	switch s.kind {
	case cylinder, cone:
		around := s.axes[2].Cross(normal)
		sine := larger(around.Length(), parallelSine)
		radius := flatten(p.Sub(s.centre), s.axes[2]).Length()
		return around.Scale(radius * around.Dot(tangent) / (sine * sine * sine))
	case ellipsoid:
		local, t := s.pointToLocal(p), s.toLocal(tangent)
		moved := t.Mul(s.half).Mul(s.half).AddScaled(local, -local.Dot(t))
		return s.toWorld(moved.Scale(1 / s.extent(normal)))
	default:
		return vec{}
	}
}
