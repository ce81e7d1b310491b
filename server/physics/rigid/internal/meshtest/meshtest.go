// Package meshtest builds meshes and heightmaps for tests.
package meshtest

import (
	"math"
	"slices"

	"github.com/pergola-sim/pergola/server/mesh"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/spatial"
)

// Soup is triangles that share no vertices, as in an STL file.
type Soup [][3]spatial.Vec3

// Sheet returns the surface that a function makes of the unit square, cut into cells.
func Sheet(columns, rows int, at func(u, v float64) spatial.Vec3) Soup {
	point := func(column, row int) spatial.Vec3 {
		return at(float64(column)/float64(columns), float64(row)/float64(rows))
	}
	var s Soup
	for row := range rows {
		for column := range columns {
			a, b, c, d := point(column, row), point(column+1, row), point(column+1, row+1), point(column, row+1)
			s = append(s, [3]spatial.Vec3{a, b, c}, [3]spatial.Vec3{a, c, d})
		}
	}
	return s
}

// Floor returns a level square about the origin.
func Floor(size float64, cells int) Soup {
	return Sheet(cells, cells, func(u, v float64) spatial.Vec3 { return spatial.V(u-0.5, v-0.5, 0).Scale(size) })
}

// Box returns a closed box about the origin, each side cut into cells by cells.
func Box(x, y, z float64, cells int) Soup {
	var s Soup
	for turns := range 3 {
		for _, side := range []float64{-1, 1} {
			s = append(s, Sheet(cells, cells, func(u, v float64) spatial.Vec3 {
				p := [3]float64{(u - 0.5) * side, v - 0.5, side / 2}
				return spatial.V(p[turns]*x, p[(turns+1)%3]*y, p[(turns+2)%3]*z)
			})...)
		}
	}
	return s
}

// Lathe turns an outline of radii and heights about the Z axis. An outline that runs
// upward on the outside gives outward faces.
func Lathe(sides int, outline ...[2]float64) Soup {
	steps := float64(len(outline) - 1)
	return Sheet(sides, len(outline)-1, func(u, v float64) spatial.Vec3 {
		p := outline[int(math.Round(v*steps))]
		sin, cos := spatial.Sincos(2 * math.Pi * math.Mod(u, 1))
		return spatial.V(p[0]*cos, p[0]*sin, p[1])
	})
}

// Torus returns a ring about the Z axis.
func Torus(radius, tube float64, sides int) Soup {
	var outline [][2]float64
	for i := range sides + 1 {
		sin, cos := spatial.Sincos(2 * math.Pi * float64(i%sides) / float64(sides))
		outline = append(outline, [2]float64{radius + float64(tube*cos), tube * sin})
	}
	return Lathe(2*sides, outline...)
}

// At returns the soup moved by an offset.
func (s Soup) At(x, y, z float64) Soup {
	moved := slices.Clone(s)
	for i := range moved {
		for k := range moved[i] {
			moved[i][k] = moved[i][k].Add(spatial.V(x, y, z))
		}
	}
	return moved
}

// InsideOut returns the soup wound the other way, which keeps a convex one from
// becoming a hull.
func (s Soup) InsideOut() Soup {
	turned := slices.Clone(s)
	for i := range turned {
		turned[i][1], turned[i][2] = turned[i][2], turned[i][1]
	}
	return turned
}

// Geometry returns a mesh of one or more soups.
func Geometry(soups ...Soup) sdf.Geometry {
	var part mesh.Part
	for _, corners := range slices.Concat(soups...) {
		for _, p := range corners {
			part.Indices, part.Positions = append(part.Indices, uint32(len(part.Positions))), append(part.Positions, p)
		}
	}
	return sdf.Geometry{Shape: sdf.Mesh, Mesh: &mesh.Mesh{Parts: []mesh.Part{part}}, Scale: spatial.V(1, 1, 1)}
}

// Heightmap returns a square terrain about the origin whose heights a function gives.
func Heightmap(size float64, cells int, height func(x, y float64) float64) sdf.Geometry {
	h := &mesh.Heightmap{Columns: cells + 1, Rows: cells + 1}
	for i := range h.Columns * h.Rows {
		x, y := float64(i%h.Columns)/float64(cells)-0.5, float64(i/h.Columns)/float64(cells)-0.5
		h.Heights = append(h.Heights, float32(height(x*size, y*size)))
	}
	return sdf.Geometry{Shape: sdf.Heightmap, Heightmap: h, Size: spatial.V(size, size, 1)}
}
