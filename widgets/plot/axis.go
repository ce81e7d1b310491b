package plot

import (
	"math"
	"strconv"
)

// largest keeps the arithmetic of an axis from overflowing.
const largest = 1e300

// span is a range of an axis.
type span struct{ Low, High float64 }

var noSpan = span{math.Inf(1), math.Inf(-1)}

func (s span) isEmpty() bool           { return s.Low > s.High }
func (s span) length() float64         { return s.High - s.Low }
func (s span) with(value float64) span { return span{min(s.Low, value), max(s.High, value)} }
func (s span) joined(other span) span  { return span{min(s.Low, other.Low), max(s.High, other.High)} }
func (s span) moved(by float64) span   { return span{s.Low + by, s.High + by} }

// at returns the value that lies a part of the way along.
func (s span) at(part float64) float64 { return s.Low + part*s.length() }

// zoomed scales the span about the point that lies a part of the way along.
func (s span) zoomed(factor, part float64) span {
	pivot := s.at(part)
	return span{pivot + (s.Low-pivot)*factor, pivot + (s.High-pivot)*factor}.sound()
}

// sound returns a span that can be divided and labelled.
func (s span) sound() span {
	if s.isEmpty() {
		return span{0, 1}
	}
	s = span{min(max(s.Low, -largest), largest), min(max(s.High, -largest), largest)}
	size := max(-s.Low, s.High)
	if s.length() == 0 {
		half := max(0.1*size, 0.5)
		return span{s.Low - half, s.High + half}
	}
	if least := max(1e-9*size, 1e-12); s.length() < least {
		return span{s.at(0.5) - least/2, s.at(0.5) + least/2}
	}
	return s
}

type tick struct {
	value float64
	label string
}

// ticks returns at most about so many round values, with as many digits as tell them apart.
func (s span) ticks(most float64) (ticks []tick) {
	rough := s.length() / max(most, 1.5)
	exponent := math.Floor(math.Log10(rough))
	step := math.Pow(10, exponent)
	switch ratio := rough / step; {
	case ratio > 5:
		step, exponent = step*10, exponent+1
	case ratio > 2:
		step *= 5
	case ratio > 1:
		step *= 2
	}
	size := max(-s.Low, s.High)
	for n := math.Ceil(s.Low / step); n*step <= s.High+step*1e-9; n++ {
		t := tick{value: n*step + 0}
		switch {
		case n == 0:
			t.label = "0"
		case size >= 1e7 || size < 1e-4:
			t.label = strconv.FormatFloat(t.value, 'e', max(int(math.Floor(math.Log10(size))-exponent), 0), 64)
		default:
			t.label = strconv.FormatFloat(t.value, 'f', max(int(-exponent), 0), 64)
		}
		ticks = append(ticks, t)
	}
	return ticks
}
