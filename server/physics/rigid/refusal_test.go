package rigid_test

import (
	"math"
	"strings"
	"testing"

	"github.com/pergola-sim/pergola/server/physics"
	"github.com/pergola-sim/pergola/server/physics/rigid"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/spatial"
)

var nan = math.NaN()

func (w *world) refuses(err error, words string) {
	w.t.Helper()
	if err == nil || !strings.Contains(err.Error(), words) {
		w.t.Errorf("got the error %v, want one that says %q", err, words)
	}
}

// staysAsItWas checks that a world that refused things runs as one that was never asked.
func (r *bedroom) staysAsItWas(t *testing.T) {
	twin := newBedroom(t, awake)
	r.run(0.01)
	twin.run(0.01)
	if r.hash(r.bodies) != twin.hash(twin.bodies) || len(r.last.Bodies) != len(twin.last.Bodies) {
		t.Error("a refusal changed the world")
	}
}

func TestBadBodiesAreRefused(t *testing.T) {
	r := newBedroom(t, awake)
	inertia := func(x, y, z float64) func(*physics.Body) {
		return func(b *physics.Body) { b.Inertial.Inertia = spatial.Diagonal(v(x, y, z)) }
	}
	for _, c := range []struct {
		words string
		edit  func(*physics.Body)
	}{
		{"mass is -1", func(b *physics.Body) { b.Inertial.Mass = -1 }},
		{"mass is NaN", func(b *physics.Body) { b.Inertial.Mass = nan }},
		{"impossible", inertia(1, 1, 3)},
		{"impossible", inertia(1, 1, -0.001)},
		{"not a number", inertia(1, nan, 1)},
		{"motion", func(b *physics.Body) { b.Motion = 7 }},
		{"is taken", func(b *physics.Body) { b.Shapes[0].ID = r.shelf.Shapes[0].ID }},
		{"is taken", func(b *physics.Body) { b.Shapes = append(b.Shapes, b.Shapes[0]) }},
		{"shape 1 of 1", func(b *physics.Body) { b.Shapes[0].Geometry = sphere(-1) }},
		{"pose", func(b *physics.Body) { b.Shapes[0].Pose.Rotation.W = nan }},
		{"negative", mu(-1)},
		{"restitution", bouncy(nan)},
		{"surface velocity", func(b *physics.Body) { b.Shapes[0].SurfaceVelocity.X = math.Inf(1) }},
	} {
		b := r.describe(cube(1), 1, at(0, 0, 9))
		c.edit(b)
		r.refuses(r.AddBody(*b), c.words)
		b.ID = r.upper.ID
		r.refuses(r.UpdateBody(*b), c.words)
	}
	r.refuses(r.AddBody(*r.upper), "is taken")
	r.refuses(r.AddBody(*r.describe(cube(1), 1, at(nan, 0, 0))), "pose")
	r.refuses(r.UpdateBody(*r.describe(cube(1), 1, at(0, 0, 0))), "no body")
	r.staysAsItWas(t)
}

func TestBadJointsAreRefused(t *testing.T) {
	r := newBedroom(t, awake)
	for _, c := range []struct {
		words string
		edit  func(*physics.Joint)
	}{
		{"is taken", func(j *physics.Joint) { j.ID = r.weld.ID }},
		{"no body 999", func(j *physics.Joint) { j.Parent = 999 }},
		{"no body 999", func(j *physics.Joint) { j.Type, j.GearboxReference = sdf.Gearbox, 999 }},
		{"child", func(j *physics.Joint) { j.Child = physics.World }},
		{"different", func(j *physics.Joint) { j.Parent = j.Child }},
		{`"hinge"`, func(j *physics.Joint) { j.Type = "hinge" }},
		{"position", func(j *physics.Joint) { j.Position[0] = nan }},
		{"pitch", func(j *physics.Joint) { j.ThreadPitch = nan }},
		{"axis 1 has no direction", axis(func(a *sdf.Axis) { a.Direction = vec3{} })},
		{"limits of 1 and 0", limited(1, 0)},
		{"effort limit of -1", effort(-1)},
		{"damping", damped(math.Inf(1))},
		{"itself", func(j *physics.Joint) { j.Leaders[0] = j.ID }},
		{"must mimic", mimics(r.slide.ID, sdf.Mimic{Axis: 2})},
	} {
		j := *r.slide
		j.ID, j.Child = r.newID(), r.upper.ID
		c.edit(&j)
		r.refuses(r.AddJoint(j), c.words)
	}
	r.refuses(r.UpdateJoint(r.slide.ID, [2]sdf.Axis{{Lower: nan}}), "limits")
	r.refuses(r.UpdateJoint(999, r.slide.Axes), "no joint")
	r.staysAsItWas(t)
}

func TestBadCommandsAreRefused(t *testing.T) {
	r := newBedroom(t, awake)
	r.refuses(r.CommandJoint(999, 0, physics.Force, 1), "no joint")
	r.refuses(r.CommandJoint(r.weld.ID, 0, physics.Force, 1), "a fixed joint has no axis 1")
	r.refuses(r.CommandJoint(r.slide.ID, 0, 9, 1), "no command")
	r.refuses(r.CommandJoint(r.slide.ID, 0, physics.Velocity, nan), "not a number")
	r.refuses(r.CommandJoint(r.join(sdf.Revolute, nil, r.shelf, vec3{}, alongZ).ID, 0, physics.Force, 1), "cannot move")
	r.refuses(r.SetVelocity(r.hook.ID, spatial.Twist{Linear: alongX}), "jointed to the world")
	r.refuses(r.SetVelocity(r.shelf.ID, spatial.Twist{Linear: alongX}), "static")
	r.refuses(r.SetVelocity(r.upper.ID, spatial.Twist{Linear: v(nan, 0, 0)}), "not a number")
	r.refuses(r.ApplyWrench(r.upper.ID, spatial.Wrench{Force: v(nan, 0, 0)}), "not finite")
	r.refuses(r.Move([]id{r.upper.ID, 999}, at(1, 0, 0)), "no body 999")
	r.refuses(r.Move([]id{r.upper.ID}, at(1e9, 0, 0)), "too far")
	r.refuses(r.SetGravity(v(nan, 0, 0)), "gravity")
	for _, h := range []float64{0, -1, nan, math.Inf(1)} {
		r.near("bodies moved by a bad step", float64(len(r.Step(h).Bodies)), 0, 0)
	}
	r.staysAsItWas(t)

	_, err := rigid.New(physics.Options{Workers: -1})
	r.refuses(err, "workers")
}
