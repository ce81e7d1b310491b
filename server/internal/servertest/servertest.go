// Package servertest runs a server for a test, in a home folder of its own.
package servertest

import (
	"slices"
	"strings"
	"sync"
	"testing"

	"google.golang.org/protobuf/proto"

	"github.com/pergola-sim/pergola/server"
	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/server/transport"
)

// Fixture is a server, and the problems that it has reported.
type Fixture struct {
	*server.Server
	t        testing.TB
	mutex    sync.Mutex
	problems problem.List
}

// World wraps the children of a <world> in an SDF document. The world is called "w",
// and the first child is on line 1.
func World(children string) string {
	return `<sdf version="1.11"><world name="w">` + children + `</world></sdf>`
}

// Env returns a Getenv that knows only the given variables.
func Env(variables map[string]string) func(string) string {
	return func(name string) string { return variables[name] }
}

// Start makes a server that is closed when the test ends. Unless the config has
// a Getenv, the server sees only an empty home folder.
func Start(t testing.TB, config server.Config) *Fixture {
	t.Helper()
	f := &Fixture{t: t}
	if config.Getenv == nil {
		home := t.TempDir()
		config.Getenv = Env(map[string]string{"HOME": home, "USERPROFILE": home})
	}
	config.Report = func(p problem.Problem) {
		f.mutex.Lock()
		defer f.mutex.Unlock()
		f.problems.Add(p)
	}
	var err error
	if f.Server, err = server.New(config); err != nil {
		t.Fatalf("the world is refused:\n%v", err)
	}
	t.Cleanup(f.Close)
	return f
}

// Problems returns the warnings and errors since the last call.
func (f *Fixture) Problems() problem.List {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	problems := slices.DeleteFunc(f.problems, func(p problem.Problem) bool { return p.Severity == problem.Note })
	f.problems = nil
	return problems
}

// Expect fails unless the warnings and errors since the last call are as many as
// the texts given, and each contains its text.
func (f *Fixture) Expect(texts ...string) {
	f.t.Helper()
	problems := f.Problems()
	matches := func(p problem.Problem, text string) bool { return strings.Contains(p.Error(), text) }
	if !slices.EqualFunc(problems, texts, matches) {
		f.t.Errorf("got the problems:\n%v\nwant ones with %q", problems, texts)
	}
}

// Entity returns the entity with a scoped name.
func (f *Fixture) Entity(name string) ecs.Entity {
	f.t.Helper()
	e := component.Find(f.View(), component.WorldEntity(f.View()), component.Name, name)
	if e == ecs.None {
		f.t.Fatalf("there is no entity called %q", name)
	}
	return e
}

// Pose returns the world pose of the entity with a scoped name.
func (f *Fixture) Pose(name string) spatial.Pose {
	f.t.Helper()
	return component.WorldPose(f.View(), f.Entity(name))
}

// Publish sends a message in protobuf text form, which arrives in the next step.
func (f *Fixture) Publish(topic, text string) {
	f.t.Helper()
	if err := f.Bus().PublishText(topic, text); err != nil {
		f.t.Fatal(err)
	}
}

// Request is [Ask] for a service that answers true or false.
func (f *Fixture) Request(service string, request proto.Message) *msgs.Boolean {
	f.t.Helper()
	return Ask[*msgs.Boolean](f, service, request)
}

// Ask calls a service, takes one step, and returns the reply.
func Ask[Reply proto.Message](f *Fixture, service string, request proto.Message) (reply Reply) {
	f.t.Helper()
	inbox := transport.NewInbox()
	node := f.Bus().NewNodeWithInbox(inbox)
	defer node.Close()
	transport.CallAsync(node, service, request, func(answer Reply, err error) {
		if err != nil {
			f.t.Fatal(err)
		}
		reply = answer
	})
	f.Step(1)
	if inbox.Drain(); !reply.ProtoReflect().IsValid() {
		f.t.Fatalf("%s did not answer within a step", service)
	}
	return reply
}

// Listen subscribes to a topic, and returns a function that gives the messages since its last call.
func Listen[M proto.Message](t testing.TB, world interface{ Bus() *transport.Bus }, topic string) func() []M {
	t.Helper()
	inbox := transport.NewInbox()
	node := world.Bus().NewNodeWithInbox(inbox)
	t.Cleanup(node.Close)
	var messages []M
	if _, err := transport.Subscribe(node, topic, func(m M) { messages = append(messages, m) }); err != nil {
		t.Fatal(err)
	}
	return func() []M {
		messages = nil
		inbox.Drain()
		return messages
	}
}
