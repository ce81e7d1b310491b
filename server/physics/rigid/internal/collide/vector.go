package collide

import "math"

func hypot(x, y float64) float64 { return math.Sqrt(float64(x*x) + float64(y*y)) }

// smaller and larger skip the care that min and max take over NaN and -0, which
// is slow on amd64.
func smaller(a, b float64) float64 {
	if b < a {
		return b
	}
	return a
}

func larger(a, b float64) float64 {
	if b > a {
		return b
	}
	return a
}

// clamp limits x to ±limit.
func clamp(x, limit float64) float64 { return larger(-limit, smaller(limit, x)) }

func lower(a, b vec) vec {
	return vec{X: smaller(a.X, b.X), Y: smaller(a.Y, b.Y), Z: smaller(a.Z, b.Z)}
}

func upper(a, b vec) vec {
	return vec{X: larger(a.X, b.X), Y: larger(a.Y, b.Y), Z: larger(a.Z, b.Z)}
}

func absolute(a vec) vec { return vec{X: math.Abs(a.X), Y: math.Abs(a.Y), Z: math.Abs(a.Z)} }

func components(a vec) [3]float64 { return [3]float64{a.X, a.Y, a.Z} }

func squared(a vec) float64 { return a.Dot(a) }

// flatten removes from a its part along a unit normal.
func flatten(a, normal vec) vec { return a.AddScaled(normal, -a.Dot(normal)) }

// perpendicular returns some unit vector at right angles to a unit vector.
func perpendicular(a vec) vec {
	if math.Abs(a.X) < 0.6 {
		return vec{Y: a.Z, Z: -a.Y}.Normalized()
	}
	return vec{X: -a.Z, Z: a.X}.Normalized()
}

// radial returns the unit direction of a away from the Z axis, or X if a lies on it.
func radial(a vec) vec {
	length := hypot(a.X, a.Y)
	if length < 1e-100 {
		return vec{X: 1}
	}
	return vec{X: a.X / length, Y: a.Y / length}
}

// largestAxis returns the index of the component with the greatest value.
func largestAxis(a vec) int {
	switch {
	case a.Z >= a.X && a.Z >= a.Y:
		return 2
	case a.Y >= a.X:
		return 1
	}
	return 0
}

// segment is the line from centre - half·along to centre + half·along.
type segment struct {
	centre, along vec
	half          float64
}

func segmentOf(from, to vec) segment {
	along, length := direction(to.Sub(from), vec{X: 1})
	return segment{from.Add(to).Scale(0.5), along, length / 2}
}

func (s segment) at(t float64) vec { return s.centre.AddScaled(s.along, t) }

// nearest returns the parameter of the segment's point that is nearest to p.
func (s segment) nearest(p vec) float64 { return clamp(p.Sub(s.centre).Dot(s.along), s.half) }

// crossing returns the parameter at which the line of s passes nearest to the line
// of other, or zero if they are parallel.
func (s segment) crossing(other segment) float64 {
	normal := s.along.Cross(other.along)
	sineSquared := squared(normal)
	if sineSquared < parallelSine*parallelSine {
		return 0
	}
	return other.centre.Sub(s.centre).Cross(other.along).Dot(normal) / sineSquared
}

// closestPoints returns the points at which two segments are nearest.
func closestPoints(a, b segment) (onA, onB vec) {
	onB = b.at(b.nearest(a.at(clamp(a.crossing(b), a.half))))
	return a.at(a.nearest(onB)), onB
}
