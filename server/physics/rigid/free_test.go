package rigid_test

import (
	"math"
	"testing"

	"github.com/pergola-sim/pergola/server/physics"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/spatial"
)

func TestProjectileFollowsAParabola(t *testing.T) {
	w := inAir(t, sleepy)
	ball := w.add(sphere(0.1), 2, at(0, 0, 0), moving(v(3, 0, 4), vec3{}))
	w.run(1)
	// Semi-implicit Euler falls by g·t·(t + h)/2.
	w.nearVec("position", w.position(ball), v(3, 0, 4-gravity*(1+step)/2), 1e-9)
}

func TestWrenchActsForOneStepAtTheOrigin(t *testing.T) {
	w := inSpace(t, awake)
	b := w.add(sphere(0.5), 2, at(0, 0, 0), func(b *physics.Body) { b.Inertial.Pose = at(0, 1, 0) })
	w.must(w.ApplyWrench(b.ID, spatial.Wrench{Force: v(600, 0, 0)}))
	w.must(w.ApplyWrench(b.ID, spatial.Wrench{Force: v(400, 0, 0), Torque: v(0, 0, 500)}))
	w.run(0.5)
	w.nearVec("momentum", w.totals().linear, v(1, 0, 0), 1e-9)
	w.nearVec("angular momentum", w.totals().angular, v(0, 0, 1.5), 1e-9)
}

func TestBodyWithoutGravityFloats(t *testing.T) {
	w := inAir(t, awake)
	b := w.add(cube(1), 1, at(0, 0, 2), func(b *physics.Body) { b.NoGravity = true })
	w.run(1)
	w.nearVec("position", w.position(b), v(0, 0, 2), 0)
}

func TestTumblingBoxKeepsEnergyAndMomentum(t *testing.T) {
	for _, rate := range []float64{1, 10, 100} {
		w := inSpace(t, awake)
		b := w.add(box(0.1, 0.3, 0.8), 2, at(0, 0, 0), moving(vec3{}, v(0.05, 1, 0.05).Scale(rate)), func(b *physics.Body) {
			b.Inertial.Pose = turned(at(0.1, 0.2, 0.3), 0.01, 0.02, 0.03)
		})
		start, flipped := w.totals(), false
		w.watch(20, func() { flipped = flipped || w.state(b).Pose.Rotation.Rotate(alongY).Y < -0.9 })
		w.near("energy", w.totals().kinetic/start.kinetic, 1, 1e-7)
		w.nearVec("angular momentum", w.totals().angular, start.angular, start.angular.Length()*rate*step)
		if !flipped {
			t.Errorf("a box that spins at %g rad/s about its middle axis never flipped", rate)
		}
	}
}

func TestSymmetricTopPrecessesAtEulersRate(t *testing.T) {
	w := inSpace(t, awake)
	top := w.add(cylinder(0.5, 0.1), 1, at(0, 0, 0), moving(vec3{}, v(1, 0, 5)))
	w.run(1)
	moments := gyration(top.Shapes[0].Geometry)
	sin, cos := math.Sincos(5 * (moments.Z - moments.X) / moments.X)
	w.nearVec("spin in the body", w.state(top).Pose.Rotation.Inverse().Rotate(w.spin(top)), v(cos, sin, 5), 1e-4)
}

func TestEveryShapeRestsOnEveryFlatTop(t *testing.T) {
	for _, floor := range []sdf.Geometry{plane(), box(3, 3, 1), cylinder(2, 1)} {
		for _, g := range solids(0.4) {
			t.Run(string(g.Shape+" on "+floor.Shape), func(t *testing.T) {
				w := inAir(t, sleepy)
				w.add(floor, 0, at(0, 0, -(floor.Size.Z+floor.Length)/2))
				b := w.add(g, 3, at(0.2, 0.1, 0.5))
				w.run(1.5)
				w.nearVec("position", w.position(b), v(0.2, 0.1, 0.2), 1e-5)
				w.nearVec("contact force", w.contactForce(b), v(0, 0, 3*gravity), 1e-3)
			})
		}
	}
}

