package facet

import (
	"errors"
	"slices"

	"github.com/pergola-sim/pergola/server/mesh"
	"github.com/pergola-sim/pergola/server/spatial"
)

// Grid is the surface of a heightmap. It stores no triangles: a vertex is numbered by
// its place among the heights, and a triangle by twice its cell's first vertex.
type Grid struct {
	heights       *mesh.Heightmap
	size          vec
	columns, rows int32
	bounds        Box
}

// gridSteps lead from a cell's first vertex to the corners of its two triangles.
var gridSteps = [2][3][2]int32{{{0, 0}, {1, 0}, {1, 1}}, {{0, 0}, {1, 1}, {0, 1}}}

// NewGrid spans a heightmap over a size.
func NewGrid(h *mesh.Heightmap, size spatial.Vec3) (*Grid, error) {
	const most = 1 << 29
	if h == nil || h.Columns < 2 || h.Rows < 2 || len(h.Heights) > most || len(h.Heights) != h.Columns*h.Rows {
		return nil, errors.New("a heightmap needs a full grid of at least 2 by 2 heights")
	}
	g := &Grid{heights: h, size: size, columns: int32(h.Columns), rows: int32(h.Rows), bounds: emptyBox()}
	g.bounds.include(size.Mul(spatial.V(-0.5, -0.5, float64(slices.Min(h.Heights)))))
	g.bounds.include(size.Mul(spatial.V(0.5, 0.5, float64(slices.Max(h.Heights)))))
	if !(size.X > 0 && size.Y > 0) || !g.bounds.Half().IsFinite() {
		return nil, errors.New("a heightmap needs finite heights, and a width and length above zero")
	}
	return g, nil
}

// Bounds implements [Surface].
func (g *Grid) Bounds() Box { return g.bounds }

func (g *Grid) point(column, row int32) vec { return g.heights.Point(int(column), int(row), g.size) }

// Vertex implements [Surface].
func (g *Grid) Vertex(id int32) spatial.Vec3 { return g.point(id%g.columns, id/g.columns) }

// vertexAt returns a vertex, or [NoWing] off the grid.
func (g *Grid) vertexAt(column, row int32) int32 {
	if column < 0 || row < 0 || column >= g.columns || row >= g.rows {
		return NoWing
	}
	return row*g.columns + column
}

// Triangle implements [Surface].
func (g *Grid) Triangle(id int32, t *Triangle) {
	column, row, steps := id/2%g.columns, id/2/g.columns, &gridSteps[id%2]
	t.ID = id
	for i, from := range steps {
		to, across := steps[(i+1)%3], steps[(i+2)%3]
		c, r := column+from[0], row+from[1]
		t.Vertices[i], t.At[i] = g.vertexAt(c, r), g.point(c, r)
		t.Wings[i] = g.vertexAt(c+to[0]-across[0], r+to[1]-across[1])
		t.OwnsEdge[i] = id%2 == 0 || t.Wings[i] == NoWing
		t.OwnsVertex[i] = id%2 == 0 && i == 0 || c == g.columns-1 || r == g.rows-1
	}
}

// Neighbours implements [Surface].
func (g *Grid) Neighbours(vertex int32, found []int32) []int32 {
	for _, step := range [6][2]int32{{1, 0}, {1, 1}, {0, 1}, {-1, 0}, {-1, -1}, {0, -1}} {
		if v := g.vertexAt(vertex%g.columns+step[0], vertex/g.columns+step[1]); v != NoWing {
			found = append(found, v)
		}
	}
	return found
}

// OnBorder implements [Surface].
func (g *Grid) OnBorder(vertex int32) bool {
	column, row := vertex%g.columns, vertex/g.columns
	return column == 0 || row == 0 || column == g.columns-1 || row == g.rows-1
}

// cell returns the cell under a point, or the nearest, and where in it the point lies.
func (g *Grid) cell(p vec) (column, row int32, x, y float64) {
	x = float64((p.X/g.size.X + 0.5) * float64(g.columns-1))
	y = float64((p.Y/g.size.Y + 0.5) * float64(g.rows-1))
	if x > 0 {
		column = int32(min(x, float64(g.columns-2)))
	}
	if y > 0 {
		row = int32(min(y, float64(g.rows-2)))
	}
	return column, row, x - float64(column), y - float64(row)
}

// Under returns the triangle straight under or over a point, if there is one.
func (g *Grid) Under(p spatial.Vec3) (int32, bool) {
	column, row, x, y := g.cell(p)
	id := 2 * g.vertexAt(column, row)
	if y > x {
		id++
	}
	return id, x >= 0 && x <= 1 && y >= 0 && y <= 1
}

// Near implements [Surface].
func (g *Grid) Near(r *Region, found []int32) []int32 {
	if !r.reachesBox(&g.bounds) {
		return found
	}
	firstColumn, firstRow, _, _ := g.cell(r.around.Low)
	lastColumn, lastRow, _, _ := g.cell(r.around.High)
	for row := firstRow; row <= lastRow; row++ {
		a, d := g.point(firstColumn, row), g.point(firstColumn, row+1)
		for column := firstColumn; column <= lastColumn; column++ {
			b, c := g.point(column+1, row), g.point(column+1, row+1)
			if low := r.around.Low.Z; a.Z >= low || b.Z >= low || c.Z >= low || d.Z >= low {
				id := 2 * g.vertexAt(column, row)
				if r.reachesTriangle(a, b, c) {
					found = append(found, id)
				}
				if r.reachesTriangle(a, c, d) {
					found = append(found, id+1)
				}
			}
			a, d = b, c
		}
	}
	return found
}

// Reaches implements [Surface]. It looks only at the heights, and not at all over many cells.
func (g *Grid) Reaches(r *Region) bool {
	const mostCells = 256
	if !r.reachesBox(&g.bounds) {
		return false
	}
	firstColumn, firstRow, _, _ := g.cell(r.around.Low)
	lastColumn, lastRow, _, _ := g.cell(r.around.High)
	if (lastColumn-firstColumn+1)*(lastRow-firstRow+1) > mostCells {
		return true
	}
	for row := firstRow; row <= lastRow+1; row++ {
		for column := firstColumn; column <= lastColumn+1; column++ {
			if float64(g.heights.Heights[row*g.columns+column])*g.size.Z >= r.around.Low.Z {
				return true
			}
		}
	}
	return false
}
