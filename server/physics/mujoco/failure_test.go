package mujoco

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/pergola-sim/pergola/server/physics"
	"github.com/pergola-sim/pergola/server/physics/mujoco/internal/native"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/spatial"
)

func libraryOrSkip(t *testing.T) *native.Library {
	t.Helper()
	library, err := findLibrary(os.Getenv)
	if err != nil {
		t.Skip(err)
	}
	return library
}

// Left to itself, MuJoCo would write MUJOCO_LOG.TXT for the warning, and end the process for the error.
func TestErrorsAndWarningsComeBackAsValues(t *testing.T) {
	library := libraryOrSkip(t)
	t.Chdir(t.TempDir())
	var failures, warnings int
	for memory := 40; memory < 400; memory += 20 {
		s, err := library.Compile(fmt.Appendf(nil, `<mujoco><size memory="%dK"/><worldbody>%s</worldbody></mujoco>`,
			memory, strings.Repeat(`<body><freejoint/><geom size="1"/></body>`, 12)))
		if err != nil {
			t.Fatal(err)
		}
		for i := range s.Filters {
			s.Filters[i].Mask = 1
		}
		for _, stage := range []native.Stage{native.Kinematics, native.Collide, native.Constrain, native.Solve} {
			if err == nil {
				err = s.Run(stage)
			}
		}
		if err != nil && isAboutMemory(err.Error()) {
			failures++
		}
		if isAboutMemory(s.Warning) {
			warnings++
		}
		s.Close()
	}
	if failures == 0 || warnings == 0 {
		t.Errorf("a lack of memory gave %d errors and %d warnings, want some of each", failures, warnings)
	}
	if files, _ := os.ReadDir("."); len(files) > 0 {
		t.Errorf("MuJoCo wrote %v", files)
	}
}

func TestAFailureIsTriedAgainAndThenReported(t *testing.T) {
	var problems problem.List
	e := newEngine(libraryOrSkip(t), func(_ physics.ID, p problem.Problem) { problems.Add(p) })
	defer e.Close()
	ball := physics.Body{
		ID: 1, Pose: spatial.Identity(), Velocity: spatial.Twist{Linear: vec3{X: 1}},
		Inertial: sdf.Inertial{Mass: 1, Pose: spatial.Identity(), Inertia: spatial.Diagonal(spatial.V(1, 1, 1))},
	}
	if err := e.AddBody(ball); err != nil {
		t.Fatal(err)
	}
	e.built()
	for i, c := range []struct {
		failure         string
		moved, problems int
	}{{"out of memory", 1, 0}, {"bad matrix", 1, 1}, {"bad matrix", 0, 2}} {
		e.fail(errors.New(c.failure))
		if moved := len(e.Step(1).Bodies); moved != c.moved || len(problems) != c.problems {
			t.Errorf("after failure %d, %d bodies move, with the problems:\n%v", i+1, moved, problems)
		}
	}
	if state, _ := e.BodyState(1); state.Pose.Position.X != 2 {
		t.Errorf("the ball is at %v after two steps", state.Pose.Position)
	}
}

func TestACrowdGetsMoreMemory(t *testing.T) {
	const crowd, scarce = 12, 0.003
	e := newEngine(libraryOrSkip(t), func(_ physics.ID, p problem.Problem) { t.Error(p) })
	defer e.Close()
	e.spare = scarce
	for id := physics.ID(1); id <= crowd; id++ {
		err := e.AddBody(physics.Body{
			ID: id, Pose: spatial.At(float64(id)/100, 0, 0), Inertial: sdf.Inertial{Mass: 1},
			Shapes: []physics.Shape{{ID: id, Surface: sdf.DefaultSurface(), Geometry: sdf.Geometry{Shape: sdf.Sphere, Radius: 1}}},
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	if moved, contacts := len(e.Step(usualStep).Bodies), len(e.model.Contacts()); moved != crowd || contacts != crowd*(crowd-1)/2 || e.spare == scarce {
		t.Errorf("%d bodies move, with %d contacts and %v times the usual memory", moved, contacts, e.spare)
	}
}
