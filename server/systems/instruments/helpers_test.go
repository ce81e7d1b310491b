package instruments_test

import (
	"fmt"
	"math"
	"testing"

	"google.golang.org/protobuf/proto"

	"github.com/pergola-sim/pergola/server"
	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/internal/servertest"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/server/system"
	"github.com/pergola-sim/pergola/server/systems/internal/sensortest"
)

const gravity = 9.8

// plugin returns the <plugin> of a system, given as in "air-speed".
func plugin(library, params string) string {
	return fmt.Sprintf(`<plugin filename="gz-sim-%s-system">%s</plugin>`, library, params)
}

// sensor returns a sensor that publishes on /NAME at every step.
func sensor(name, kind, pose, settings string) string {
	return fmt.Sprintf(`<sensor name=%q type=%q><topic>%[1]s</topic><pose>%[3]s</pose><%[2]s>%[4]s</%[2]s></sensor>`, name, kind, pose, settings)
}

// body returns the model "m", whose link "l" weighs 2 kg.
func body(pose, inLink, inModel string) string {
	return `<model name="m"><pose>` + pose + `</pose><link name="l"><inertial><mass>2</mass></inertial>` + inLink + `</link>` + inModel + `</model>`
}

const (
	origin = "0 0 0 0 0 0"
	static = "<static>true</static>"
	cube   = `<collision name="c"><geometry><box><size>1 1 1</size></box></geometry></collision>`
	ground = `<model name="ground">` + static + `<link name="l"><collision name="c"><geometry><plane/></geometry></collision></link></model>`
)

func start(t *testing.T, world string) *servertest.Fixture {
	t.Helper()
	return servertest.Start(t, server.Config{SDF: servertest.World(world)})
}

// throw starts a world in which "m" has a velocity.
func throw(t *testing.T, world string, velocity spatial.Twist) *servertest.Fixture {
	t.Helper()
	return servertest.Start(t, server.Config{SDF: servertest.World(world + plugin("throw", "")), Register: func(r *system.Registry) {
		r.AddSystem(system.Definition{Filename: "gz-sim-throw-system", Name: "Throw", New: func() system.System { return thrower(velocity) }})
	}})
}

type thrower spatial.Twist

func (v thrower) Configure(setup *system.Setup) error {
	system.Link{Entity: component.FindAnywhere(setup.Entities, component.Link, "m::l")}.SetVelocity(setup.Entities, spatial.Twist(v))
	return nil
}

func near(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s is %.12g, want %.12g within %g", what, got, want, tolerance)
	}
}

func nearVector(t *testing.T, what string, got *msgs.Vector3D, want spatial.Vec3, tolerance float64) {
	t.Helper()
	if got == nil || !(got.Vec3().Sub(want).Length() <= tolerance) {
		t.Errorf("%s is %v, want %v within %g", what, got, want, tolerance)
	}
}

// after takes some steps, and returns the last message on a topic.
func after[M proto.Message](t *testing.T, f *servertest.Fixture, steps uint64, topic string) M {
	t.Helper()
	f.Step(steps - 1)
	messages := servertest.Listen[M](t, f, topic)
	f.Step(1)
	return sensortest.Last(t, messages())
}
