package collide

import (
	"math"

	"github.com/pergola-sim/pergola/server/physics/rigid/internal/facet"
)

type outline uint8

const (
	dot outline = iota
	line
	rectangle
	disc
	polygon
	unbounded
)

// face is the part of a surface that a solid turns toward some direction. It spans
// halfU along u and halfV along v, which change little from step to step, so that
// its points keep their names.
type face struct {
	outline              outline
	id                   uint32
	centre, normal, u, v vec
	halfU, halfV         float64
	polygon              *facet.Polygon
}

func (f *face) flat() bool { return f.outline >= rectangle }

// faceBias moves the border between two faces of a box off 45°, at which boxes often lie.
var faceBias = vec{X: 1, Y: 1.01, Z: 1.02}

// flatFace finds the flat face that looks most nearly in a unit direction, and
// returns the cosine between the two. It is at most zero if there is no such face.
func (s *solid) flatFace(direction vec, f *face) float64 {
	i := 2
	switch s.kind {
	case plane:
		f.outline, f.id, f.centre, f.normal, f.u, f.v = unbounded, 0, s.centre, s.axes[2], s.axes[0], s.axes[1]
		return f.normal.Dot(direction)
	case box:
		f.outline, i = rectangle, largestAxis(absolute(s.toLocal(direction)).Mul(faceBias))
	case cylinder, cone:
		f.outline = disc
	case hull, triangle:
		s.polygonFace(s.polyhedron.Face(s.toLocal(direction)), f)
		return f.normal.Dot(direction)
	default:
		return 0
	}
	j, k := (i+1)%3, (i+2)%3
	var half [3]float64
	half[0], half[1], half[2] = s.half.X, s.half.Y, s.half.Z
	f.id, f.normal = uint32(2*i), s.axes[i]
	cosine := f.normal.Dot(direction)
	if cosine < 0 || s.kind == cone {
		f.id, f.normal, cosine = f.id+1, f.normal.Neg(), -cosine
	}
	f.centre = s.centre.AddScaled(f.normal, half[i])
	f.u, f.v, f.halfU, f.halfV = s.axes[j], s.axes[k], half[j], half[k]
	return cosine
}

func (s *solid) polygonFace(index int32, f *face) {
	p := &s.polyhedron.Faces[index]
	f.outline, f.id, f.polygon = polygon, uint32(index), p
	f.centre, f.normal, f.u, f.v = s.pointToWorld(p.Centre), s.toWorld(p.Normal), s.toWorld(p.U), s.toWorld(p.V)
}

// supportFace finds the face that holds the surface's farthest point in a unit direction.
func (s *solid) supportFace(direction vec, f *face) {
	const curvedID = 0xfff
	if cosine := s.flatFace(direction, f); s.kind == box || cosine > capCosine {
		return
	}
	if ridge, ok := s.ridge(direction); ok && (s.kind != capsule || math.Abs(ridge.along.Dot(direction)) < capCosine) {
		f.outline, f.centre, f.u, f.halfU = line, ridge.centre, ridge.along, ridge.half
	} else {
		f.outline, f.centre = dot, s.support(direction)
	}
	f.id, f.centre = curvedID, f.centre.AddScaled(direction, s.skin)
}

// inward returns the direction from one of a face's straight edges into the face.
func (f *face) inward(edge int) vec {
	if f.outline == rectangle {
		return [4]vec{f.v.Neg(), f.u, f.v, f.u.Neg()}[edge]
	}
	outward := f.polygon.Borders[edge].Outward
	return f.u.Scale(-outward.X).AddScaled(f.v, -outward.Y)
}

// holds reports whether a point, in the coordinates of a flat face, lies over it.
func (f *face) holds(p vec, slack float64) bool {
	switch f.outline {
	case rectangle:
		return math.Abs(p.X) <= f.halfU+slack && math.Abs(p.Y) <= f.halfV+slack
	case disc:
		return hypot(p.X, p.Y) <= f.halfU+slack
	case polygon:
		for _, border := range f.polygon.Borders {
			if border.Outward.Dot(p) > border.Offset+slack {
				return false
			}
		}
		return true
	default:
		return true
	}
}

// span returns the part of start + t·step, for t from 0 to 1, that lies over a flat
// face. There is none if enter > leave.
func (f *face) span(start, step vec, slack float64) (enter, leave float64) {
	switch f.outline {
	case rectangle:
		enter, leave = withinSlab(start.X, step.X, f.halfU+slack, 0, 1)
		return withinSlab(start.Y, step.Y, f.halfV+slack, enter, leave)
	case disc:
		return withinCircle(vec{X: start.X, Y: start.Y}, vec{X: step.X, Y: step.Y}, f.halfU+slack)
	case polygon:
		return withinBorders(start, start.Add(step), f.polygon.Borders, slack)
	default:
		return 0, 1
	}
}

func withinSlab(start, step, half, enter, leave float64) (float64, float64) {
	end := start + step
	if smaller(start, end) > half || larger(start, end) < -half {
		return 1, 0
	}
	if math.Abs(start) > half {
		enter = larger(enter, (math.Copysign(half, start)-start)/step)
	}
	if math.Abs(end) > half {
		leave = smaller(leave, (math.Copysign(half, end)-start)/step)
	}
	return enter, leave
}

func withinBorders(start, end vec, borders []facet.Border, slack float64) (enter, leave float64) {
	leave = 1
	for _, border := range borders {
		first, last := border.Outward.Dot(start)-border.Offset-slack, border.Outward.Dot(end)-border.Offset-slack
		switch {
		case first > 0 && last > 0:
			return 1, 0
		case first > 0:
			enter = larger(enter, first/(first-last))
		case last > 0:
			leave = smaller(leave, first/(first-last))
		}
	}
	return enter, leave
}

func withinCircle(start, step vec, radius float64) (enter, leave float64) {
	stepSquared := larger(squared(step), 1e-100)
	nearest := -start.Dot(step) / stepSquared
	room := float64(radius*radius) - squared(start.AddScaled(step, nearest))
	if room < 0 {
		return 1, 0
	}
	half := math.Sqrt(room / stepSquared)
	return larger(0, nearest-half), smaller(1, nearest+half)
}

// aim turns a disc's axes so that one of them points to where its rim reaches farthest
// in a direction, but keeps to the last spoke for as long as that will do. The spoke is
// fixed in the world: one that turned with a spinning disc would carry its support away.
func (f *face) aim(direction vec, tolerance float64, spoke *vec) {
	if last := flatten(*spoke, f.normal); squared(last) > 0.5 {
		f.u = last.Scale(1 / last.Length())
		f.v = f.normal.Cross(f.u)
	}
	x, y := direction.Dot(f.u), direction.Dot(f.v)
	tilt := hypot(x, y)
	if tilt > rimTilt || (tilt-larger(math.Abs(x), math.Abs(y)))*f.halfU > tolerance {
		f.u = f.u.Scale(x/tilt).AddScaled(f.v, y/tilt)
	}
	f.v, *spoke = f.normal.Cross(f.u), f.u
}
