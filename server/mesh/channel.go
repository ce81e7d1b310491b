package mesh

import (
	"math"
	"slices"
	"sort"

	"github.com/pergola-sim/pergola/server/internal/blend"
)

// channel animates some of the numbers that place a node.
type channel struct {
	// times is in order and not empty, and values has the same count of numbers for each.
	times, values []float64
}

// stepped returns a channel that holds each value until the last instant before the next.
func (c channel) stepped() (held channel) {
	width := len(c.values) / len(c.times)
	for i, time := range c.times {
		if i > 0 && time > c.times[i-1] {
			held.times = append(held.times, math.Nextafter(time, math.Inf(-1)))
			held.values = append(held.values, c.values[(i-1)*width:][:width]...)
		}
		held.times, held.values = append(held.times, time), append(held.values, c.values[i*width:][:width]...)
	}
	return held
}

// around returns the values before and after a time, and how far it is between them.
func (c channel) around(time float64) (before, after []float64, fraction float64) {
	first, second, fraction := bracket(len(c.times), time, func(i int) float64 { return c.times[i] })
	width := len(c.values) / len(c.times)
	return c.values[first*width:][:width], c.values[second*width:][:width], fraction
}

// sample writes the channel's values at a time into as much of target as they cover.
func (c channel) sample(target []float64, time float64) {
	before, after, fraction := c.around(time)
	for i := range min(len(target), len(before)) {
		target[i] = blend.Number(before[i], after[i], fraction)
	}
}

// bracket finds a value among count that never fall. It returns the entries on either
// side, and how far the value is between them. Beyond an end, both are that end.
func bracket(count int, value float64, at func(int) float64) (first, second int, fraction float64) {
	second = sort.Search(count, func(i int) bool { return at(i) > value })
	switch second {
	case 0:
		return 0, 0, 0
	case count:
		return count - 1, count - 1, 0
	}
	return second - 1, second, (value - at(second-1)) / (at(second) - at(second-1))
}

// mergeTimes adds a channel's times to a list, which it keeps in order and without repeats.
func mergeTimes(times []float64, c channel) []float64 {
	if slices.Equal(times, c.times) {
		return times
	}
	times = append(times, c.times...)
	slices.Sort(times)
	return slices.Compact(times)
}
