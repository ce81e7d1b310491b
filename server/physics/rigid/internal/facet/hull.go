package facet

import (
	"cmp"
	"math"
	"slices"

	"github.com/pergola-sim/pergola/server/spatial"
)

// coplanar is how far, as a part of a hull's size, a vertex may lie off a face that it
// belongs to. It covers the rounding in files and the lattice that hulls are built on.
const coplanar = 1e-5

// NewHull returns the convex hull of some points, or nil if they have no volume.
func NewHull(points []spatial.Vec3) *Polyhedron {
	p := &Polyhedron{Box: emptyBox()}
	for _, point := range points {
		p.Box.include(point)
	}
	middle, step := p.Box.Middle(), p.Box.Half().Scale(1.0/latticeHalf)
	if !(min(step.X, step.Y, step.Z) > 0) {
		return nil
	}
	sites := make([]site, len(points))
	for i, point := range points {
		offset := point.Sub(middle)
		sites[i] = site{int64(math.Round(offset.X / step.X)), int64(math.Round(offset.Y / step.Y)), int64(math.Round(offset.Z / step.Z))}
	}
	triangles := wrap(sites)
	renumbered := map[int32]int32{}
	for i := range triangles {
		for k, old := range triangles[i].corners {
			if _, ok := renumbered[old]; !ok {
				s := sites[old]
				renumbered[old] = int32(len(p.Vertices))
				p.Vertices = append(p.Vertices, middle.Add(step.Mul(spatial.V(float64(s[0]), float64(s[1]), float64(s[2])))))
			}
			triangles[i].corners[k] = renumbered[old]
		}
	}
	area, size := p.measure(triangles), 2*p.Box.Half().Length()
	if !(p.Volume > coplanar*size*area) {
		return nil
	}
	p.connect(triangles, p.mergeFaces(triangles, coplanar*size))
	return p
}

func (p *Polyhedron) areaNormal(t *hullTriangle) vec {
	a := p.Vertices[t.corners[0]]
	return p.Vertices[t.corners[1]].Sub(a).Cross(p.Vertices[t.corners[2]].Sub(a)).Scale(0.5)
}

// measure sets the volume and returns the area.
func (p *Polyhedron) measure(triangles []hullTriangle) (area float64) {
	for i := range triangles {
		normal := p.areaNormal(&triangles[i])
		area += normal.Length()
		p.Volume += normal.Dot(p.Vertices[triangles[i].corners[0]].Sub(p.Box.Middle())) / 3
	}
	return area
}

// mergeFaces grows a face from each triangle that has none yet, the largest first, over
// the triangles in its plane. It returns each triangle's face.
func (p *Polyhedron) mergeFaces(triangles []hullTriangle, tolerance float64) []int32 {
	order, areas, faceOf := make([]int32, len(triangles)), make([]float64, len(triangles)), make([]int32, len(triangles))
	for i := range triangles {
		order[i], areas[i], faceOf[i] = int32(i), p.areaNormal(&triangles[i]).Length(), -1
	}
	slices.SortStableFunc(order, func(a, b int32) int { return cmp.Compare(areas[b], areas[a]) })
	var points []vec
	var queue []int32
	for _, seed := range order {
		if faceOf[seed] >= 0 {
			continue
		}
		normal, origin := p.areaNormal(&triangles[seed]).Normalized(), p.Vertices[triangles[seed].corners[0]]
		offPlane := func(v int32) bool { return math.Abs(p.Vertices[v].Sub(origin).Dot(normal)) > tolerance }
		var sum vec
		faceOf[seed], queue, points = int32(len(p.Faces)), append(queue[:0], seed), points[:0]
		for i := 0; i < len(queue); i++ {
			t := &triangles[queue[i]]
			sum = sum.Add(p.areaNormal(t))
			for k, next := range t.across {
				points = append(points, p.Vertices[t.corners[k]])
				if faceOf[next] < 0 && !slices.ContainsFunc(triangles[next].corners[:], offPlane) {
					faceOf[next], queue = faceOf[seed], append(queue, next)
				}
			}
		}
		p.Faces = append(p.Faces, newPolygon(points, sum.Normalized(), tolerance/10))
	}
	return faceOf
}

func (p *Polyhedron) connect(triangles []hullTriangle, faceOf []int32) {
	p.neighbours = newLists(len(p.Vertices), func(add func(from, to int32)) {
		for _, t := range triangles {
			for k, from := range t.corners {
				add(from, t.corners[(k+1)%3])
			}
		}
	})
	p.facesAt = newLists(len(p.Vertices), func(add func(vertex, face int32)) {
		for i, t := range triangles {
			for _, v := range t.corners {
				add(v, faceOf[i])
			}
		}
	})
	for i := range p.starts {
		p.starts[i] = p.farthest(spatial.V(float64(1-i&1*2), float64(1-i&2), float64(1-i&4/2)))
	}
}
