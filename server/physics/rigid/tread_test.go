package rigid_test

import (
	"math"
	"testing"

	"github.com/pergola-sim/pergola/server/physics"
)

func TestCommandedSlipLastsOneStep(t *testing.T) {
	w := onSlope(t, 10*degree, alongX)
	b := w.add(cube(0.2), 2, at(0, 0, 0.1))
	w.control = func() { w.must(w.CommandSlip(b.Shapes[0].ID, physics.Slip{First: 0.01})) }
	w.run(0.5)
	w.near("speed", w.velocity(b).X, 0.01*2*gravity*math.Sin(10*degree), 1e-5)
	w.control = nil
	w.run(0.1)
	w.near("speed afterwards", w.velocity(b).X, 0, 1e-6)
}

func TestStaticTrackWakesAndCarriesItsLoad(t *testing.T) {
	w := inAir(t, sleepy)
	belt := w.add(box(10, 10, 1), 0, turned(at(0, 0, -0.5), 0, 0, 30*degree))
	load := w.add(cube(0.2), 1, at(0, 0, 0.1))
	track := physics.Track{Axle: alongY}
	w.control = func() { w.must(w.CommandTrack(belt.Shapes[0].ID, track)) }
	if w.run(1); !w.isAsleep() {
		t.Error("a track that stands still keeps its load awake")
	}
	track.Speed = 0.4
	w.run(0.5)
	w.nearVec("velocity", w.velocity(load), v(math.Cos(30*degree), 0.5, 0).Scale(0.4), 1e-6)
}

func TestTracksTurnAboutTheirPivotWithoutSkidding(t *testing.T) {
	w := onGround(t, awake)
	// The track's corners are all about √2 m from the pivot.
	hull, pivot := w.add(box(2, 0.02, 0.002), 5, at(0, 0, 0.001)), v(0, 1, 0)
	w.control = func() {
		w.must(w.CommandTrack(hull.Shapes[0].ID, physics.Track{Axle: alongY, Speed: 0.3, Pivot: pivot, Turning: true}))
	}
	w.run(2)
	w.near("yaw rate", w.spin(hull).Z, 0.3/math.Sqrt2, 0.002)
	w.near("distance from the pivot", w.position(hull).Sub(pivot).Length(), 1, 0.005)
}

func TestBadTreadCommandsAreRefused(t *testing.T) {
	w := inSpace(t, awake)
	shape := w.add(cube(1), 1, at(0, 0, 0)).Shapes[0].ID
	for name, err := range map[string]error{
		"negative slip": w.CommandSlip(shape, physics.Slip{First: -1}),
		"no shape":      w.CommandSlip(99, physics.Slip{}),
		"no axle":       w.CommandTrack(shape, physics.Track{Speed: 1}),
		"NaN speed":     w.CommandTrack(shape, physics.Track{Axle: alongY, Speed: math.NaN()}),
	} {
		if err == nil {
			t.Errorf("%s is accepted", name)
		}
	}
}
