package collide

import "math"

// axis is a candidate normal, from A to B, and the gap along it.
type axis struct {
	normal     vec
	separation float64
}

func (best *axis) try(a, b *solid, normal vec) {
	if gap := separation(a, b, normal); gap > best.separation {
		*best = axis{normal, gap}
	}
}

// bestAxis returns the best of the cheap axes: the normals of flat faces and the way
// from A to B's centre. For two boxes it adds the common normals of their edges, which
// makes it the complete separating-axis test.
func bestAxis(a, b *solid) axis {
	between := b.centre.Sub(a.centre)
	toward := func(d vec) vec { return d.Scale(math.Copysign(1, d.Dot(between))) }
	best := axis{vec{Z: 1}, math.Inf(-1)}
	for _, s := range [2]*solid{a, b} {
		switch s.kind {
		case box:
			for _, normal := range s.axes {
				best.try(a, b, toward(normal))
			}
		case cylinder, cone:
			best.try(a, b, s.axes[2])
			best.try(a, b, s.axes[2].Neg())
		case hull, triangle:
			var f face
			if s == a {
				s.flatFace(between, &f)
				best.try(a, b, f.normal)
			} else {
				s.flatFace(between.Neg(), &f)
				best.try(a, b, f.normal.Neg())
			}
		default:
		}
	}
	if a.kind != box || b.kind != box {
		line, _ := direction(between, vec{Z: 1})
		if a.hasDistance() {
			line, _ = a.distanceTo(b.centre)
		}
		best.try(a, b, line)
		return best
	}
	for _, edgeA := range a.axes {
		for _, edgeB := range b.axes {
			if normal, sine := direction(edgeA.Cross(edgeB), vec{}); sine > parallelSine {
				best.try(a, b, toward(normal))
			}
		}
	}
	return best
}
