// Package simclock tells a plugin how much simulated time passes.
package simclock

import (
	"time"

	"github.com/pergola-sim/pergola/app/plugin"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/transport"
)

// clock takes the later of two times: that of the statistics, which come ten times
// a second, and that of the entities, which come more often but only while they change.
type clock struct {
	latest [2]time.Duration
	heard  [2]bool
	// outdated marks a source whose next time may have been on its way as the world's went back.
	outdated [2]bool
	told     func(passed time.Duration, rewound bool)
}

// Follow has told called whenever the world's time moves on, or goes back as in a reset.
func Follow(host plugin.Host, statsTopic string, told func(passed time.Duration, rewound bool)) error {
	c := &clock{told: told}
	plugin.On(host, func(change plugin.EntitiesChanged) { c.hear(0, change.SimTime) })
	_, err := transport.Subscribe(host.Node(), statsTopic, func(stats *msgs.WorldStatistics) { c.hear(1, stats.GetSimTime().Duration()) })
	return err
}

func (c *clock) hear(source int, now time.Duration) {
	if c.outdated[source] {
		c.outdated[source] = false
		return
	}
	before, started := max(c.latest[0], c.latest[1]), c.heard[0] || c.heard[1]
	if now < c.latest[source] {
		*c = clock{told: c.told}
		c.outdated[1-source] = true
		c.told(0, true)
	} else if started && now > before {
		c.told(now-before, false)
	}
	c.latest[source], c.heard[source] = now, true
}
