package facet

import (
	"cmp"
	"slices"

	"github.com/pergola-sim/pergola/server/spatial"
)

// Polygon is a flat, convex face. Its corners and borders are in the plane of U and V,
// about Centre, with Z unused.
type Polygon struct {
	Centre, Normal, U, V spatial.Vec3
	Corners              []spatial.Vec3
	// Borders starts with one for each edge, from each corner to the next.
	Borders []Border
}

// Border bounds a polygon to the points p with p·Outward ≤ Offset.
type Border struct {
	Outward spatial.Vec3
	Offset  float64
}

// setBorders works out the borders from corners that run anticlockwise.
func (p *Polygon) setBorders() {
	p.Borders = p.Borders[:0]
	for i, from := range p.Corners {
		edge := p.Corners[(i+1)%len(p.Corners)].Sub(from)
		outward := vec{X: edge.Y, Y: -edge.X}.Normalized()
		p.Borders = append(p.Borders, Border{outward, outward.Dot(from)})
	}
}

// newPolygon returns the outline of points that lie in a plane.
func newPolygon(points []vec, normal vec, straight float64) Polygon {
	p := Polygon{Normal: normal, U: points[1].Sub(points[0])}
	p.U = p.U.AddScaled(normal, -p.U.Dot(normal)).Normalized()
	p.V = normal.Cross(p.U)
	for _, point := range points {
		p.Centre = p.Centre.AddScaled(point, 1/float64(len(points)))
	}
	flat := make([]vec, len(points))
	for i, point := range points {
		offset := point.Sub(p.Centre)
		flat[i] = vec{X: offset.Dot(p.U), Y: offset.Dot(p.V)}
	}
	p.Corners = outline(flat, straight)
	p.setBorders()
	return p
}

// outline returns the convex hull of points in the XY plane, anticlockwise, by Andrew's
// monotone chain. It then drops corners that are less than straight off a line.
func outline(points []vec, straight float64) []vec {
	slices.SortFunc(points, func(a, b vec) int { return cmp.Or(cmp.Compare(a.X, b.X), cmp.Compare(a.Y, b.Y)) })
	points = slices.Compact(points)
	var hull []vec
	for range 2 {
		start := len(hull)
		for _, p := range points {
			for n := len(hull); n >= start+2 && hull[n-1].Sub(hull[n-2]).Cross(p.Sub(hull[n-2])).Z <= 0; n-- {
				hull = hull[:n-1]
			}
			hull = append(hull, p)
		}
		hull = hull[:len(hull)-1]
		slices.Reverse(points)
	}
	var kept []vec
	for i, p := range hull {
		previous := hull[len(hull)-1]
		if len(kept) > 0 {
			previous = kept[len(kept)-1]
		}
		if len(kept)+len(hull)-i <= 3 || hasArea(previous, p, hull[(i+1)%len(hull)], straight) {
			kept = append(kept, p)
		}
	}
	return kept
}
