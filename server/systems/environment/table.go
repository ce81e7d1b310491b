package environment

import (
	"encoding/csv"
	"errors"
	"io"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"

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

// readTable reads a CSV file, in which some named columns are the axes.
func readTable(path string, axisNames [axes]string) (*table, error) {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil, problem.Place{File: path}.Errorf("this is not a plain file")
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return parseTable(file, path, axisNames)
}

func parseTable(text io.Reader, path string, axisNames [axes]string) (*table, error) {
	lines := csv.NewReader(text)
	lines.TrimLeadingSpace = true
	heading, err := lines.Read()
	if err != nil {
		return nil, problem.Place{File: path, Line: 1}.Errorf("expected the names of the columns: %v", err)
	}
	t := &table{rows: map[[axes]float64][]float64{}}
	for _, name := range heading {
		t.columns = append(t.columns, strings.TrimSpace(strings.TrimPrefix(name, "\ufeff")))
	}
	var axisColumns [axes]int
	for axis, name := range axisNames {
		if axisColumns[axis] = slices.Index(t.columns, name); axisColumns[axis] < 0 {
			return nil, problem.Place{File: path, Line: 1}.Errorf("there is no column %q among %q", name, t.columns).
				Advise("name the columns of time and space in <dimensions>")
		}
	}
	for {
		row, err := readRow(lines, path)
		if errors.Is(err, io.EOF) {
			return t, t.findTicks(path)
		} else if err != nil {
			return nil, err
		}
		var point [axes]float64
		for axis, column := range axisColumns {
			point[axis] = row[column]
		}
		t.rows[point] = row
	}
}

func readRow(lines *csv.Reader, path string) ([]float64, error) {
	fields, err := lines.Read()
	if malformed := (*csv.ParseError)(nil); errors.As(err, &malformed) {
		return nil, problem.Place{File: path, Line: malformed.Line}.Errorf("%v", malformed.Err)
	} else if err != nil {
		return nil, err
	}
	row := make([]float64, len(fields))
	for i, field := range fields {
		const largest = 1e150 // so that no difference or sum overflows
		if row[i], err = strconv.ParseFloat(strings.TrimSpace(field), 64); err != nil || !(math.Abs(row[i]) < largest) {
			line, _ := lines.FieldPos(i)
			return nil, problem.Place{File: path, Line: line}.Errorf("found %.40q, expected a number", field)
		}
	}
	return row, nil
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
