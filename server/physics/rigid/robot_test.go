package rigid_test

import (
	"math"
	"testing"

	"github.com/pergola-sim/pergola/server/physics"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/spatial"
)

func TestRoverTurnsAtTheCommandedRate(t *testing.T) {
	// Files round π/2, which leans both wheels in or out by a hair.
	cambered := func(b *physics.Body) {
		b.Pose.Rotation = spatial.RPY(math.Copysign(1.57, b.Pose.Position.Y), 0, 0)
	}
	for name, c := range map[string]struct {
		wheel sdf.Geometry
		edits []func(*physics.Body)
	}{
		"spheres":            {wheel: sphere(wheelRadius)},
		"cylinders":          {wheel: cylinder(wheelRadius, 0.05)},
		"cambered cylinders": {cylinder(wheelRadius, 0.05), []func(*physics.Body){cambered}},
	} {
		t.Run(name, func(t *testing.T) {
			w := onGround(t, sleepy)
			r := w.addRover(0, 0, c.wheel, c.edits...)
			w.steer(r, 2, 5)
			w.run(1)
			const rate = (5 - 2) * wheelRadius / track
			w.watch(4, func() { w.near("rate of turn", w.spin(r.base).Z, rate, 0.02*rate) })
			w.near("height", w.position(r.base).Z, 0.13, 1e-4)
		})
	}
}

// addCar adds four ball wheels under a body, and returns their axles: front left,
// front right, rear left, rear right.
func (w *world) addCar(tyre func(base *physics.Body, diagonal float64) func(*physics.Body)) (*physics.Body, []*physics.Joint) {
	base := w.add(box(0.6, 0.2, 0.1), 8, at(0, 0, 0.12))
	var axles []*physics.Joint
	for _, corner := range []vec3{v(1, 1, 0), v(1, -1, 0), v(-1, 1, 0), v(-1, -1, 0)} {
		hub := v(0.15*corner.X, track/2*corner.Y, wheelRadius)
		wheel := w.add(sphere(wheelRadius), 0.5, at(hub.X, hub.Y, hub.Z), tyre(base, corner.X*corner.Y))
		axles = append(axles, w.join(sdf.Revolute, base, wheel, hub, alongY, effort(100)))
	}
	return base, axles
}

func TestMecanumWheelsDriveSidewaysWhileTurning(t *testing.T) {
	const forward, left, turn = 0.2, 0.3, 0.25
	w := onGround(t, sleepy)
	base, axles := w.addCar(func(base *physics.Body, diagonal float64) func(*physics.Body) {
		return func(b *physics.Body) {
			s := &b.Shapes[0]
			s.Surface.Mu2, s.Surface.FrictionDirection, s.FrictionBody = 0, v(1, -diagonal, 0), base.ID
		}
	})
	const swing = turn * (0.15 + track/2)
	for i, speed := range []float64{forward - left - swing, forward + left + swing, forward + left - swing, forward - left + swing} {
		w.drive(axles[i], physics.Velocity, speed/wheelRadius)
	}
	w.run(3)
	w.nearVec("velocity in the body", w.state(base).Pose.Rotation.Inverse().Rotate(w.velocity(base)), v(forward, left, 0), 1e-3)
	w.near("rate of turn", w.spin(base).Z, turn, 1e-3)
}

func TestSkidSteerTurnsWhenItsTyresSlideSideways(t *testing.T) {
	w := onGround(t, sleepy)
	base, axles := w.addCar(func(*physics.Body, float64) func(*physics.Body) {
		return surface(func(s *sdf.Surface) { s.Mu, s.FrictionDirection = 0.5, alongY })
	})
	for i, axle := range axles {
		w.drive(axle, physics.Velocity, []float64{-1, 1}[i%2])
	}
	w.run(3)
	w.near("rate of turn", w.spin(base).Z, 2*wheelRadius/track, 1e-3)
	w.nearVec("position", w.position(base), v(0, 0, 0.12), 1e-3)
}

func TestGripperLiftsOnlyWhatItsFrictionCanHold(t *testing.T) {
	for mass, height := range map[float64]float64{1.5: 0.25, 1.8: 0.05} {
		w := onGround(t, sleepy)
		load := w.add(box(0.06, 0.06, 0.1), mass, at(0, 0, 0.05))
		palm := w.add(cube(0.1), 1, at(0, 0, 0.3))
		lift := w.join(sdf.Prismatic, nil, palm, vec3{}, alongZ)
		for _, side := range []float64{-1, 1} {
			finger := w.add(box(0.04, 0.02, 0.08), 0.1, at(0, 0.042*side, 0.06), mu(0.8))
			w.drive(w.join(sdf.Prismatic, palm, finger, vec3{}, v(0, -side, 0), limited(-0.01, 0.01), damped(5)), physics.Force, 10)
		}
		w.must(w.CommandJoint(lift.ID, 0, physics.Velocity, 0))
		w.run(0.2)
		w.drive(lift, physics.Velocity, 0.05)
		w.run(4)
		w.near("height of the load", w.position(load).Z, height, 3e-3)
	}
}

