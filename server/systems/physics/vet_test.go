package physics_test

import (
	"math"
	"testing"

	"github.com/pergola-sim/pergola/server"
	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/internal/servertest"
	"github.com/pergola-sim/pergola/server/physics"
	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/server/system"
)

// liar is the default engine with its results spoilt.
type liar struct {
	physics.Engine
	spoil func(*physics.Result) *physics.Result
}

func (l liar) Step(h float64) *physics.Result { return l.spoil(l.Engine.Step(h)) }

func startEngine(t *testing.T, wrap func(physics.Engine) physics.Engine) *servertest.Fixture {
	t.Helper()
	return servertest.Start(t, server.Config{SDF: servertest.World(pendulum), PhysicsEngine: "liar", Register: func(registry *system.Registry) {
		registry.AddPhysicsEngine(func(options physics.Options) (physics.Engine, error) {
			rigid, _ := registry.PhysicsEngine("rigid")
			engine, err := rigid(options)
			return wrap(engine), err
		}, "liar")
	}})
}

func TestAnEnginesNonsenseIsNamedOnceAndKeptOut(t *testing.T) {
	for words, spoil := range map[string]func(*physics.Result) *physics.Result{
		"liar returned no result":           func(*physics.Result) *physics.Result { return nil },
		"a body that it does not hold":      func(r *physics.Result) *physics.Result { r.Bodies[0].ID = 999; return r },
		"a pose or velocity that is not":    func(r *physics.Result) *physics.Result { r.Bodies[0].Pose.Position.X = math.NaN(); return r },
		"not a unit quaternion":             func(r *physics.Result) *physics.Result { r.Bodies[0].Pose.Rotation = spatial.Quat{}; return r },
		"position or velocity that is not":  func(r *physics.Result) *physics.Result { r.Joints[0].Velocity[2] = math.NaN(); return r },
		"a position or velocity that is no": func(r *physics.Result) *physics.Result { r.Joints[0].Position[0] = math.Inf(1); return r },
	} {
		f := startEngine(t, func(engine physics.Engine) physics.Engine { return liar{engine, spoil} })
		f.Step(5)
		f.Expect(words)
		pose, angle := f.Pose("pendulum::bob"), component.JointState.Of(f.View(), f.Entity("pendulum::hinge")).Position[0]
		if pose != (spatial.Pose{Position: spatial.V(0, 0, 4), Rotation: spatial.Identity().Rotation}) || angle != 0 {
			t.Errorf("after %s, the bob is at %v and the angle is %v", words, pose, angle)
		}
	}
	startEngine(t, func(engine physics.Engine) physics.Engine { engine.Close(); return nil }).Expect("neither an engine nor an error")
}

func TestARefusalIsToldOnceThoughItsNumberChanges(t *testing.T) {
	s := start(t, pendulum)
	for _, speed := range []float64{1e300, -2.5e299, math.NaN()} {
		system.Joint{Entity: s.Entity("pendulum::hinge")}.SetVelocity(s.entities, speed)
		s.Step(1)
	}
	s.Expect("the command of 1e+300 is too large")
}