func TestEveryPairOfShapesCollidesAndKeepsMomentum(t *testing.T) {
	for _, first := range solids(0.4) {
		for _, second := range solids(0.3) {
			t.Run(string(first.Shape+" and "+second.Shape), func(t *testing.T) {
				w := inSpace(t, awake)
				w.add(first, 2, turned(at(0, 0, 0), 0.3, 0.5, 0.7), moving(v(2, 0, 0), v(0, 1, 2)))
				hit := w.add(second, 1, turned(at(0.8, 0.03, -0.02), 1, 2, 3))
				start := w.totals()
				w.run(0.6)
				end := w.totals()
				w.nearVec("momentum", end.linear, start.linear, 1e-9)
				w.nearVec("angular momentum", end.angular, start.angular, 2e-3)
				if w.velocity(hit).X < 0.3 || end.kinetic > start.kinetic {
					t.Errorf("the struck body moves at %v, and the energy went from %g to %g", w.velocity(hit), start.kinetic, end.kinetic)
				}
			})
		}
	}
}

func TestSeveralShapesOnOneBody(t *testing.T) {
	w := onGround(t, sleepy)
	table := w.add(box(1, 1, 0.05), 8, at(0, 0, 0.6), func(b *physics.Body) {
		for _, corner := range []vec3{v(1, 1, 0), v(1, -1, 0), v(-1, 1, 0), v(-1, -1, 0)} {
			pose := at(0.4*corner.X, 0.4*corner.Y, -0.25)
			b.Shapes = append(b.Shapes, physics.Shape{ID: w.newID(), Pose: pose, Geometry: cylinder(0.03, 0.5), Surface: sdf.DefaultSurface()})
		}
	})
	cup := w.add(cylinder(0.04, 0.1), 2, at(0, 0, 0.7))
	w.run(1.5)
	w.nearVec("cup", w.position(cup), v(0, 0, 0.575), 1e-5)
	for _, leg := range table.Shapes[1:] {
		load := 0.0
		for _, c := range w.Contacts(leg.ID, nil) {
			load += c.Force.Z
			w.nearVec("normal", c.Normal, alongZ, 1e-9)
			w.near("height", c.Position.Z, 0, 1e-6)
			w.near("other shape", float64(c.Other), float64(w.bodies[0].Shapes[0].ID), 0)
		}
		w.near("load on a leg", load, 10*gravity/4, 0.01)
	}
}

func TestRestitutionsMultiply(t *testing.T) {
	w := inAir(t, sleepy)
	w.add(plane(), 0, spatial.Identity(), bouncy(0.9))
	ball := w.add(sphere(0.1), 1, at(0, 0, 1.1), bouncy(0.8))
	w.run(0.5)
	top := 0.0
	w.watch(0.5, func() { top = max(top, w.position(ball).Z-0.1) })
	w.near("height of the bounce", top, 0.72*0.72, 0.005)
	w.run(4)
	if !w.isAsleep() {
		t.Error("the ball never stopped bouncing")
	}
}

func TestPerfectBallNeverBouncesHigher(t *testing.T) {
	w := inAir(t, sleepy)
	w.add(plane(), 0, spatial.Identity(), bouncy(1))
	ball := w.add(sphere(0.1), 1, at(0, 0, 1.1), bouncy(1))
	w.run(20)
	top := 0.0
	w.watch(1, func() { top = max(top, w.position(ball).Z) })
	w.near("height after twenty bounces", top, 1.1, 1e-3)
}

func TestNothingTunnelsThroughAThinWall(t *testing.T) {
	for _, g := range solids(0.01) {
		for _, kicked := range []bool{false, true} {
			w := inSpace(t, awake)
			w.add(box(0.001, 4, 4), 0, at(1, 0, 0))
			bullet := w.add(g, 0.01, turned(at(0.97, 0, 0), 0.3, 0.6, 0.9))
			if kicked {
				// It is at rest when contacts are found, so only the sweep can stop it.
				w.must(w.ApplyWrench(bullet.ID, spatial.Wrench{Force: v(1000, 0, 0)}))
			} else {
				w.must(w.Move([]id{bullet.ID}, at(-0.9, 0, 0)))
				w.must(w.SetVelocity(bullet.ID, spatial.Twist{Linear: v(100, 0, 0)}))
			}
			farthest := 0.0
			w.watch(0.03, func() { farthest = max(farthest, w.position(bullet).X) })
			if farthest < 0.99 || farthest > 0.9995 {
				t.Errorf("a %s at 100 m/s (kicked: %v) reached x = %g, but the wall is at 0.9995", g.Shape, kicked, farthest)
			}
		}
	}
}

