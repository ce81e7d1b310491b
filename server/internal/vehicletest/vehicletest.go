// Package vehicletest is a proving ground for the systems that drive vehicles and report their motion.
package vehicletest

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"google.golang.org/protobuf/proto"

	"github.com/pergola-sim/pergola/server"
	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/internal/servertest"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/server/system"
)

// Ground is a world with a level floor.
type Ground struct {
	*servertest.Fixture
	t testing.TB
}

// Start puts a model called "car" on the ground. Its children start on line 1, and may name systems of the test's own.
func Start(t testing.TB, children string, own ...system.Definition) *Ground {
	t.Helper()
	return StartWorld(t, `<model name="car">`+children+"</model>", own...)
}

// StartWorld adds children to the world.
func StartWorld(t testing.TB, children string, own ...system.Definition) *Ground {
	t.Helper()
	const floor = `<model name="floor"><static>true</static><link name="link"><collision name="collision">` +
		"<geometry><plane><normal>0 0 1</normal></plane></geometry></collision></link></model>"
	register := func(registry *system.Registry) {
		for _, definition := range own {
			registry.AddSystem(definition)
		}
	}
	return &Ground{servertest.Start(t, server.Config{SDF: servertest.World(floor + children), Register: register}), t}
}

// Last returns the newest of the messages, which must be as many as a count.
func Last[M proto.Message](g *Ground, messages []M, count int) M {
	g.t.Helper()
	if len(messages) != count {
		g.t.Fatalf("at %v there are %d messages, want %d", g.SimTime(), len(messages), count)
	}
	return messages[count-1]
}

// Joint returns the position and speed of one of the car's joints.
func (g *Ground) Joint(name string) (position, speed float64) {
	g.t.Helper()
	state := component.JointState.Of(g.View(), g.Entity("car::"+name))
	return state.Position[0], state.Velocity[0]
}

// Velocity returns that of a link with a scoped name, in its own axes.
func (g *Ground) Velocity(link string) spatial.Twist {
	g.t.Helper()
	velocity, back := component.Velocity.Of(g.View(), g.Entity(link)), g.Pose(link).Rotation.Inverse()
	return spatial.Twist{Linear: back.Rotate(velocity.Linear), Angular: back.Rotate(velocity.Angular)}
}

// Near fails unless a number is within a tolerance of another.
func (g *Ground) Near(what string, got, want, tolerance float64) {
	g.t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		g.t.Errorf("at %v %s is %.9g, want %.9g", g.SimTime(), what, got, want)
	}
}

// NearVector is [Ground.Near] for a vector.
func (g *Ground) NearVector(what string, got, want spatial.Vec3, tolerance float64) {
	g.t.Helper()
	g.Near(fmt.Sprintf("%s is %.6g and not %.6g: the distance", what, got, want), got.Sub(want).Length(), 0, tolerance)
}

// NearPose is [Ground.Near] for a pose, with one tolerance for metres and radians.
func (g *Ground) NearPose(what string, got, want spatial.Pose, tolerance float64) {
	g.t.Helper()
	g.NearVector(what, got.Position, want.Position, tolerance)
	g.Near("the error in the angle of "+what, got.Rotation.Inverse().Mul(want.Rotation).Angle(), 0, tolerance)
}

// ExpectFrames fails unless a header names a parent and a child frame.
func (g *Ground) ExpectFrames(header *msgs.Header, parent, child string) {
	g.t.Helper()
	if got, _ := header.Lookup("child_frame_id"); header.FrameID() != parent || got != child {
		g.t.Errorf("the frames are %q and %q, want %q and %q", header.FrameID(), got, parent, child)
	}
}

// ExpectNoAllocation fails if warm steps allocate.
func (g *Ground) ExpectNoAllocation() {
	g.t.Helper()
	if got := testing.AllocsPerRun(3, func() { g.Step(25) }); got != 0 {
		g.t.Errorf("%g allocations in 25 warm steps", got)
	}
}

// ExpectCleanReset fails unless a run after a reset publishes on a topic just what the first
// did. Each run idles, calls drive, and goes on. In between, disturb may leave more behind.
func ExpectCleanReset[M proto.Message](g *Ground, topic string, drive, disturb func()) {
	g.t.Helper()
	take := servertest.Listen[M](g.t, g, topic)
	run := func() []M {
		g.Step(45)
		drive()
		g.Step(160)
		return take()
	}
	first := run()
	disturb()
	g.Step(7)
	g.Reset()
	take()
	if again := run(); len(first) == 0 || !slices.EqualFunc(first, again, func(a, b M) bool { return proto.Equal(a, b) }) {
		g.t.Errorf("%s gave at first\n%v\nand after a reset\n%v", topic, first, again)
	}
}

// Arc returns the pose after a time at a steady velocity in a vehicle's own axes.
func Arc(forward, left, turn, seconds float64) spatial.Pose {
	sin, cos := math.Sincos(turn * seconds)
	return spatial.Pose{
		Position: spatial.V(forward*sin-left*(1-cos), forward*(1-cos)+left*sin, 0).Scale(1 / turn),
		Rotation: spatial.RPY(0, 0, turn*seconds),
	}
}
