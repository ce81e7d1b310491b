package odometer

import (
	"math"
	"testing"

	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/simtest"
)

func TestAFallOfTwoMetresIsMeasured(t *testing.T) {
	world := simtest.Load(t, "odometer.sdf", Register)
	received := simtest.Listen[*msgs.Double](world, "/distance")
	world.Step(1000)
	if all := received(); len(all) < 10 || math.Abs(all[len(all)-1].GetData()-2) > 0.02 {
		t.Errorf("the readings are %v, want ten a second that end at 2", all)
	}
}
