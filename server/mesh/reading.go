package mesh

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/pergola-sim/pergola/server/mesh/internal/polygon"
	"github.com/pergola-sim/pergola/server/problem"
)

// Limits that keep a damaged or hostile file from exhausting the memory.
const (
	maxFileBytes = 256 << 20
	maxTriangles = 4_000_000 // in a mesh, counting every instance
	maxNodes     = 200_000   // and as many parts
	maxNodeDepth = 256
	maxKeys      = 2_000_000
	maxPixels    = 8192 * 8192
	maxProblems  = 20
	maxWords     = 1_000_000 // in a line
	// maxCoordinate leaves room for a planet in millimetres.
	maxCoordinate = 1e12
)

var errTooManyTriangles = fmt.Errorf("the mesh has more than the limit of %d triangles", maxTriangles)

// reading is the state that the readers of all formats share.
type reading struct {
	path     string
	manager  *Manager
	problems problem.List
	// triangles counts those that have been built, before any are instanced.
	triangles int
	cutter    polygon.Cutter
	// companions are the other files that were read, and where those that are missing were sought.
	companions stamps
}

// fileError names the file, and perhaps the line, at which a read failed.
type fileError struct {
	place problem.Place
	cause error
}

func (e *fileError) Error() string { return e.place.String() + ": " + e.cause.Error() }
func (e *fileError) Unwrap() error { return e.cause }

// locate gives an error a place, unless it is nil or has one.
func locate(place problem.Place, err error) error {
	if located := new(*fileError); err == nil || errors.As(err, located) {
		return err
	}
	return &fileError{place, err}
}

func (r *reading) line(number int) problem.Place { return problem.Place{File: r.path, Line: number} }

// report keeps one problem of each message.
func (r *reading) report(p problem.Problem) {
	repeated := slices.ContainsFunc(r.problems, func(other problem.Problem) bool { return other.Message == p.Message })
	if !repeated && (len(r.problems) < maxProblems || p.Severity == problem.Error && !r.problems.Has(problem.Error)) {
		r.problems.Add(p)
	}
}

func (r *reading) skipLines(place problem.Place) {
	r.report(place.Notef("lines and points are ignored: only faces are drawn and collide"))
}

// unsupportedError is for a sound file of a kind that Pergola does not read.
type unsupportedError string

func (e unsupportedError) Error() string { return string(e) }
func (unsupportedError) Unwrap() error   { return errors.ErrUnsupported }

// statFile refuses pipes and devices, on which a read could wait for ever.
func statFile(path string) (fs.FileInfo, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		err = errors.Unwrap(err)
	case !info.Mode().IsRegular():
		err = errors.New("not a plain file")
	case info.Size() > maxFileBytes:
		err = fmt.Errorf("the file is larger than the limit of %d MiB", maxFileBytes>>20)
	}
	return info, locate(problem.Place{File: path}, err)
}

func readFile(path string) ([]byte, error) {
	info, err := statFile(path)
	if err != nil {
		return nil, err
	}
	place := problem.Place{File: path}
	file, err := os.Open(path)
	if err != nil {
		return nil, locate(place, errors.Unwrap(err))
	}
	defer file.Close()
	data := make([]byte, info.Size())
	if _, err := io.ReadFull(file, data); err != nil {
		return nil, locate(place, err)
	}
	if strings.HasPrefix(string(data[:min(len(data), 64)]), "version https://git-lfs") {
		return nil, locate(place, errors.New("this is a Git LFS pointer and not the file itself; run `git lfs pull`"))
	}
	return data, nil
}

// parseNumber also reads the ways in which exporters write NaN, such as "-1.#IND".
// They do so for normals of faces without area, which is no reason to refuse a file.
func parseNumber(word string) (float64, error) {
	value, err := strconv.ParseFloat(word, 64)
	switch {
	case err == nil:
		return value, nil
	case strings.Contains(word, ".#"), strings.Contains(strings.ToLower(word), "nan"):
		return math.NaN(), nil
	case strings.Contains(word, ","):
		return 0, fmt.Errorf("found %.40q, expected a number with a decimal point and no comma", word)
	}
	return 0, fmt.Errorf("found %.40q, expected a number", word)
}

// parseNumbers fills values from as many words.
func parseNumbers(values []float64, words []string) (err error) {
	if len(words) < len(values) {
		return fmt.Errorf("expected %d numbers, found %d", len(values), len(words))
	}
	for i := 0; i < len(values) && err == nil; i++ {
		values[i], err = parseNumber(words[i])
	}
	return err
}

// eachLine calls read with the words of each line that has any, until it fails. The
// words are valid only during the call.
func eachLine(file, text string, read func(place problem.Place, words []string) error) error {
	place := problem.Place{File: file}
	var words []string
	for line := range strings.Lines(text) {
		place.Line++
		for word := range strings.FieldsSeq(line) {
			if words = append(words, word); len(words) > maxWords {
				return locate(place, fmt.Errorf("the line has more than the limit of %d words", maxWords))
			}
		}
		if n := len(words); n > 0 && words[n-1] == `\` {
			words = words[:n-1] // the line goes on
		} else if n > 0 {
			if err := read(place, words); err != nil {
				return locate(place, err)
			}
			words = words[:0]
		}
	}
	return nil
}

func isFinite(value float64) bool { return math.Abs(value) <= math.MaxFloat64 }

func allFinite(values []float64) bool {
	return !slices.ContainsFunc(values, func(value float64) bool { return !isFinite(value) })
}

// unit brings a value into the range from 0 to 1.
func unit(value float64) float64 {
	if !(value > 0) {
		return 0
	}
	return min(value, 1)
}
