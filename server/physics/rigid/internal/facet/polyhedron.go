package facet

import (
	"math"

	"github.com/pergola-sim/pergola/server/spatial"
)

// Polyhedron is a convex solid with flat faces, or a lone triangle.
type Polyhedron struct {
	Vertices []spatial.Vec3
	Faces    []Polygon
	// Box and Volume are set only for a hull.
	Box    Box
	Volume float64

	neighbours, facesAt lists
	// starts holds the farthest vertex toward each octant.
	starts [8]int32
}

// Support returns a vertex that lies farthest in a direction.
func (p *Polyhedron) Support(d spatial.Vec3) int32 {
	const fewVertices = 16
	if len(p.Vertices) <= fewVertices {
		return p.farthest(d)
	}
	// Each move gains height, so the climb ends.
	best := p.starts[octant(d)]
	height := p.Vertices[best].Dot(d)
	for from := int32(-1); from != best; {
		from = best
		for _, v := range p.neighbours.of(from) {
			if h := p.Vertices[v].Dot(d); h > height {
				best, height = v, h
			}
		}
	}
	return best
}

func (p *Polyhedron) farthest(d vec) int32 {
	best, height := 0, math.Inf(-1)
	for i := range p.Vertices {
		if h := p.Vertices[i].Dot(d); h > height {
			best, height = i, h
		}
	}
	return int32(best)
}

func octant(d vec) (index int) {
	for bit, x := range [3]float64{d.X, d.Y, d.Z} {
		if x < 0 {
			index |= 1 << bit
		}
	}
	return index
}

// Face returns, of the faces at the farthest vertex in a direction, the one that looks
// most nearly that way.
func (p *Polyhedron) Face(d spatial.Vec3) int32 {
	faces := p.facesAt.of(p.Support(d))
	best, cosine := faces[0], math.Inf(-1)
	for _, f := range faces {
		if c := p.Faces[f].Normal.Dot(d); c > cosine {
			best, cosine = f, c
		}
	}
	return best
}

// Edge returns, of the edges at the farthest vertex in a direction, the most level.
func (p *Polyhedron) Edge(d spatial.Vec3) (from, to spatial.Vec3) {
	top := p.Support(d)
	best, least := top, math.Inf(1)
	for _, v := range p.neighbours.of(top) {
		edge := p.Vertices[v].Sub(p.Vertices[top])
		drop := edge.Dot(d)
		if slope := drop * drop / edge.Dot(edge); slope < least {
			best, least = v, slope
		}
	}
	return p.Vertices[min(top, best)], p.Vertices[max(top, best)]
}

// Plate is a polyhedron that is made anew for one triangle after another. Its first face
// looks along the triangle's normal and its second the other way.
type Plate struct {
	Polyhedron
	vertices, corners [3]vec
	borders           [6]Border
	faces             [2]Polygon
}

var (
	plateNeighbours = lists{[]int32{0, 2, 4, 6}, []int32{1, 2, 0, 2, 0, 1}}
	plateFaces      = lists{[]int32{0, 2, 4, 6}, []int32{0, 1, 0, 1, 0, 1}}
)

// Set makes the plate a triangle, moved so that its centre is the origin. It returns
// where that centre was.
func (p *Plate) Set(t *Triangle, normal spatial.Vec3) (centre spatial.Vec3) {
	centre = t.At[0].Add(t.At[1]).Add(t.At[2]).Scale(1.0 / 3)
	front := &p.faces[0]
	front.Normal, front.U = normal, t.At[1].Sub(t.At[0]).Normalized()
	front.V = normal.Cross(front.U)
	for i := range t.At {
		p.vertices[i] = t.At[i].Sub(centre)
		p.corners[i] = vec{X: p.vertices[i].Dot(front.U), Y: p.vertices[i].Dot(front.V)}
	}
	front.Corners, front.Borders = p.corners[:], p.borders[:]
	front.setBorders()
	p.faces[1] = *front
	p.faces[1].Normal = normal.Neg()
	p.Vertices, p.Faces, p.neighbours, p.facesAt = p.vertices[:], p.faces[:], plateNeighbours, plateFaces
	return centre
}

// Widen moves the border of each edge outward, and cuts off the corners so that a sharp
// one does not shoot far out.
func (p *Plate) Widen(by [3]float64) {
	for i := range by {
		previous := (i + 2) % 3
		outward := p.borders[i].Outward.Add(p.borders[previous].Outward).Normalized()
		p.borders[i].Offset += by[i]
		p.borders[3+i] = Border{outward, outward.Dot(p.corners[i]) + by[i] + by[previous]}
	}
	p.faces[0].Borders, p.faces[1].Borders = p.borders[:], p.borders[:]
}
