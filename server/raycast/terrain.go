package raycast

import (
	"math"
	"slices"

	"github.com/pergola-sim/pergola/server/mesh"
)

// terrain is a heightmap in the units of its grid: X counts columns and Y rows. It needs no
// triangles of its own, only a pyramid of the least and greatest heights of ever larger blocks.
type terrain struct {
	*mesh.Heightmap
	// levels[k] has blocks of 2<<k cells a side. The last has a single block.
	levels []level
}

type level struct {
	columns, rows int
	ranges        [][2]float32
}

func newTerrain(heights *mesh.Heightmap) *terrain {
	t := &terrain{Heightmap: heights}
	for columns, rows := t.Columns-1, t.Rows-1; len(t.levels) == 0 || columns*rows > 1; {
		next := level{columns: (columns + 1) / 2, rows: (rows + 1) / 2}
		next.ranges = slices.Repeat([][2]float32{{math.MaxFloat32, -math.MaxFloat32}}, next.columns*next.rows)
		for y := range rows {
			for x := range columns {
				block := &next.ranges[y/2*next.columns+x/2]
				low, high := t.heights(len(t.levels)-1, x, y)
				block[0], block[1] = min(block[0], low), max(block[1], high)
			}
		}
		t.levels, columns, rows = append(t.levels, next), next.columns, next.rows
	}
	return t
}

// heights returns the range of a block, or at level -1 of a cell.
func (t *terrain) heights(k, x, y int) (low, high float32) {
	if k >= 0 {
		block := t.levels[k].ranges[y*t.levels[k].columns+x]
		return block[0], block[1]
	}
	row, above := t.Heights[y*t.Columns+x:], t.Heights[(y+1)*t.Columns+x:]
	return min(row[0], row[1], above[0], above[1]), max(row[0], row[1], above[0], above[1])
}

func (t *terrain) cast(r *ray) bool {
	r.inverse = reciprocal(r.direction)
	return t.search(len(t.levels)-1, 0, 0, r)
}

func (t *terrain) search(k, x, y int, r *ray) bool {
	const pad = 1e-6
	side := 1 << (k + 1)
	if x*side >= t.Columns-1 || y*side >= t.Rows-1 {
		return false
	}
	low, high := t.heights(k, x, y)
	bounds := box{
		vec{X: float64(x*side) - pad, Y: float64(y*side) - pad, Z: float64(low) - pad},
		vec{X: float64((x+1)*side) + pad, Y: float64((y+1)*side) + pad, Z: float64(high) + pad},
	}
	if !r.within(&bounds, r.origin, r.inverse).exists() {
		return false
	}
	if k < 0 {
		a, c := t.point(x, y), t.point(x+1, y+1)
		hit := r.stopAtTriangle(&[3]vec{a, t.point(x+1, y), c})
		return r.stopAtTriangle(&[3]vec{a, c, t.point(x, y+1)}) || hit
	}
	// The quarters are taken in the order in which the ray passes them, so the first hit is the nearest.
	flip := int(math.Float64bits(r.direction.X)>>63 | math.Float64bits(r.direction.Y)>>63<<1)
	for i := range 4 {
		if quarter := i ^ flip; t.search(k-1, 2*x+quarter&1, 2*y+quarter>>1, r) {
			return true
		}
	}
	return false
}

func (t *terrain) point(x, y int) vec {
	return vec{X: float64(x), Y: float64(y), Z: float64(t.Heights[y*t.Columns+x])}
}
