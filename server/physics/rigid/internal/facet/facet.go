// Package facet prepares shapes that are made of triangles for collision: a [Mesh]
// with its neighbours and its tree of boxes, the [Grid] of a heightmap, and convex
// hulls. Once made they never change, so instances and workers share them.
package facet

import (
	"math"

	"github.com/pergola-sim/pergola/server/spatial"
)

type vec = spatial.Vec3

// Surface is a set of triangles in a frame of its own.
type Surface interface {
	Bounds() Box
	// Near appends the triangles that may reach into a region.
	Near(r *Region, found []int32) []int32
	// Reaches reports whether any triangle may.
	Reaches(r *Region) bool
	// Triangle describes one of the triangles.
	Triangle(id int32, t *Triangle)
	Vertex(id int32) spatial.Vec3
	// Neighbours appends the vertices that share an edge with one. Some may come twice.
	Neighbours(vertex int32, found []int32) []int32
	// OnBorder reports whether a vertex is on an edge that has no wing.
	OnBorder(vertex int32) bool
}

// NoWing marks an edge on the border of a surface.
const NoWing = -1

// Triangle is a triangle of a surface. Edge i runs from corner i to the next.
type Triangle struct {
	ID       int32
	Vertices [3]int32
	At       [3]spatial.Vec3
	// Wings holds the far vertex of the triangle across each edge, or [NoWing].
	Wings [3]int32
	// Each vertex and edge is owned by a triangle, so that it can be visited once.
	OwnsVertex, OwnsEdge [3]bool
}

// Normal returns the unit normal from which the corners run anticlockwise.
func (t *Triangle) Normal() spatial.Vec3 {
	return t.At[1].Sub(t.At[0]).Cross(t.At[2].Sub(t.At[0])).Normalized()
}

// Box is a box along the axes of a surface.
type Box struct{ Low, High spatial.Vec3 }

func emptyBox() Box {
	inf := math.Inf(1)
	return Box{spatial.V(inf, inf, inf), spatial.V(-inf, -inf, -inf)}
}

func (b *Box) include(p vec) {
	b.Low = spatial.V(min(b.Low.X, p.X), min(b.Low.Y, p.Y), min(b.Low.Z, p.Z))
	b.High = spatial.V(max(b.High.X, p.X), max(b.High.Y, p.Y), max(b.High.Z, p.Z))
}

// Middle returns the centre of the box.
func (b Box) Middle() spatial.Vec3 { return b.Low.Add(b.High).Scale(0.5) }

// Half returns half of the box's size.
func (b Box) Half() spatial.Vec3 { return b.High.Sub(b.Low).Scale(0.5) }

// Region is a box at any angle to a surface, and the upright box around it.
type Region struct {
	around       Box
	centre       vec
	axes, spread [3]vec
	half         [3]float64
}

// Set places the region. Its axes must be orthonormal.
func (r *Region) Set(centre spatial.Vec3, axes *[3]spatial.Vec3, half spatial.Vec3) {
	r.centre, r.axes, r.half = centre, *axes, [3]float64{half.X, half.Y, half.Z}
	var reach vec
	for i, axis := range axes {
		r.spread[i] = spatial.V(math.Abs(axis.X), math.Abs(axis.Y), math.Abs(axis.Z))
		reach = reach.AddScaled(r.spread[i], r.half[i])
	}
	r.around = Box{centre.Sub(reach), centre.Add(reach)}
}

func (r *Region) reachesBox(b *Box) bool {
	a := &r.around
	if b.Low.X > a.High.X || b.High.X < a.Low.X || b.Low.Y > a.High.Y || b.High.Y < a.Low.Y || b.Low.Z > a.High.Z || b.High.Z < a.Low.Z {
		return false
	}
	offset, half := b.Middle().Sub(r.centre), b.Half()
	for i := range r.axes {
		if math.Abs(offset.Dot(r.axes[i])) > r.half[i]+half.Dot(r.spread[i]) {
			return false
		}
	}
	return true
}

func (r *Region) reachesTriangle(a, b, c vec) bool {
	a, b, c = a.Sub(r.centre), b.Sub(r.centre), c.Sub(r.centre)
	for i := range r.axes {
		x, y, z, half := a.Dot(r.axes[i]), b.Dot(r.axes[i]), c.Dot(r.axes[i]), r.half[i]
		if x > half && y > half && z > half || x < -half && y < -half && z < -half {
			return false
		}
	}
	return true
}

// lists holds a list of numbers for each of some items, end to end.
type lists struct{ starts, entries []int32 }

// newLists calls fill twice: to count the entries, and then to store them.
func newLists(items int, fill func(add func(item, entry int32))) lists {
	l := lists{starts: make([]int32, items+2)}
	fill(func(item, _ int32) { l.starts[item+2]++ })
	for i := 2; i < len(l.starts); i++ {
		l.starts[i] += l.starts[i-1]
	}
	l.entries = make([]int32, l.starts[items+1])
	fill(func(item, entry int32) {
		l.entries[l.starts[item+1]] = entry
		l.starts[item+1]++
	})
	return l
}

func (l *lists) of(item int32) []int32 { return l.entries[l.starts[item]:l.starts[item+1]] }
