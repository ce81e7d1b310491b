package scenebroadcaster

import (
	"time"

	"github.com/pergola-sim/pergola/server/system"
	"github.com/pergola-sim/pergola/server/xmlfile"
)

const defaultHertz = 60

// throttle limits a rate in real time, since it serves people and not the simulation.
type throttle struct {
	interval time.Duration
	next     time.Time
	shown    uint64 // the iteration at which it was last due
}

func readRate(params *xmlfile.Reader, name string) throttle {
	const slowest = 0.001
	hertz := params.Float(name, defaultHertz)
	if hertz < slowest {
		params.Report(params.Place(name).Warningf("<%s> is %v, so %d is used", name, hertz, defaultHertz).
			Advise("give a positive rate"))
		hertz = defaultHertz
	}
	return throttle{interval: time.Duration(float64(time.Second) / hertz)}
}

// due is also true as soon as the world pauses, so that a client in lockstep gets the last step.
func (t *throttle) due(step system.Step) bool {
	now := time.Now()
	if now.Before(t.next) && (!step.Paused || step.Iterations == t.shown) {
		return false
	}
	t.next, t.shown = now.Add(t.interval), step.Iterations
	return true
}