func TestFastBallHitsAMovablePlate(t *testing.T) {
	w := inSpace(t, awake)
	plate := w.add(box(0.002, 1, 1), 0.99, at(1, 0, 0))
	w.add(sphere(0.005), 0.01, at(0.03, 0, 0), moving(v(100, 0, 0), vec3{}))
	w.run(0.05)
	w.near("speed of the plate", w.velocity(plate).X, 1, 1e-3)
}

func TestFastBallMissesWhatItPasses(t *testing.T) {
	for offset := 0.0; offset < 0.05; offset += 0.01 {
		w := inSpace(t, awake)
		w.add(cube(1), 0, at(2, 0, -0.5))
		ball := w.add(sphere(0.02), 0.1, at(offset, 0, 0.023), moving(v(50, 0, 0), vec3{}))
		w.run(0.1)
		w.nearVec("velocity after passing 3 mm over a box", w.velocity(ball), v(50, 0, 0), 1e-6)
	}
}

func TestOverlapIsRemovedGently(t *testing.T) {
	w := onGround(t, sleepy)
	b := w.add(cube(0.2), 1, at(0, 0, 0.098))
	w.watch(4, func() {
		if w.velocity(b).Z > 1.001e-3 {
			t.Fatalf("the box rises at %g m/s", w.velocity(b).Z)
		}
	})
	w.near("height", w.position(b).Z, 0.1, 1e-6)
}

func TestFilters(t *testing.T) {
	mask := func(bits uint16) func(*physics.Body) {
		return surface(func(s *sdf.Surface) { s.CollideBitmask = bits })
	}
	selfColliding := func(b *physics.Body) { b.Group, b.SelfCollide = 99, true }
	for name, c := range map[string]struct {
		lower, upper     func(*physics.Body)
		jointed, collide bool
	}{
		"masks that share a bit": {mask(0b011), mask(0b110), false, true},
		"masks that share none":  {mask(0b001), mask(0b110), false, false},
		"two groups":             {inGroup(98), inGroup(99), false, true},
		"one group":              {inGroup(99), inGroup(99), false, false},
		"self-collision":         {inGroup(99), selfColliding, false, true},
		"a shared joint":         {selfColliding, selfColliding, true, false},
	} {
		t.Run(name, func(t *testing.T) {
			w := onGround(t, sleepy)
			lower, upper := w.add(cube(1), 1, at(0, 0, 0.5), c.lower), w.add(cube(0.2), 1, at(0, 0, 1.2), c.upper)
			if c.jointed {
				w.join(sdf.Prismatic, lower, upper, v(0, 0, 1), alongZ)
			}
			w.run(1)
			w.near("height", w.position(upper).Z, map[bool]float64{true: 1.1, false: 0.1}[c.collide], 1e-4)
		})
	}
}

func TestKinematicBodyPushesAndIsNotPushed(t *testing.T) {
	w := onGround(t, sleepy)
	pusher := w.add(cube(1), 1, at(0, 0, 0.4), kinematic, moving(v(0.5, 0, 0), vec3{}))
	crate := w.add(cube(0.4), 500, at(1.2, 0, 0.2), mu(0.3))
	w.run(3)
	w.nearVec("pusher", w.position(pusher), v(1.5, 0, 0.4), 1e-9)
	w.nearVec("crate", w.position(crate), v(2.2, 0, 0.2), 1e-3)
	w.must(w.SetVelocity(pusher.ID, spatial.Twist{}))
	w.run(1.5)
	if !w.isAsleep() {
		t.Errorf("%d bodies are awake after the pusher stopped", len(w.last.Bodies))
	}
}
