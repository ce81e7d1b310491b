// Package simtest runs a world in a plugin's test:
//
//	world := simtest.Load(t, "hover.sdf", Register)
//	world.Step(3000)
//	if z := world.Pose("puck").Position.Z; z < 1 {
//		t.Errorf("the puck is at %v m", z)
//	}
//
// The world has the default systems, an empty home folder and no network. Any
// warning or error fails the test, unless [World.Expect] has claimed it.
package simtest

import (
	"testing"

	"google.golang.org/protobuf/proto"

	"github.com/pergola-sim/pergola/server"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/internal/servertest"
	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/server/system"
)

// World is a server that lasts as long as its test. Step and Reset are the server's.
type World struct {
	*server.Server
	t       testing.TB
	fixture *servertest.Fixture
}

// Load opens a world's file, with the plugins that register offers.
func Load(t testing.TB, file string, register func(*system.Registry)) *World {
	t.Helper()
	return Start(t, server.Config{File: file, Register: register})
}

// Start is like [Load], for any configuration, such as one with the world's text.
func Start(t testing.TB, config server.Config) *World {
	t.Helper()
	fixture := servertest.Start(t, config)
	t.Cleanup(func() { fixture.Expect() })
	return &World{Server: fixture.Server, t: t, fixture: fixture}
}

// Entity returns the entity of a scoped name, such as "rover::base".
func (w *World) Entity(name string) ecs.Entity {
	w.t.Helper()
	return w.fixture.Entity(name)
}

// Pose returns where the entity of a scoped name is in the world.
func (w *World) Pose(name string) spatial.Pose {
	w.t.Helper()
	return w.fixture.Pose(name)
}

// Publish sends a message in protobuf text form, which arrives in the next step.
func (w *World) Publish(topic, text string) {
	w.t.Helper()
	w.fixture.Publish(topic, text)
}

// Expect fails unless the warnings and errors since its last call are as many as
// the texts, and each contains its text.
func (w *World) Expect(texts ...string) {
	w.t.Helper()
	w.fixture.Expect(texts...)
}

// Listen subscribes to a topic, and returns a function that gives the messages so far.
func Listen[M proto.Message](w *World, topic string) (received func() []M) {
	w.t.Helper()
	take := servertest.Listen[M](w.t, w, topic)
	var messages []M
	return func() []M {
		messages = append(messages, take()...)
		return messages
	}
}
