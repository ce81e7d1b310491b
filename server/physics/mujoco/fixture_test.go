package mujoco_test

import (
	"math"
	"os"
	"testing"

	"github.com/pergola-sim/pergola/server/physics"
	"github.com/pergola-sim/pergola/server/physics/mujoco"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/spatial"
)

const (
	h       = 0.001
	gravity = 9.8
	ground  = physics.ID(900)
)

var v = spatial.V

// needLibrary skips a test that cannot run, unless the library was named and so is expected.
func needLibrary(t testing.TB) {
	t.Helper()
	engine, err := mujoco.New(physics.Options{})
	switch {
	case err == nil:
		engine.Close()
	case os.Getenv("PERGOLA_MUJOCO") != "":
		t.Fatal(err)
	default:
		t.Skip(err)
	}
}

// world is an engine with gravity. Its test fails if it ends with problems that it has not taken.
type world struct {
	physics.Engine
	t        *testing.T
	problems problem.List
}

func newWorld(t *testing.T, factory physics.Factory) *world {
	t.Helper()
	needLibrary(t)
	w := &world{t: t}
	var err error
	w.Engine, err = factory(physics.Options{NoSleep: true, Workers: 1, Report: func(_ physics.ID, p problem.Problem) { w.problems.Add(p) }})
	w.must(err)
	w.must(w.SetGravity(v(0, 0, -gravity)))
	t.Cleanup(func() {
		if w.Close(); len(w.problems) > 0 {
			t.Errorf("unexpected problems:\n%v", w.problems)
		}
	})
	return w
}

func onGround(t *testing.T) *world {
	t.Helper()
	w := newWorld(t, mujoco.New)
	w.add(fixed(ground, sdf.Geometry{Shape: sdf.Plane, Normal: v(0, 0, 1)}))
	return w
}

func (w *world) must(err error) {
	w.t.Helper()
	if err != nil {
		w.t.Fatal(err)
	}
}

func (w *world) add(bodies ...physics.Body) {
	w.t.Helper()
	for _, b := range bodies {
		w.must(w.AddBody(b))
	}
}

func (w *world) run(steps int, each ...func()) {
	for range steps {
		for _, f := range each {
			f()
		}
		w.Step(h)
	}
}

func (w *world) body(id physics.ID) physics.BodyState {
	state, _ := w.BodyState(id)
	return state
}

func (w *world) joint(id physics.ID) physics.JointState {
	state, _ := w.JointState(id)
	return state
}

func (w *world) near(what string, got, want, tolerance float64) {
	w.t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		w.t.Errorf("%s is %g, want %g within %g", what, got, want, tolerance)
	}
}

func (w *world) nearVector(what string, got, want spatial.Vec3, tolerance float64) {
	w.t.Helper()
	if !(got.Sub(want).Length() <= tolerance) {
		w.t.Errorf("%s is %v, want %v within %g", what, got, want, tolerance)
	}
}

// cube weighs 2 kg and is 20 cm wide. Its shape has the body's id.
func cube(id physics.ID, x, y, z float64) physics.Body {
	return physics.Body{
		ID: id, Pose: spatial.At(x, y, z),
		Inertial: sdf.Inertial{Mass: 2, Pose: spatial.Identity(), Inertia: spatial.Diagonal(v(1, 1, 1).Scale(2 * 0.04 / 6))},
		Shapes: []physics.Shape{{
			ID: id, Pose: spatial.Identity(), Surface: sdf.DefaultSurface(), Geometry: sdf.Geometry{Shape: sdf.Box, Size: v(0.2, 0.2, 0.2)},
		}},
	}
}

func fixed(id physics.ID, geometry sdf.Geometry) physics.Body {
	b := cube(id, 0, 0, 0)
	b.Motion, b.Shapes[0].Geometry = physics.Static, geometry
	return b
}

func hinge(id, parent, child physics.ID, axis spatial.Vec3) physics.Joint {
	return physics.Joint{
		ID: id, Type: sdf.Revolute, Parent: parent, Child: child, Pose: spatial.Identity(),
		Axes: [2]sdf.Axis{sdf.FreeAxis(axis), sdf.FreeAxis(v(1, 0, 0))},
	}
}
