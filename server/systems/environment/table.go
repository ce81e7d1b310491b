package environment

import (
	"slices"

	"github.com/pergola-sim/pergola/server/problem"
)

// axes are time and the three coordinates.
const axes = 4

// table is quantities that are given at the points of a grid in time and space. The
// grid need not be evenly spaced, and points may be missing.
type table struct {
	// columns are the names in the file's first line.
	columns []string
	// ticks are the values that occur on each axis, in order.
	ticks [axes][]float64
	rows  map[[axes]float64][]float64
}

func (t *table) findTicks(path string) error {
	if len(t.rows) == 0 {
		return problem.Place{File: path}.Errorf("the file has no data")
	}
	for axis := range t.ticks {
		for point := range t.rows {
			t.ticks[axis] = append(t.ticks[axis], point[axis])
		}
		slices.Sort(t.ticks[axis])
		t.ticks[axis] = slices.Clone(slices.Compact(t.ticks[axis]))
	}
	return nil
}

// lookUp blends the grid's points around a time and place, along straight lines. Time is held
// at the ends of the data. It fails outside the grid's space, and beside a missing point.
func (t *table) lookUp(column int, at [axes]float64) (value float64, found bool) {
	var cell [axes][2]float64
	var shares [axes]float64
	at[0] = min(max(at[0], t.ticks[0][0]), t.ticks[0][len(t.ticks[0])-1])
	for axis, ticks := range t.ticks {
		switch i, exact := slices.BinarySearch(ticks, at[axis]); {
		case len(ticks) == 1: // as in a flat map, which holds at any height
			cell[axis][0] = ticks[0]
		case exact:
			cell[axis][0] = ticks[i]
		case i == 0 || i == len(ticks):
			return 0, false
		default:
			cell[axis], shares[axis] = [2]float64{ticks[i-1], ticks[i]}, (at[axis]-ticks[i-1])/(ticks[i]-ticks[i-1])
		}
	}
	for corner := range 1 << axes {
		var point [axes]float64
		weight := 1.0
		for axis := range point {
			side := corner >> axis & 1
			point[axis], weight = cell[axis][side], weight*[2]float64{1 - shares[axis], shares[axis]}[side]
		}
		if weight == 0 {
			continue
		}
		row := t.rows[point]
		if row == nil {
			return 0, false
		}
		value += float64(weight * row[column])
	}
	return value, true
}
