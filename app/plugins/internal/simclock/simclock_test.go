package simclock

import (
	"testing"
	"time"
)

func TestATimeFromBeforeAResetIsNotCounted(t *testing.T) {
	for first := range 2 {
		var total time.Duration
		rewinds, second := 0, 1-first
		c := &clock{told: func(passed time.Duration, rewound bool) {
			if total += passed; rewound {
				rewinds++
			}
		}}
		c.hear(first, 100)
		c.hear(second, 102)
		c.hear(first, 0)
		c.hear(second, 103) // It was on its way as the world was reset.
		c.hear(second, 1)
		c.hear(first, 5)
		if total != 2+5 || rewinds != 1 {
			t.Errorf("if source %d tells of the reset, %d ns pass and there are %d resets", first, total, rewinds)
		}
	}
}
