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

	"github.com/pergola-sim/pergola/server/charset"
	"github.com/pergola-sim/pergola/server/problem"
)

const (
	maxBytes  = 128 << 20
	maxValues = 10_000_000
)

// readTable reads a CSV file, in which some named columns are the axes.
func readTable(path string, axisNames [axes]string) (*table, error) {
	switch info, err := os.Stat(path); {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, problem.Place{File: path}.Errorf("this is not a plain file")
	case info.Size() > maxBytes:
		return nil, problem.Place{File: path}.Errorf("the file is larger than the limit of %d MiB", maxBytes>>20)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return parseTable(data, path, axisNames)
}

func parseTable(data []byte, path string, axisNames [axes]string) (*table, error) {
	text, _ := charset.Decode(data)
	s := sheet{csv.NewReader(strings.NewReader(text)), path}
	s.Comma, s.FieldsPerRecord, s.ReuseRecord = separatorOf(text), -1, true
	s.TrimLeadingSpace = s.Comma != '\t'
	if strings.Count(text, string(s.Comma))+strings.Count(text, "\n") > maxValues {
		return nil, problem.Place{File: path}.Errorf("the file has more than the limit of %d values", maxValues).Advise("use a coarser grid")
	}
	heading, place, err := s.next()
	if err != nil {
		return nil, problem.Place{File: path, Line: 1}.Errorf("expected the names of the columns: %v", err)
	}
	t := &table{columns: slices.Clone(heading), rows: map[[axes]float64][]float64{}}
	for i, name := range t.columns {
		t.columns[i] = strings.Clone(name)
	}
	var axisColumns [axes]int
	for axis, name := range axisNames {
		if axisColumns[axis] = slices.Index(t.columns, name); axisColumns[axis] < 0 {
			return nil, place.Errorf("there is no column %q among %.40q", name, t.columns[:min(len(t.columns), 20)]).
				Advise("name the columns of time and space in <dimensions>, and in the file's first line")
		}
	}
	for {
		row, err := s.numbers(len(t.columns))
		if errors.Is(err, io.EOF) {
			return t, t.findTicks(path)
		} else if err != nil {
			return nil, err
		}
		var point [axes]float64
		for axis, column := range axisColumns {
			point[axis] = row[column]
		}
		if earlier := t.rows[point]; earlier != nil && !slices.Equal(earlier, row) {
			return nil, s.place().Errorf("an earlier row has other values for this time and place").Advise("keep one row for each")
		}
		t.rows[point] = row
	}
}

// separatorOf goes by the first line, as a spreadsheet may use semicolons or tabs.
func separatorOf(text string) rune {
	first, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	for _, separator := range ",;\t" {
		if strings.ContainsRune(first, separator) {
			return separator
		}
	}
	return ','
}

// sheet reads rows as a spreadsheet saves them.
type sheet struct {
	*csv.Reader
	path string
}

// next returns the next row that has anything in it, less its empty cells at the end.
func (s sheet) next() ([]string, problem.Place, error) {
	for {
		cells, err := s.Read()
		if malformed := (*csv.ParseError)(nil); errors.As(err, &malformed) {
			err = problem.Place{File: s.path, Line: malformed.Line}.Errorf("%v", malformed.Err)
		}
		if err != nil {
			return nil, problem.Place{}, err
		}
		filled := 0
		for i := range cells {
			if cells[i] = strings.TrimSpace(cells[i]); cells[i] != "" {
				filled = i + 1
			}
		}
		if isHint := filled == 1 && cells[0] == "sep="; filled > 0 && !isHint {
			return cells[:filled], s.place(), nil
		}
	}
}

// place returns that of the row last read.
func (s sheet) place() problem.Place {
	line, _ := s.FieldPos(0)
	return problem.Place{File: s.path, Line: line}
}

func (s sheet) numbers(count int) ([]float64, error) {
	const (
		largest = 1e150 // so that no difference or sum overflows
		points  = "write decimals with a point, and no separator of thousands"
	)
	cells, place, err := s.next()
	if err != nil {
		return nil, err
	}
	if len(cells) != count {
		wrong := place.Errorf("the row has %d values, expected one for each of the %d columns", len(cells), count)
		if len(cells) > count {
			wrong = wrong.Advise(points)
		}
		return nil, wrong
	}
	row := make([]float64, count)
	for i, cell := range cells {
		if row[i], err = strconv.ParseFloat(cell, 64); err != nil || !(math.Abs(row[i]) < largest) {
			wrong := place.Errorf("found %.40q, expected a finite number", cell)
			if strings.Contains(cell, ",") {
				wrong = wrong.Advise(points)
			}
			return nil, wrong
		}
	}
	return row, nil
}
