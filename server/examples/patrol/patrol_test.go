package patrol

import (
	"testing"

	"github.com/pergola-sim/pergola/server/simtest"
)

// A lap is 4 + √8 metres, which takes 3.41 s.
func TestALapTakesItsLengthOverTheSpeedAndAResetStartsAgain(t *testing.T) {
	world := simtest.Load(t, "patrol.sdf", Register)
	for range 2 {
		for lap, steps := range []uint64{3300, 200} {
			if world.Step(steps); Laps.Of(world.View(), world.Entity("puck")) != lap {
				t.Fatalf("at %v the laps are not %d", world.SimTime(), lap)
			}
		}
		world.Step(1200)
		world.Reset()
	}
}
