package collide

import "math"

// GJK and EPA work on the set of all differences between a point of A's core and a
// point of B's. The cores overlap if it holds the origin, and the point of its
// boundary nearest the origin gives their distance or depth. See van den Bergen,
// "Collision Detection in Interactive 3D Environments", chapter 4.

const maxGJKSteps = 48

// vertex is a point of the difference, and the point of B that it came from.
type vertex struct{ at, onB vec }

func (q *query) vertex(direction vec) vertex {
	onB := q.b.support(direction.Neg())
	return vertex{q.a.support(direction).Sub(onB), onB}
}

// simplex holds up to four vertices, and the point between them nearest the origin.
type simplex struct {
	vertices [4]vertex
	count    int
	nearest  vertex
}

// search finds the normal from nothing but a direction to start in.
func (q *query) search(start vec) witness {
	tolerance := float64(depthTolerance * q.size)
	first := q.vertex(start)
	s := simplex{vertices: [4]vertex{first}, count: 1, nearest: first}
	best := axis{start, -first.at.Dot(start)}
	for range maxGJKSteps {
		normal, distance := direction(s.nearest.at.Neg(), start)
		if distance <= tolerance {
			return q.penetrate(&s, best)
		}
		next := q.vertex(normal)
		if gap := -next.at.Dot(normal); gap > best.separation {
			best = axis{normal, gap}
		}
		if distance-best.separation <= tolerance || best.separation > q.margin+q.a.skin+q.b.skin {
			break
		}
		grown := s.with(next)
		if !(squared(grown.nearest.at) < squared(s.nearest.at)) {
			break
		}
		s = grown
	}
	if best.separation <= 0 {
		return q.penetrate(&s, best)
	}
	return coreWitness(q.a, q.b, best.normal, s.nearest.onB, best.separation)
}

// with adds a vertex, and keeps only those that the new nearest point needs.
func (s *simplex) with(v vertex) simplex {
	switch old := &s.vertices; s.count {
	case 1:
		return nearestOnEdge(old[0], v)
	case 2:
		return nearestOnTriangle(old[0], old[1], v)
	default:
		return nearestOnTetrahedron(old[0], old[1], old[2], v)
	}
}

// keepNearer replaces s by other if that comes nearer the origin, or s is empty.
func (s *simplex) keepNearer(other simplex) {
	if s.count == 0 || squared(other.nearest.at) < squared(s.nearest.at) {
		*s = other
	}
}

func nearestOnEdge(a, b vertex) simplex {
	edge := b.at.Sub(a.at)
	t := -a.at.Dot(edge) / squared(edge)
	switch {
	case t >= 1:
		return simplex{[4]vertex{b}, 1, b}
	case t > 0:
		return simplex{[4]vertex{a, b}, 2, vertex{a.at.AddScaled(edge, t), a.onB.AddScaled(b.onB.Sub(a.onB), t)}}
	default:
		return simplex{[4]vertex{a}, 1, a}
	}
}

// triangleNormal returns twice the area along the normal. It crosses the two shorter
// sides, which loses the fewest digits in a sliver.
func triangleNormal(a, b, c vec) vec {
	ab, bc, ca := b.Sub(a), c.Sub(b), a.Sub(c)
	switch largestAxis(vec{X: squared(ab), Y: squared(bc), Z: squared(ca)}) {
	case 0:
		return bc.Cross(ca)
	case 1:
		return ca.Cross(ab)
	default:
		return ab.Cross(bc)
	}
}

func nearestOnTriangle(a, b, c vertex) simplex {
	normal := triangleNormal(a.at, b.at, c.at)
	corners := [4]vertex{a, b, c}
	var weights [3]float64
	var best simplex
	for i := range weights {
		from, to := corners[(i+1)%3], corners[(i+2)%3]
		weights[i] = from.at.Cross(to.at.Sub(from.at)).Dot(normal)
		if !(weights[i] > 0) {
			best.keepNearer(nearestOnEdge(from, to))
		}
	}
	if best.count > 0 {
		return best
	}
	total := weights[0] + weights[1] + weights[2]
	onB := a.onB.AddScaled(b.onB.Sub(a.onB), weights[1]/total).AddScaled(c.onB.Sub(a.onB), weights[2]/total)
	return simplex{corners, 3, vertex{normal.Scale(normal.Dot(a.at) / squared(normal)), onB}}
}

func nearestOnTetrahedron(a, b, c, d vertex) simplex {
	corners := [4]vertex{a, b, c, d}
	var best simplex
	for i, apex := range corners {
		p, q, r := corners[(i+1)%4], corners[(i+2)%4], corners[(i+3)%4]
		normal, toApex := triangleNormal(p.at, q.at, r.at).Normalized(), apex.at.Sub(p.at)
		height := normal.Dot(toApex)
		if math.Abs(height) <= roundOff*toApex.Length() || height*normal.Dot(p.at) > 0 {
			best.keepNearer(nearestOnTriangle(p, q, r))
		}
	}
	if best.count == 0 {
		return simplex{vertices: corners, count: 4}
	}
	return best
}
