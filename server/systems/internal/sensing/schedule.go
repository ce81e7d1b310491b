package sensing

import (
	"fmt"
	"math"
	"time"
)

// Schedule says when a sensor is due: at its first step, and then at the first
// step at or after each multiple of its period, so that no error builds up.
type Schedule struct {
	// limit is the sensor's <update_rate> and rate the one in force, in hertz. Zero is every step.
	limit, rate float64
	// last is the time of the step at which the sensor was last due, or negative.
	last time.Duration
}

// NewSchedule returns the schedule of an <update_rate>.
func NewSchedule(rate float64) Schedule { return Schedule{limit: rate, rate: rate, last: -1} }

// Reset returns to the start of the run, and to the file's rate.
func (s *Schedule) Reset() { *s = NewSchedule(s.limit) }

// Due is asked once for each step.
func (s *Schedule) Due(now time.Duration) bool {
	// No step is shorter than a nanosecond, and a rate above that could overflow.
	everyStep := s.rate == 0 || s.rate >= float64(time.Second)
	if !everyStep && s.last >= 0 && s.periods(now) == s.periods(s.last) {
		return false
	}
	s.last = now
	return true
}

// periods returns how many whole periods lie before t.
func (s *Schedule) periods(t time.Duration) float64 {
	const slack = 1e-6 // of a period: rounding must not put a multiple just short of itself
	return math.Floor(float64(t)*s.rate/float64(time.Second) + slack)
}

// setRate follows Gazebo: a rate may be lowered, but not raised above the file's.
func (s *Schedule) setRate(rate float64) error {
	switch {
	case !(rate >= 0):
		return fmt.Errorf("%g is not a rate", rate)
	case s.limit > 0 && (rate == 0 || rate > s.limit):
		return fmt.Errorf("a rate of %g Hz is refused: it must be above 0 and at most the <update_rate>, %g Hz", rate, s.limit)
	}
	s.rate = rate
	return nil
}
