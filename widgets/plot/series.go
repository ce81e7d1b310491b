// Package plot draws curves against time, in a widget or in a picture.
package plot

import (
	"math"
	"slices"
	"sort"
	"sync"
)

// MaxPoints is the most that a Series holds: one megabyte.
const MaxPoints = 1 << 16

// Point is one sample. A Y that is not finite leaves a gap in the curve.
type Point struct{ X, Y float64 }

// Series is the samples of one curve, in the order of X. Goroutines may share it.
//
// When it is full it thins its older half to the highest and lowest of every four. The
// whole run is kept in outline, with all its peaks, and the latest half in full.
type Series struct {
	mutex   sync.Mutex
	points  []Point
	changes uint64
}

// Add appends a sample. One whose X is not finite is dropped, and one that is early is put level with the last.
func (s *Series) Add(x, y float64) {
	if !isFinite(x) {
		return
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if len(s.points) == MaxPoints {
		s.thin()
	}
	if len(s.points) > 0 {
		x = max(x, s.points[len(s.points)-1].X)
	}
	s.points = append(s.points, Point{x, y})
	s.changes++
}

func (s *Series) thin() {
	const old = MaxPoints / 2
	kept := 0
	for start := 0; start < old; start += 4 {
		low, high := start, start
		for i := start + 1; i < start+4; i++ {
			if y := s.points[i].Y; isFinite(y) {
				if !isFinite(s.points[low].Y) || y < s.points[low].Y {
					low = i
				}
				if !isFinite(s.points[high].Y) || y >= s.points[high].Y {
					high = i
				}
			}
		}
		if low == high { // The first point always stays, so the run keeps its start.
			low = start
		}
		first, second := s.points[min(low, high)], s.points[max(low, high)]
		if start == 0 && min(low, high) > 0 {
			kept++
		}
		s.points[kept], s.points[kept+1] = first, second
		kept += 2
	}
	s.points = append(s.points[:kept], s.points[old:]...)
}

// CutFrom drops the samples from x on, as when time has been turned back.
func (s *Series) CutFrom(x float64) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.points = s.points[:firstFrom(s.points, x)]
	s.changes++
}

// Points returns a copy of the samples.
func (s *Series) Points() []Point {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return slices.Clone(s.points)
}

// At returns the last sample that is not after x.
func (s *Series) At(x float64) (Point, bool) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if after := sort.Search(len(s.points), func(i int) bool { return s.points[i].X > x }); after > 0 {
		return s.points[after-1], true
	}
	return Point{}, false
}

// state returns the span of X, which is empty with no samples, and a count of the changes.
func (s *Series) state() (span, uint64) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if len(s.points) == 0 {
		return noSpan, s.changes
	}
	return span{s.points[0].X, s.points[len(s.points)-1].X}, s.changes
}

// trace returns the range of Y that the curve crosses in each of some equal columns of x.
func (s *Series) trace(x span, count int) []span {
	columns := make([]span, count)
	for i := range columns {
		columns[i] = noSpan
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	points := s.points[max(firstFrom(s.points, x.Low)-1, 0):min(firstFrom(s.points, math.Nextafter(x.High, math.Inf(1)))+1, len(s.points))]
	scale, lastAt, lastY := float64(count)/x.length(), 0.0, math.NaN()
	for _, p := range points {
		at := (p.X - x.Low) * scale
		if isFinite(p.Y) && at >= 0 && at < float64(count)+1 {
			column := min(int(at), count-1)
			columns[column] = columns[column].with(p.Y)
		}
		if isFinite(p.Y) && isFinite(lastY) {
			for edge := max(math.Floor(lastAt)+1, 0); edge <= min(at, float64(count)); edge++ {
				part := (edge - lastAt) / (at - lastAt)
				y := lastY*(1-part) + p.Y*part
				for column := max(int(edge)-1, 0); column <= min(int(edge), count-1); column++ {
					columns[column] = columns[column].with(y)
				}
			}
		}
		lastAt, lastY = at, p.Y
	}
	return columns
}

func firstFrom(points []Point, x float64) int {
	return sort.Search(len(points), func(i int) bool { return points[i].X >= x })
}

func isFinite(value float64) bool { return value-value == 0 }
