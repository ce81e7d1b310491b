package rigid_test

import (
	"encoding/binary"
	"hash/fnv"
	"math"
	"slices"
	"time"

	"github.com/pergola-sim/pergola/server/physics"
	"github.com/pergola-sim/pergola/server/physics/rigid"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/spatial"
)

const (
	step    = 0.001
	gravity = 9.8
	degree  = math.Pi / 180
)

type (
	vec3 = spatial.Vec3
	id   = physics.ID
)

var (
	v      = spatial.V
	at     = spatial.At
	alongX = v(1, 0, 0)
	alongY = v(0, 1, 0)
	alongZ = v(0, 0, 1)
	awake  = physics.Options{NoSleep: true, Workers: 1}
	sleepy = physics.Options{Workers: 1}
)

// tester is what testing.T, testing.B and rapid.T have in common.
type tester interface {
	Helper()
	Cleanup(func())
	Errorf(format string, args ...any)
	Fatalf(format string, args ...any)
}

// world is an engine that fails the test on any refusal or divergence.
type world struct {
	physics.Engine
	t      tester
	lastID id
	// bodies and joints hold the descriptions, in the order in which they were added.
	bodies []*physics.Body
	joints []*physics.Joint
	// control, if set, is called before each step.
	control func()
	last    *physics.Result
}

// inSpace returns a world with no gravity and no ground.
func inSpace(t tester, options physics.Options) *world {
	t.Helper()
	engine, err := rigid.New(options)
	w := &world{Engine: engine, t: t}
	w.must(err)
	t.Cleanup(engine.Close)
	return w
}

// inAir returns a world with gravity and no ground.
func inAir(t tester, options physics.Options) *world {
	w := inSpace(t, options)
	w.must(w.SetGravity(v(0, 0, -gravity)))
	return w
}

// onGround returns a world whose first body is the plane z = 0.
func onGround(t tester, options physics.Options) *world {
	w := inAir(t, options)
	w.add(plane(), 0, spatial.Identity())
	return w
}

// onSlope is like onGround, with gravity tilted towards a level direction.
func onSlope(t tester, angle float64, downhill vec3) *world {
	w := onGround(t, awake)
	sin, cos := spatial.Sincos(angle)
	w.must(w.SetGravity(downhill.Scale(gravity * sin).Add(v(0, 0, -gravity*cos))))
	return w
}

func (w *world) must(err error) {
	w.t.Helper()
	if err != nil {
		w.t.Fatalf("refused: %v", err)
	}
}

func (w *world) newID() id {
	w.lastID++
	return w.lastID
}

// add adds a uniform solid, which is static if it has no mass.
func (w *world) add(g sdf.Geometry, mass float64, pose spatial.Pose, edits ...func(*physics.Body)) *physics.Body {
	w.t.Helper()
	b := w.describe(g, mass, pose)
	for _, edit := range edits {
		edit(b)
	}
	w.must(w.AddBody(*b))
	w.bodies = append(w.bodies, b)
	return b
}

func (w *world) describe(g sdf.Geometry, mass float64, pose spatial.Pose) *physics.Body {
	b := &physics.Body{
		ID: w.newID(), Pose: pose,
		Inertial: sdf.Inertial{Mass: mass, Pose: spatial.Identity(), Inertia: spatial.Diagonal(gyration(g).Scale(mass))},
		Shapes:   []physics.Shape{{ID: w.newID(), Pose: spatial.Identity(), Geometry: g, Surface: sdf.DefaultSurface()}},
	}
	if mass == 0 {
		b.Motion = physics.Static
	}
	return b
}

func (w *world) remove(b *physics.Body) {
	w.RemoveBody(b.ID)
	w.bodies = slices.DeleteFunc(w.bodies, func(other *physics.Body) bool { return other == b })
}

// join adds a joint at a point of the world, with its frame in the world's axes. A nil parent is the world.
func (w *world) join(kind sdf.JointType, parent, child *physics.Body, point, axis vec3, edits ...func(*physics.Joint)) *physics.Joint {
	w.t.Helper()
	j := &physics.Joint{
		ID: w.newID(), Type: kind, Child: child.ID,
		Pose: w.state(child).Pose.Inverse().Mul(at(point.X, point.Y, point.Z)),
		Axes: [2]sdf.Axis{sdf.FreeAxis(axis), sdf.FreeAxis(v(axis.Z, axis.X, axis.Y))},
	}
	if parent != nil {
		j.Parent = parent.ID
	}
	for _, edit := range edits {
		edit(j)
	}
	w.must(w.AddJoint(*j))
	w.joints = append(w.joints, j)
	return j
}

