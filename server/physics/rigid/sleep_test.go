package rigid_test

import (
	"testing"

	"github.com/pergola-sim/pergola/server/physics"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/spatial"
)

// bedroom is a scene that comes to rest: two boxes stacked on a shelf, and a block
// that a servo holds up and a joint welds to a hook.
type bedroom struct {
	*world
	shelf, lower, upper, block, hook, cart *physics.Body
	slide, weld                            *physics.Joint
}

func newBedroom(t *testing.T, options physics.Options) *bedroom {
	w := onGround(t, options)
	w.must(w.SetGravity(v(1, 0, -gravity)))
	r := &bedroom{world: w}
	r.shelf = w.add(box(4, 4, 0.2), 0, at(5, 0, 0.1))
	r.lower, r.upper = w.add(box(0.6, 0.6, 0.2), 1, at(5, 0, 0.3)), w.add(box(0.4, 0.4, 0.2), 1, at(5, 0, 0.5))
	r.cart = w.add(cube(0.2), 1, at(4.55, 0, 0.31), kinematic)
	r.block, r.slide = w.addLift(limited(-0.5, 0.5), effort(50))
	r.hook = w.add(cube(0.2), 1, at(0, 1, 1))
	r.weld = w.join(sdf.Fixed, r.block, r.hook, v(0, 1, 1), alongZ)
	w.must(w.CommandJoint(r.slide.ID, 0, physics.Velocity, 0))
	w.run(1.5)
	return r
}

func (r *bedroom) update(b *physics.Body, edit func(*physics.Body)) error {
	edit(b)
	return r.UpdateBody(*b)
}

var wakeCauses = map[string]func(*bedroom) error{
	"a blow":          func(r *bedroom) error { r.add(cube(0.1), 1, at(5, -0.3, 0.5), moving(v(0, 2, 0), vec3{})); return nil },
	"a new static":    func(r *bedroom) error { r.add(box(1, 1, 0.1), 0, at(5, 0, 0.152)); return nil },
	"a kinematic":     func(r *bedroom) error { return r.SetVelocity(r.cart.ID, spatial.Twist{Linear: v(0.3, 0, 0)}) },
	"a moved pusher":  func(r *bedroom) error { return r.Move([]id{r.cart.ID}, at(0.053, 0, 0)) },
	"a new pose":      func(r *bedroom) error { return r.Move([]id{r.upper.ID}, at(0, 0.1, 0.1)) },
	"a moved support": func(r *bedroom) error { return r.Move([]id{r.lower.ID}, at(0, 1, 0)) },
	"a moved static":  func(r *bedroom) error { return r.Move([]id{r.shelf.ID}, at(0, 0, -0.1)) },
	"a new velocity":  func(r *bedroom) error { return r.SetVelocity(r.upper.ID, spatial.Twist{Linear: alongY}) },
	"a wrench":        func(r *bedroom) error { return r.ApplyWrench(r.upper.ID, spatial.Wrench{Force: v(0, 1000, 0)}) },
	"a command":       func(r *bedroom) error { r.drive(r.slide, physics.Velocity, 0.01); return nil },
	"a servo let go":  func(r *bedroom) error { return r.CommandJoint(r.slide.ID, 0, physics.Force, 0) },
	"a joint reset":   func(r *bedroom) error { return r.CommandJoint(r.slide.ID, 0, physics.ResetPosition, 0.1) },
	"a lost support":  func(r *bedroom) error { r.remove(r.lower); return nil },
	"a lost static":   func(r *bedroom) error { r.remove(r.shelf); return nil },
	"attaching": func(r *bedroom) error {
		r.join(sdf.Fixed, r.block, r.add(cube(0.2), 9, at(0, -1, 1)), vec3{}, alongZ)
		return nil
	},
	"detaching": func(r *bedroom) error { r.RemoveJoint(r.weld.ID); return nil },
	"gravity":   func(r *bedroom) error { return r.SetGravity(v(0, 0, 1)) },
	"a mass":    func(r *bedroom) error { return r.update(r.hook, func(b *physics.Body) { b.Inertial.Mass = 9 }) },
	"a limit": func(r *bedroom) error {
		r.slide.Axes[0].Lower = 0.01
		return r.UpdateJoint(r.slide.ID, r.slide.Axes)
	},
	"friction": func(r *bedroom) error { return r.update(r.shelf, mu(0.05)) },
	"a mask": func(r *bedroom) error {
		return r.update(r.shelf, surface(func(s *sdf.Surface) { s.CollideBitmask = 0 }))
	},
	"a surface speed": func(r *bedroom) error {
		return r.update(r.shelf, func(b *physics.Body) { b.Shapes[0].SurfaceVelocity = v(0, 0.1, 0) })
	},
	"a smaller shape": func(r *bedroom) error {
		return r.update(r.shelf, func(b *physics.Body) { b.Shapes[0].Geometry.Size.Z = 0.1 })
	},
	"a kinematic made dynamic": func(r *bedroom) error {
		return r.update(r.cart, func(b *physics.Body) { b.Motion = physics.Dynamic })
	},
}

