package sensors_test

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"go.uber.org/goleak"
	"google.golang.org/protobuf/proto"

	"github.com/pergola-sim/pergola/server"
	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/rendering"
	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/server/system"
	"github.com/pergola-sim/pergola/server/transport"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

const sensorsPlugin = `<plugin filename="gz-sim-sensors-system" name="gz::sim::systems::Sensors"/>`

// fakeEngine paints every channel with the x of the model "mover" in its own copy
// of the world, and puts everything 2 m away.
type fakeEngine struct {
	opened, closed, drawn atomic.Int32
	options               rendering.Options
	openError             error
	// onRender may delay or fail a frame.
	onRender func(rendering.Camera) error
	scene    ecs.Store
}

func (e *fakeEngine) open(options rendering.Options) (rendering.Engine, error) {
	e.options = options
	e.opened.Add(1)
	return e, e.openError
}

func (e *fakeEngine) Apply(changes *ecs.Delta) { e.scene.Apply(changes) }
func (e *fakeEngine) Close()                   { e.closed.Add(1) }

func (e *fakeEngine) Render(view rendering.Camera) (rendering.Frame, error) {
	e.drawn.Add(1)
	if e.onRender != nil {
		if err := e.onRender(view); err != nil {
			return rendering.Frame{}, err
		}
	}
	mover := component.FindAnywhere(&e.scene, component.Model, "mover")
	shade := byte(int(component.LocalPose(&e.scene, mover).Position.X))
	var frame rendering.Frame
	for range view.Width * view.Height {
		if view.Color {
			frame.Color = append(frame.Color, shade, shade, shade)
		}
		if view.Depth {
			frame.Depth = append(frame.Depth, 2)
		}
	}
	return frame, nil
}

// driver is a system that puts the model "mover" at x = the step's number, and lets a test reach the entities.
type driver struct{ rig *rig }

func (d driver) Configure(setup *system.Setup) error {
	d.rig.setup = setup
	return nil
}

func (d driver) Update(step system.Step, store *ecs.Store) {
	mover := component.FindAnywhere(store, component.Model, "mover")
	component.Pose.Set(store, mover, spatial.At(float64(step.Iterations), 0, 0))
}

// rig is a server with the fake engine, and a listener that is drained by hand.
type rig struct {
	*server.Server
	t      *testing.T
	config server.Config
	engine fakeEngine
	setup  *system.Setup
	inbox  *transport.Inbox
	node   *transport.Node

	mu       sync.Mutex
	problems problem.List
}

// sensor returns a 4 by 2 camera. Outer goes in the <sensor> and inner in its <camera>.
func sensor(name, kind, outer, inner string) string {
	return fmt.Sprintf(`<sensor name=%q type=%q>%s<camera>%s<image><width>4</width><height>2</height></image></camera></sensor>`,
		name, kind, outer, inner)
}

// camera returns a colour camera on the topic /NAME/image.
func camera(name string, rate float64, inner string) string {
	return sensor(name, "camera", fmt.Sprintf("<topic>%s/image</topic><update_rate>%g</update_rate>", name, rate), inner)
}

// newRig starts a world with sensors on the link "mover::link". Adjust may change the rig before it starts.
func newRig(t *testing.T, sensors string, adjust ...func(*rig)) *rig {
	t.Helper()
	home := t.TempDir()
	r := &rig{t: t, inbox: transport.NewInbox()}
	r.config = server.Config{
		SDF: `<sdf version="1.11"><world name="lab">` + sensorsPlugin + `<plugin filename="driver" name="driver"/>
			<gz:policies><include_server_config_plugins>false</include_server_config_plugins></gz:policies>
			<physics name="fast" type="ignored"><real_time_factor>0</real_time_factor></physics>
			<model name="mover"><link name="link">` + sensors + `</link></model></world></sdf>`,
		Getenv: func(name string) string { return map[string]string{"HOME": home, "USERPROFILE": home}[name] },
		Register: func(registry *system.Registry) {
			registry.AddRenderEngine(r.engine.open, "g3n", "ogre2")
			registry.AddSystem(system.Definition{Filename: "driver", Name: "driver", New: func() system.System { return driver{r} }})
		},
		Report: func(p problem.Problem) {
			r.mu.Lock()
			defer r.mu.Unlock()
			if p.Severity >= problem.Warning {
				r.problems.Add(p)
			}
		},
	}
	for _, change := range adjust {
		change(r)
	}
	var err error
	if r.Server, err = server.New(r.config); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(r.Close)
	r.node = r.Bus().NewNodeWithInbox(r.inbox)
	return r
}

// replacing returns an adjustment of the world's text.
func replacing(old, with string) func(*rig) {
	return func(r *rig) { r.config.SDF = strings.Replace(r.config.SDF, old, with, 1) }
}

// received is what came on a topic, and after which step.
type received[M stamped] struct {
	*transport.Subscription
	messages []M
	steps    []int
}

type stamped interface {
	proto.Message
	GetHeader() *msgs.Header
}

func listen[M stamped](r *rig, topic string) *received[M] {
	r.t.Helper()
	got := &received[M]{}
	var err error
	got.Subscription, err = transport.Subscribe(r.node, topic, func(message M) {
		got.messages, got.steps = append(got.messages, message), append(got.steps, int(r.Iterations()))
	})
	if err != nil {
		r.t.Fatal(err)
	}
	return got
}

// stamps returns the messages' stamps in milliseconds, which is also in steps.
func (got *received[M]) stamps() []int {
	var stamps []int
	for _, message := range got.messages {
		stamps = append(stamps, int(message.GetHeader().GetStamp().Duration()/time.Millisecond))
	}
	return stamps
}

func (r *rig) step(n int) {
	for range n {
		r.Step(1)
		r.inbox.Drain()
	}
}

func (r *rig) finish() {
	r.Close()
	r.inbox.Drain()
}

// wantProblems expects one warning or error for each of want, which is a part of its text.
func (r *rig) wantProblems(want ...string) {
	r.t.Helper()
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(r.problems) != len(want) {
		r.t.Fatalf("problems:\n%v\nwant %q", r.problems, want)
	}
	for i, part := range want {
		if !strings.Contains(r.problems[i].Error(), part) {
			r.t.Errorf("problem %q does not say %q", r.problems[i], part)
		}
	}
}

// topics lists those on which cameras publish.
func (r *rig) topics() []string {
	var names []string
	for _, info := range r.Bus().Topics() {
		if info.Publishers > 0 && slices.Contains([]string{"gz.msgs.Image", "gz.msgs.CameraInfo", "gz.msgs.PointCloudPacked"}, info.Type) {
			names = append(names, info.Name)
		}
	}
	return names
}