func (w *world) run(seconds float64) { w.watch(seconds, func() {}) }

// watch steps, and calls look after each step.
func (w *world) watch(seconds float64, look func()) {
	w.t.Helper()
	for i := range int(math.Round(seconds / step)) {
		if w.control != nil {
			w.control()
		}
		if w.last = w.Step(step); len(w.last.Diverged) > 0 {
			w.t.Fatalf("bodies %v diverged after %v", w.last.Diverged, time.Duration(i)*time.Millisecond)
		}
		look()
	}
}

// drive adds a joint command to those that are given before each step.
func (w *world) drive(j *physics.Joint, command physics.Command, value float64) {
	others := w.control
	w.control = func() {
		if others != nil {
			others()
		}
		if err := w.CommandJoint(j.ID, 0, command, value); err != nil {
			w.must(err)
		}
	}
}

func (w *world) state(b *physics.Body) physics.BodyState {
	s, found := w.BodyState(b.ID)
	if !found {
		w.t.Fatalf("body %d is gone", b.ID)
	}
	return s
}

func (w *world) position(b *physics.Body) vec3 { return w.state(b).Pose.Position }

func (w *world) velocity(b *physics.Body) vec3 { return w.state(b).Velocity.Linear }

func (w *world) spin(b *physics.Body) vec3 { return w.state(b).Velocity.Angular }

func (w *world) joint(j *physics.Joint) physics.JointState {
	s, found := w.JointState(j.ID)
	if !found {
		w.t.Fatalf("joint %d is gone", j.ID)
	}
	return s
}

func (w *world) angle(j *physics.Joint) float64 { return w.joint(j).Position[0] }

func (w *world) rate(j *physics.Joint) float64 { return w.joint(j).Velocity[0] }

func (w *world) isAsleep() bool { return len(w.last.Bodies) == 0 }

// contactForce returns the sum of the forces on a body's first shape.
func (w *world) contactForce(b *physics.Body) (sum vec3) {
	for _, c := range w.Contacts(b.Shapes[0].ID, nil) {
		sum = sum.Add(c.Force)
	}
	return sum
}

// totals are those of all dynamic bodies. The angular momentum is about their centre of mass.
type totals struct {
	kinetic, potential float64
	linear, angular    vec3
}

func (t totals) energy() float64 { return t.kinetic + t.potential }

func (w *world) totals() (sum totals) {
	var mass float64
	var moment vec3
	for _, b := range w.bodies {
		if b.Motion != physics.Dynamic {
			continue
		}
		s, m := w.state(b), b.Inertial.Mass
		centre := s.Pose.Mul(b.Inertial.Pose)
		velocity := s.Velocity.Linear.Add(s.Velocity.Angular.Cross(centre.Position.Sub(s.Pose.Position)))
		own := b.Inertial.Inertia.Rotated(centre.Rotation).Apply(s.Velocity.Angular)
		sum.kinetic += (m*velocity.Dot(velocity) + own.Dot(s.Velocity.Angular)) / 2
		sum.potential += m * gravity * centre.Position.Z
		sum.linear = sum.linear.AddScaled(velocity, m)
		sum.angular = sum.angular.Add(own).AddScaled(centre.Position.Cross(velocity), m)
		mass, moment = mass+m, moment.AddScaled(centre.Position, m)
	}
	sum.angular = sum.angular.Sub(moment.Scale(1 / mass).Cross(sum.linear))
	return sum
}

// hash digests every bit of the states of some bodies.
func (w *world) hash(bodies []*physics.Body) uint64 {
	digest := fnv.New64a()
	for _, b := range bodies {
		w.must(binary.Write(digest, binary.LittleEndian, w.state(b)))
	}
	return digest.Sum64()
}

func (w *world) near(what string, got, want, tolerance float64) {
	w.t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		w.t.Errorf("%s is %.9g, want %.9g within %g", what, got, want, tolerance)
	}
}

func (w *world) nearVec(what string, got, want vec3, tolerance float64) {
	w.t.Helper()
	if !(got.Sub(want).Length() <= tolerance) {
		w.t.Errorf("%s is %.9g, want %.9g within %g", what, got, want, tolerance)
	}
}
