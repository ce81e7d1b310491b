package alloctest_test

import (
	"testing"

	"github.com/pergola-sim/pergola/server/physics/rigid/internal/alloctest"
)

var kept [][]float64

func TestEachAllocationCounts(t *testing.T) {
	kept = make([][]float64, 3)
	for want := range int64(len(kept)) + 1 {
		got := alloctest.Count(func() {
			for i := range want {
				kept[i] = make([]float64, 4)
			}
		})
		if got != want {
			t.Errorf("%d allocations count as %d", want, got)
		}
	}
}
