package server

import (
	"time"

	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/system"
	"github.com/pergola-sim/pergola/server/transport"
)

const (
	statsInterval = 100 * time.Millisecond
	// factorWindow is long enough that timer jitter does not show in the real-time factor.
	factorWindow = 500 * time.Millisecond
)

// telemetry publishes the clock and the statistics, each under the world's name and at the root.
type telemetry struct {
	clocks [2]*transport.Publisher[*msgs.Clock]
	stats  [2]*transport.Publisher[*msgs.WorldStatistics]
	// extend adds to the statistics what only the server knows.
	extend func(*msgs.WorldStatistics)

	// Real time counts only while the world plays.
	played       time.Duration
	playingSince time.Time

	statsDue                    time.Time
	windowReal, windowSimulated time.Duration // the times at the start of the factor's window
	factor                      float64
}

func newTelemetry(node *transport.Node, worldName string) (t *telemetry, err error) {
	t = &telemetry{}
	for i, prefix := range []string{"", "/world/" + worldName} {
		if t.clocks[i], err = transport.Advertise[*msgs.Clock](node, prefix+"/clock"); err != nil {
			return nil, err
		}
		if t.stats[i], err = transport.Advertise[*msgs.WorldStatistics](node, prefix+"/stats"); err != nil {
			return nil, err
		}
	}
	return t, nil
}

// hurry makes the next statistics go out at once, so that a command shows without delay.
func (t *telemetry) hurry() { t.statsDue = time.Time{} }

func (t *telemetry) reset() {
	*t = telemetry{clocks: t.clocks, stats: t.stats, extend: t.extend}
}

func (t *telemetry) stopClock() {
	if !t.playingSince.IsZero() {
		t.played += time.Since(t.playingSince)
		t.playingSince, t.factor = time.Time{}, 0
		t.hurry()
	}
}

func (t *telemetry) realTime(now time.Time) time.Duration {
	if t.playingSince.IsZero() {
		return t.played
	}
	return t.played + now.Sub(t.playingSince)
}

func (t *telemetry) publish(step system.Step, stepSize time.Duration, paused bool) {
	if step.Paused {
		t.stopClock()
	} else if t.playingSince.IsZero() {
		t.playingSince = time.Now()
		t.windowReal, t.windowSimulated = t.played, step.SimTime
	}
	if t.clocks[0].HasSubscribers() || t.clocks[1].HasSubscribers() {
		now := time.Now()
		clock := &msgs.Clock{
			Sim: msgs.NewTime(step.SimTime), Real: msgs.NewTime(t.realTime(now)), System: msgs.NewTime(time.Duration(now.UnixNano())),
		}
		t.clocks[0].Publish(clock)
		t.clocks[1].Publish(clock)
	}
	if t.stats[0].HasSubscribers() || t.stats[1].HasSubscribers() {
		t.publishStats(step, stepSize, paused)
	}
}

func (t *telemetry) publishStats(step system.Step, stepSize time.Duration, paused bool) {
	now := time.Now()
	if now.Before(t.statsDue) {
		return
	}
	t.statsDue = now.Add(statsInterval)
	realTime := t.realTime(now)
	if span := realTime - t.windowReal; !step.Paused && (span >= factorWindow || t.factor == 0 && span >= statsInterval) {
		t.factor = float64(step.SimTime-t.windowSimulated) / float64(span)
		t.windowReal, t.windowSimulated = realTime, step.SimTime
	}
	stats := &msgs.WorldStatistics{
		SimTime: msgs.NewTime(step.SimTime), RealTime: msgs.NewTime(realTime), StepSize: msgs.NewTime(stepSize),
		Iterations: step.Iterations, RealTimeFactor: t.factor,
		Paused: paused, Stepping: paused && !step.Paused,
	}
	t.extend(stats)
	t.stats[0].Publish(stats)
	t.stats[1].Publish(stats)
}
