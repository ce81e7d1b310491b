package rate_test

import (
	"slices"
	"testing"
	"time"

	"github.com/pergola-sim/pergola/server/systems/internal/rate"
)

func dueSteps(gate *rate.Gate, steps int) (due []int) {
	for step := 1; step <= steps; step++ {
		if gate.Due(time.Duration(step) * 10 * time.Millisecond) {
			due = append(due, step)
		}
	}
	return due
}

func TestAPeriodRoundsUpToWholeSteps(t *testing.T) {
	everyStep := []int{1, 2, 3, 4, 5, 6, 7, 8}
	for hertz, want := range map[float64][]int{50: {2, 4, 6, 8}, 30: {4, 8}, 0: everyStep, -1: everyStep, 1e300: everyStep, 1e-300: nil} {
		gate := rate.Hertz(hertz)
		for range 2 {
			if got := dueSteps(&gate, 8); !slices.Equal(got, want) {
				t.Errorf("%g Hz is due at the steps %v, want %v", hertz, got, want)
			}
			gate.Reset()
		}
	}
}

func TestOpensWhenTimeJumpsBack(t *testing.T) {
	gate := rate.Hertz(1)
	if !gate.Due(time.Hour) || gate.Due(time.Hour) || !gate.Due(time.Minute) {
		t.Error("want it open after an hour, shut at the same time, and open after a jump back")
	}
}
