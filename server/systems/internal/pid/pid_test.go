package pid

import (
	"math"
	"testing"
)

var unbounded = Range{Min: 0, Max: -1}

func TestCommands(t *testing.T) {
	for name, c := range map[string]struct {
		gains        Gains
		errors, want []float64
	}{
		"proportional":   {Gains{P: 2, Output: unbounded}, []float64{1, -3}, []float64{-2, 6}},
		"integral":       {Gains{I: 4, Integral: unbounded, Output: unbounded}, []float64{1, 1, -3}, []float64{-2, -4, 2}},
		"no wind-up":     {Gains{I: 4, Integral: Range{-1, 3}, Output: unbounded}, []float64{1, 1, 1, -1, -9}, []float64{-2, -3, -3, -1, 1}},
		"derivative":     {Gains{D: 3, Output: unbounded}, []float64{1, 1, 0.5}, []float64{-6, 0, 3}},
		"offset, bounds": {Gains{P: 1, Offset: 2, Output: Range{-1, 4}}, []float64{0, -9, 9}, []float64{2, 4, -1}},
		"bad errors":     {Gains{D: 1, Output: unbounded}, []float64{1, math.NaN(), math.Inf(1), 2}, []float64{-2, 0, 0, -2}},
	} {
		controller := Controller{Gains: c.gains}
		for run := range 2 {
			for i, err := range c.errors {
				if got := controller.Update(err, 0.5); got != c.want[i] {
					t.Errorf("%s, run %d, update %d: got %g, want %g", name, run, i, got, c.want[i])
				}
			}
			controller.Reset()
		}
	}
}

func TestNoTimeGivesNoCommand(t *testing.T) {
	c := Controller{Gains: Gains{P: 1, Offset: 1, Output: unbounded}}
	if still, moved := c.Update(0, 0), c.Update(5, 0); still != 0 || moved != 0 {
		t.Errorf("got %g and %g, want 0", still, moved)
	}
}
