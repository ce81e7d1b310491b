package glide

import (
	"math"
	"testing"

	"github.com/pergola-sim/pergola/server/simtest"
)

func TestThePuckFallsThroughTheGround(t *testing.T) {
	world := simtest.Load(t, "glide.sdf", Register)
	world.Step(4000)
	if z, want := world.Pose("puck").Position.Z, 3-4*4/2.0; math.Abs(z-want) > 0.01 {
		t.Errorf("the puck is at %v m, want %v", z, want)
	}
}
