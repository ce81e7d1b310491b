package crew

import "time"

const (
	// trialRounds is how many rounds are timed in each way of working.
	trialRounds = 32
	// termRounds is how many rounds the winner then keeps its place.
	termRounds = 1024
	// Sharing must save a tenth of the time to be worth a second core.
	shareNumerator, shareDenominator = 9, 10
)

// gauge finds out whether sharing pays. It does not if the other cores are busy, or
// if passing data between them costs as much as the work.
type gauge struct {
	round         int
	alone, shared time.Duration
}

// shares says how the next round is to be run. Each term starts with a trial of each way.
func (g *gauge) shares() bool {
	if g.round < 2*trialRounds {
		return g.round >= trialRounds
	}
	return g.shared*shareDenominator < g.alone*shareNumerator
}

func (g *gauge) record(took time.Duration) {
	switch {
	case g.round < trialRounds:
		g.alone += took
	case g.round < 2*trialRounds:
		g.shared += took
	}
	if g.round++; g.round == 2*trialRounds+termRounds {
		*g = gauge{}
	}
}