func TestEveryCauseWakes(t *testing.T) {
	for name, cause := range wakeCauses {
		t.Run(name, func(t *testing.T) {
			asleep, restless := newBedroom(t, sleepy), newBedroom(t, awake)
			if !asleep.isAsleep() {
				t.Fatal("the scene did not fall asleep")
			}
			before := map[id]vec3{}
			for _, b := range asleep.bodies[2:] {
				before[b.ID] = asleep.position(b)
			}
			for _, r := range []*bedroom{asleep, restless} {
				r.must(cause(r))
				r.run(1)
			}
			moved := 0.0
			for i, b := range asleep.bodies {
				asleep.nearVec("position", asleep.position(b), restless.position(restless.bodies[i]), 1e-5)
				if from, known := before[b.ID]; known && b.Motion == physics.Dynamic {
					moved = max(moved, asleep.position(b).Sub(from).Length())
				}
			}
			if moved < 5e-4 {
				t.Errorf("nothing moved by more than %g m, so the cause tests nothing", moved)
			}
		})
	}
}

func TestTouchWakesAWholeIslandInTheSameStep(t *testing.T) {
	w := onGround(t, sleepy)
	top := w.addTower(0, 0, 5)
	w.addTower(3, 0, 2)
	w.run(1)
	w.add(cube(0.2), 10, at(0, 0, w.position(top).Z+0.2))
	w.run(step)
	w.near("bodies awake", float64(len(w.last.Bodies)), 6, 0)
	w.near("force on the ground", w.contactForce(w.bodies[0]).Z, -17*gravity, 0.5)
}

func TestSleepingBodyIsReportedAtRestAndKeepsItsContacts(t *testing.T) {
	w := onGround(t, sleepy)
	b := w.add(cube(0.2), 2, at(0, 0, 0.11))
	var last physics.BodyState
	w.watch(1, func() {
		if !w.isAsleep() {
			last = w.last.Bodies[0]
		}
	})
	if !w.isAsleep() || last != w.state(b) || last.Velocity != (spatial.Twist{}) {
		t.Errorf("asleep: %v; last reported as %v, and now %v", w.isAsleep(), last, w.state(b))
	}
	w.nearVec("contact force", w.contactForce(b), v(0, 0, 2*gravity), 1e-6)
}

func TestEditsThatChangeNothingDoNotWake(t *testing.T) {
	r := newBedroom(t, sleepy)
	r.must(r.SetGravity(v(1, 0, -gravity)))
	r.must(r.ApplyWrench(r.upper.ID, spatial.Wrench{}))
	r.must(r.SetVelocity(r.upper.ID, spatial.Twist{}))
	r.must(r.CommandJoint(r.slide.ID, 0, physics.Velocity, 0))
	r.must(r.UpdateBody(*r.shelf))
	r.must(r.UpdateBody(*r.hook))
	r.must(r.UpdateJoint(r.slide.ID, r.slide.Axes))
	r.run(step)
	if !r.isAsleep() {
		t.Errorf("%d bodies woke", len(r.last.Bodies))
	}
}

func TestSlowMotionIsNotFrozen(t *testing.T) {
	t.Run("drift", func(t *testing.T) {
		w := inSpace(t, sleepy)
		b := w.add(cube(0.2), 1, at(0, 0, 0), moving(v(1e-5, 0, 0), vec3{}))
		w.run(10)
		w.near("distance", w.position(b).X, 1e-4, 1e-12)
	})
	t.Run("toppling", func(t *testing.T) {
		w := inAir(t, sleepy)
		hinge := w.join(sdf.Revolute, nil, w.add(sphere(0.1), 1, at(1e-12, 0, 1)), vec3{}, alongY, limited(-1, 1))
		w.run(12)
		w.near("angle", w.angle(hinge), 1, 1e-6)
	})
	t.Run("creeping robot", func(t *testing.T) {
		w := onGround(t, sleepy)
		r := w.addRover(0, 0, sphere(wheelRadius))
		w.steer(r, 1e-4, 1e-4)
		w.run(5)
		w.near("distance", w.position(r.base).X+0.1, 5e-5, 1e-7)
	})
	t.Run("told not to sleep", func(t *testing.T) {
		w := onGround(t, sleepy)
		w.add(cube(0.2), 1, at(0, 0, 0.1), func(b *physics.Body) { b.NoSleep = true })
		w.add(cube(0.2), 1, at(0, 0, 0.3))
		w.run(2)
		w.near("bodies awake", float64(len(w.last.Bodies)), 2, 0)
	})
}

func TestSoftPileFallsAsleep(t *testing.T) {
	w := onGround(t, sleepy)
	w.addWall(0, 0, 3, 3, 3)
	w.run(2)
	if !w.isAsleep() {
		t.Errorf("%d bodies are awake", len(w.last.Bodies))
	}
}

func TestShapesThatWereApartStillMeet(t *testing.T) {
	for name, approach := range map[string]func(w *world, ground, bar *physics.Body){
		"by turning": func(w *world, _, bar *physics.Body) {
			w.must(w.SetVelocity(bar.ID, spatial.Twist{Angular: v(0, 0.1, 0)}))
		},
		"as a plane tilts": func(w *world, ground, _ *physics.Body) {
			w.must(w.Move([]id{ground.ID}, turned(at(0, 0, 0), 0, -0.0209/6, 0)))
		},
	} {
		w := inSpace(t, awake)
		ground, bar := w.add(plane(), 0, at(0, 0, 0)), w.add(box(2, 0.1, 0.1), 1, at(5, 0, 0.07))
		w.run(0.01)
		approach(w, ground, bar)
		touched := false
		w.watch(0.21, func() { touched = touched || len(w.Contacts(bar.Shapes[0].ID, nil)) > 0 })
		if !touched {
			t.Errorf("%s, they never touch", name)
		}
	}
}
