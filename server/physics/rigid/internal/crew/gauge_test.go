package crew

import (
	"testing"
	"time"
)

func TestGaugeFollowsWhicheverIsFaster(t *testing.T) {
	var g gauge
	const rounds = 2*trialRounds + termRounds
	for _, c := range []struct {
		shared time.Duration // against 100 alone
		want   int
	}{{60, rounds - trialRounds}, {150, trialRounds}, {95, trialRounds}, {80, rounds - trialRounds}} {
		count := 0
		for range rounds {
			took := time.Duration(100)
			if g.shares() {
				took = c.shared
				count++
			}
			g.record(took)
		}
		if count != c.want {
			t.Errorf("when a shared round takes %d, %d are shared, want %d", c.shared, count, c.want)
		}
	}
}
