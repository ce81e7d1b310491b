package raycast

import (
	"math"
)

// shape is a surface in its own frame.
type shape interface {
	// cast shortens a ray to the first surface that it meets, and reports whether there was one.
	cast(*ray) bool
}

// The solids are exact, and all but the capsule span -1 to 1 on each axis. A visual's scale gives them their size.
type (
	cube     struct{}
	ball     struct{}
	cylinder struct{}
	// cone has its tip at the top.
	cone struct{}
	// square lies in Z = 0 and faces up.
	square struct{}
	// capsule has a radius of 1.
	capsule struct{ halfLength float64 }
)

var unitBox = boxAround(vec{}, vec{X: 1, Y: 1, Z: 1})

// stopAtSolid takes the stretch of the ray's whole line that is inside a convex solid.
func (r *ray) stopAtSolid(inside span) bool {
	return inside.exists() && (r.stopAt(inside.enter) || r.backs && r.stopAt(inside.leave))
}

func (cube) cast(r *ray) bool {
	return r.stopAtSolid(everywhere.within(&unitBox, r.origin, reciprocal(r.direction)))
}

func (ball) cast(r *ray) bool { return r.stopAtSolid(inUnitBall(r.origin, r.direction)) }

func (cylinder) cast(r *ray) bool { return r.stopAtSolid(r.inCylinder(1)) }

func (c capsule) cast(r *ray) bool {
	inside := nowhere
	end := vec{Z: c.halfLength}
	for _, part := range [...]span{r.inCylinder(c.halfLength), inUnitBall(r.origin.Sub(end), r.direction), inUnitBall(r.origin.Add(end), r.direction)} {
		if part.exists() {
			inside = span{lesser(inside.enter, part.enter), greater(inside.leave, part.leave)}
		}
	}
	return r.stopAtSolid(inside)
}

func (square) cast(r *ray) bool {
	if r.direction.Z >= 0 && !r.backs {
		return false
	}
	distance := -r.origin.Z / r.direction.Z
	point := r.origin.AddScaled(r.direction, distance)
	return math.Abs(point.X) <= 1 && math.Abs(point.Y) <= 1 && r.stopAt(distance)
}

func (cone) cast(r *ray) bool {
	// Inside, x² + y² <= w², where w is the radius at the height z. Along the ray that is at² + 2bt + c <= 0.
	from := vec{X: r.origin.X, Y: r.origin.Y, Z: (1 - r.origin.Z) / 2}
	along := vec{X: r.direction.X, Y: r.direction.Y, Z: -r.direction.Z / 2}
	signs := vec{X: 1, Y: 1, Z: -1}
	a, b, c := along.Mul(signs).Dot(along), along.Mul(signs).Dot(from), from.Mul(signs).Dot(from)
	discriminant := float64(b*b) - float64(a*c)
	if discriminant < 0 && a >= 0 {
		return false
	}
	q := -b - math.Copysign(math.Sqrt(greater(0, discriminant)), b)
	inside := span{lesser(q/a, c/q), greater(q/a, c/q)}
	// A ray that is steeper than the side is inside beyond both roots. One part is the mirror image above the tip.
	if a < 0 && along.Z > 0 {
		inside = span{inside.leave, math.Inf(1)}
	} else if a < 0 {
		inside = span{math.Inf(-1), inside.enter}
	}
	return r.stopAtSolid(inside.between(-1-r.origin.Z, 1-r.origin.Z, 1/r.direction.Z))
}

func (r *ray) inCylinder(halfLength float64) span {
	inside := inUnitBall(vec{X: r.origin.X, Y: r.origin.Y}, vec{X: r.direction.X, Y: r.direction.Y})
	return inside.between(-halfLength-r.origin.Z, halfLength-r.origin.Z, 1/r.direction.Z)
}

// inUnitBall works from the line's nearest point, which keeps its digits when the ball is far away.
func inUnitBall(origin, direction vec) span {
	speed := direction.Dot(direction)
	if speed == 0 {
		if origin.Dot(origin) <= 1 {
			return everywhere
		}
		return nowhere
	}
	nearest := -origin.Dot(direction) / speed
	miss := origin.AddScaled(direction, nearest)
	room := 1 - miss.Dot(miss)
	if !(room >= 0) {
		return nowhere
	}
	half := math.Sqrt(room / speed)
	return span{nearest - half, nearest + half}
}
