package draw

import (
	"math"

	"github.com/pergola-sim/pergola/render/internal/scene"
)

// ledger remembers where a scene's visuals were when something was drawn from them.
type ledger struct {
	entries []entry
	changed []scene.Bounds
}

type entry struct {
	stamp  uint64
	bounds scene.Bounds
}

// update takes note of the visuals as they now are. It returns the old and the
// new bounds of all that have changed, come or gone since the last time.
func (l *ledger) update(visuals []*scene.Visual) []scene.Bounds {
	l.changed = l.changed[:0]
	for len(l.entries) > len(visuals) {
		last := len(l.entries) - 1
		l.note(&l.entries[last].bounds)
		l.entries = l.entries[:last]
	}
	for i, v := range visuals {
		switch {
		case i == len(l.entries):
			l.entries = append(l.entries, entry{})
		case l.entries[i].stamp == v.Stamp:
			continue
		default:
			l.note(&l.entries[i].bounds)
		}
		l.entries[i] = entry{v.Stamp, v.Bounds}
		l.note(&v.Bounds)
	}
	return l.changed
}

func (l *ledger) note(bounds *scene.Bounds) {
	if !math.IsNaN(bounds.Radius) {
		l.changed = append(l.changed, *bounds)
	}
}
