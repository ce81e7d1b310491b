// Package limiter keeps a commanded speed within limits on its size, its acceleration and
// its jerk. It computes as Gazebo's does, so a robot gathers speed alike in both.
package limiter

import (
	"math"
	"strings"

	"github.com/pergola-sim/pergola/server/xmlfile"
)

// Limiter follows one speed. Make it with [Read].
type Limiter struct {
	velocity, acceleration, jerk interval
	last, beforeLast             float64
}

// Read reads <min_velocity>, <max_velocity> and the same for acceleration and jerk.
func Read(params *xmlfile.Reader) Limiter {
	all := interval{math.Inf(-1), math.Inf(1)}
	return Limiter{velocity: all, acceleration: all, jerk: all}.Overridden(params, "")
}

// Overridden returns the limiter with the limits that have a prefix, as "linear_" is in <max_linear_jerk>.
func (l Limiter) Overridden(params *xmlfile.Reader, prefix string) Limiter {
	l.velocity.read(params, prefix+"velocity")
	l.acceleration.read(params, prefix+"acceleration")
	l.jerk.read(params, prefix+"jerk")
	return l
}

// Next returns the speed that comes nearest to a target after another dt seconds.
func (l *Limiter) Next(target, dt float64) float64 {
	if dt <= 0 {
		return l.last
	}
	wanted, before := (target-l.last)/dt, (l.last-l.beforeLast)/dt
	eased := interval{before + float64(l.jerk.least*dt), before + float64(l.jerk.most*dt)}.clamp(wanted)
	// A target within reach is taken exactly, so that a robot that stops can fall asleep.
	if allowed := l.acceleration.clamp(eased); allowed != wanted {
		target = l.last + float64(allowed*dt)
	}
	l.beforeLast, l.last = l.last, l.velocity.clamp(target)
	return l.last
}

// Reset returns to rest.
func (l *Limiter) Reset() { l.last, l.beforeLast = 0, 0 }

// interval has signed ends: its least value is the limit in reverse.
type interval struct{ least, most float64 }

func (r interval) clamp(x float64) float64 { return max(r.least, min(r.most, x)) }

func (r *interval) read(params *xmlfile.Reader, quantity string) {
	lower, upper := "min_"+quantity, "max_"+quantity
	given := interval{params.Limit(lower, r.least), params.Limit(upper, r.most)}
	if given == *r {
		return
	}
	*r = given
	place := params.Place(upper)
	if params.Has(lower) {
		place = params.Place(lower)
	}
	const advice = "the minimum is the limit in reverse, and is usually negative"
	switch {
	case math.IsInf(r.least, 1) || math.IsInf(r.most, -1):
		params.Report(place.Errorf("nothing lies between <%s> %v and <%s> %v", lower, r.least, upper, r.most).Advise(advice))
	case r.least > r.most:
		params.Report(place.Warningf("<%s> is above <%s>, so it is held at %v", lower, upper, r.least).Advise(advice))
	case !strings.HasSuffix(quantity, "velocity") && (r.least > 0 || r.most < 0):
		params.Report(place.Warningf("<%s> and <%s> leave out 0, so the speed can never stay as it is", lower, upper).Advise(advice))
	}
}
