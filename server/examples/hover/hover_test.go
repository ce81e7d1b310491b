package hover

import (
	"math"
	"testing"

	"github.com/pergola-sim/pergola/server/simtest"
)

func TestThePuckRisesToItsHeight(t *testing.T) {
	world := simtest.Load(t, "hover.sdf", Register)
	world.Step(3000)
	if z := world.Pose("puck").Position.Z; math.Abs(z-1.5) > 0.01 {
		t.Errorf("the puck is at %v m, want 1.5", z)
	}
}