func TestHeavyBoxOnALightOneDoesNotSink(t *testing.T) {
	w := onGround(t, awake)
	w.add(cube(0.2), 1, at(0, 0, 0.1))
	heavy := w.add(cube(0.2), 100, at(0.03, 0, 0.32))
	w.run(3)
	w.nearVec("position", w.position(heavy), v(0.03, 0, 0.3), 1e-5)
}

func TestTowerStandsAlone(t *testing.T) {
	w := onGround(t, awake)
	top := w.addTower(0, 0, 20)
	w.run(60)
	w.nearVec("top", w.position(top), v(0, 0, 3.9), 1e-4)
}

func TestTowerStandsAgainstAPile(t *testing.T) {
	w := onGround(t, awake)
	top := w.addTower(-0.1, 0.1, 20)
	w.addWall(0, 0, 1, 2, 3)
	w.run(60)
	w.nearVec("top", w.position(top), v(-0.1, 0.1, 3.9), 0.01)
	w.near("its speed", w.velocity(top).Length(), 0, 1e-3)
	if sunk := 3.9 - w.position(top).Z; sunk < 1e-4 {
		t.Errorf("the top sank by only %g m, so the island was not soft and this tests nothing new", sunk)
	}
}

func TestPileStandsAtLongerSteps(t *testing.T) {
	for _, h := range []float64{0.0005, 0.004, 0.01} {
		w := onGround(t, sleepy)
		w.addWall(0, 0, 2, 2, 8)
		for range int(3 / h) {
			w.Step(h)
		}
		w.nearVec("top", w.position(w.bodies[8]), v(0.1, 0.1, 1.5), 2e-3)
	}
}

func TestPileSpawnedInItselfDoesNotExplode(t *testing.T) {
	w := onGround(t, awake)
	for i := range 27 {
		w.add(cube(0.2), 1, at(0.17*float64(i%3), 0.17*float64(i/3%3), 0.1+0.17*float64(i/9)))
	}
	w.watch(0.3, func() { w.near("kinetic energy", w.totals().kinetic, 0, 0.01) })
}

func TestRoverEntersAPileWithNoJump(t *testing.T) {
	w := onGround(t, awake)
	w.addWall(0.3, -0.3, 3, 3, 3)
	for _, b := range w.bodies[1:] {
		b.Inertial.Mass, b.Inertial.Inertia = 0.002, b.Inertial.Inertia.Scale(0.002)
		w.must(w.UpdateBody(*b))
	}
	first := w.bodies[1]
	r := w.addRover(0, 0, cylinder(wheelRadius, 0.05))
	w.steer(r, 2, 2)
	w.run(0.2)
	w.watch(2, func() {
		w.near("speed of a wheel", w.rate(r.left), 2, 1e-6)
		w.nearVec("velocity", w.velocity(r.base), v(0.2, 0, 0), 1e-3)
	})
	if pushed := w.position(w.bodies[10]).X - 0.4; pushed < 0.2 {
		t.Errorf("the rover pushed the pile by only %g m, and its corner is at %v", pushed, w.position(first))
	}
}

func TestHeapSettlesAboveTheGround(t *testing.T) {
	w := onGround(t, sleepy)
	for i := range 4 {
		sin, cos := math.Sincos(float64(i) * math.Pi / 2)
		w.add(sdf.Geometry{Shape: sdf.Plane, Normal: v(-cos, -sin, 0)}, 0, at(0.6*cos, 0.6*sin, 0))
	}
	for i := range 48 {
		w.add(solids(0.3)[i%6], 1, turned(at(float64(i%2)*0.5-0.25, float64(i/2%2)*0.5-0.25, 0.3+float64(i/4)*0.5), float64(i), float64(2*i), 0))
	}
	start := w.totals().energy()
	w.watch(6, func() {
		if energy := w.totals().energy(); energy > start {
			t.Fatalf("the energy rose from %g to %g", start, energy)
		}
	})
	w.near("kinetic energy", w.totals().kinetic, 0, 1e-3)
	for _, b := range w.bodies {
		for _, c := range w.Contacts(b.Shapes[0].ID, nil) {
			w.near("depth", c.Depth, 0, 2e-3)
		}
	}
}
