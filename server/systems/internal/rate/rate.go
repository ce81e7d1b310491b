// Package rate spaces out what a system publishes, in simulated time.
package rate

import (
	"math"
	"time"
)

// Gate opens once a period has passed since it last did, as those of Gazebo's systems do.
// A period therefore rounds up to whole steps. The zero value is always open.
type Gate struct{ period, last time.Duration }

// Hertz returns a gate with a frequency. One that is not positive means every step.
func Hertz(frequency float64) Gate {
	if !(frequency > 0) {
		return Gate{}
	}
	const longest = math.MaxInt64 / 2
	return Gate{period: time.Duration(min(float64(time.Second)/frequency, longest))}
}

// Due reports whether to publish at a time. Ask it in every step, even with no subscriber,
// so that stamps do not depend on when somebody began to listen.
func (g *Gate) Due(now time.Duration) bool {
	if since := now - g.last; since >= 0 && since < g.period {
		return false
	}
	g.last = now
	return true
}

// Reset forgets when the gate last opened.
func (g *Gate) Reset() { g.last = 0 }
