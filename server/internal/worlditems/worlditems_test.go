package worlditems_test

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/pergola-sim/pergola/server"
	"github.com/pergola-sim/pergola/server/internal/servertest"
	"github.com/pergola-sim/pergola/server/introspect"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/msgs/classic"
	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/server/transport"
)

const world = "data://world/w"

// observer is a server and a client of its manager.
type observer struct {
	*servertest.Fixture
	t       testing.TB
	client  *introspect.Client
	manager string
	inbox   *transport.Inbox
	// latest holds the last message's values, by item less the world's prefix.
	latest map[string]*classic.Any
}

func observe(t testing.TB, content string) *observer {
	t.Helper()
	o := &observer{Fixture: servertest.Start(t, server.Config{SDF: servertest.World(content)}), t: t, inbox: transport.NewInbox()}
	o.client = introspect.NewClient(o.Bus().NewNodeWithInbox(o.inbox))
	o.manager = o.client.Managers()[0]
	return o
}

// ask makes a call while the server answers between steps, of which it takes none.
func (o *observer) ask(call func() error) {
	o.t.Helper()
	ctx, answered := context.WithCancel(o.t.Context())
	var err error
	done := make(chan struct{})
	go func() {
		defer close(done)
		defer answered()
		err = call()
	}()
	runErr := o.Run(ctx, 0)
	if <-done; err != nil || runErr != nil {
		o.t.Fatal(err, runErr)
	}
}

func (o *observer) items() (items []string) {
	o.t.Helper()
	o.ask(func() (err error) {
		items, err = o.client.Items(o.t.Context(), o.manager)
		return err
	})
	return items
}

func (o *observer) watch(items ...string) {
	o.t.Helper()
	for i := range items {
		items[i] = world + items[i]
	}
	o.ask(func() error {
		_, err := o.client.NewFilter(o.t.Context(), o.manager, items, func(message *classic.Param_V) {
			for _, param := range message.GetParam() {
				o.latest[strings.TrimPrefix(param.GetName(), world)] = param.GetValue()
			}
		})
		return err
	})
}

func (o *observer) step(n int) {
	for range n {
		o.latest = map[string]*classic.Any{}
		o.Step(1)
		o.inbox.Drain()
	}
}

func (o *observer) wantVector(item string, want spatial.Vec3, tolerance float64) {
	o.t.Helper()
	v := o.latest[item].GetVector3DValue()
	if pose := o.latest[item].GetPose3DValue(); pose != nil {
		v = pose.GetPosition()
	}
	if got := spatial.V(v.GetX(), v.GetY(), v.GetZ()); v == nil || got.Sub(want).Length() > tolerance {
		o.t.Errorf("%s = %v, want %v", item, v, want)
	}
}

func TestTheNamesOfAWorldsItems(t *testing.T) {
	o := observe(t, `<model name="m"><link name="a"><visual name="v"><geometry><sphere/></geometry></visual></link><link name="b"/>
		<model name="n"><link name="c"/></model>
		<joint name="weld" type="fixed"><parent>a</parent><child>b</child></joint>
		<joint name="cross" type="universal"><parent>b</parent><child>n::c</child>
			<axis><xyz>1 0 0</xyz></axis><axis2><xyz>0 1 0</xyz></axis2></joint></model>`)
	want := []string{world + "?p=time/sim_time"}
	for _, path := range []string{"/model/m", "/model/m/link/a", "/model/m/link/b", "/model/m/model/n", "/model/m/model/n/link/c"} {
		for _, property := range strings.Fields(`pose3d/world_pose vector3d/world_linear_velocity vector3d/world_angular_velocity
			vector3d/world_linear_acceleration vector3d/world_angular_acceleration`) {
			want = append(want, world+path+"?p="+property)
		}
	}
	for _, property := range strings.Fields("0/double/position 0/double/velocity 1/double/position 1/double/velocity") {
		want = append(want, world+"/model/m/joint/cross?p=axis/"+property)
	}
	if got := o.items(); !slices.Equal(got, slices.Sorted(slices.Values(want))) {
		t.Errorf("items:\n%s", strings.Join(got, "\n"))
	}
}

func TestFreeFall(t *testing.T) {
	// The first model's name is the start of the second's, which holds a slash.
	o := observe(t, `<gravity>0 0 -10</gravity><model name="a"><static>true</static><link name="l"/></model>
		<model name="a/b"><pose>1 2 3 0 0 0</pose><link name="l"/></model>`)
	const pose, velocity, acceleration = "/model/a/b?p=pose3d/world_pose", "/model/a/b/link/l?p=vector3d/world_linear_velocity",
		"/model/a/b/link/l?p=vector3d/world_linear_acceleration"
	o.watch(pose, velocity, acceleration, "?p=time/sim_time")
	for range 2 {
		if o.step(1); o.latest[acceleration] != nil || o.latest[velocity] == nil {
			t.Errorf("the first step gave %v", o.latest)
		}
		o.step(499)
		o.wantVector(pose, spatial.V(1, 2, 3-5*0.25), 0.003)
		o.wantVector(velocity, spatial.V(0, 0, -5), 1e-9)
		o.wantVector(acceleration, spatial.V(0, 0, -10), 1e-6)
		if got := o.latest["?p=time/sim_time"].GetTimeValue(); got.GetNsec() != 5e8 {
			t.Errorf("the time is %v", got)
		}
		o.Reset()
	}
}

func TestAModelsOriginCirclesItsSpinningLink(t *testing.T) {
	o := observe(t, `<model name="m"><link name="rotor"><pose>2 0 0 0 0 0</pose></link>
		<joint name="j" type="revolute"><parent>world</parent><child>rotor</child><axis><xyz>0 0 1</xyz></axis></joint>
		<plugin filename="gz-sim-joint-controller-system" name="gz::sim::systems::JointController">
			<joint_name>j</joint_name><initial_velocity>3</initial_velocity></plugin></model>`)
	const model, joint = "/model/m?p=vector3d/world_", "/model/m/joint/j?p=axis/0/double/"
	o.watch(model+"linear_velocity", model+"angular_velocity", model+"linear_acceleration", model+"angular_acceleration",
		joint+"position", joint+"velocity")
	o.step(200)
	angle, speed := o.latest[joint+"position"].GetDoubleValue(), o.latest[joint+"velocity"].GetDoubleValue()
	if math.Abs(angle-0.6) > 0.004 || math.Abs(speed-3) > 1e-6 {
		t.Errorf("the joint is at %v and turns at %v, want 0.6 and 3", angle, speed)
	}
	sin, cos := math.Sincos(angle)
	o.wantVector(model+"angular_velocity", spatial.V(0, 0, 3), 1e-6)
	o.wantVector(model+"angular_acceleration", spatial.V(0, 0, 0), 1e-3)
	o.wantVector(model+"linear_velocity", spatial.V(6*sin, -6*cos, 0), 1e-5)
	o.wantVector(model+"linear_acceleration", spatial.V(18*cos, 18*sin, 0), 0.03) // It is that of half a step ago.
}

func TestItemsComeAndGoWithTheirEntities(t *testing.T) {
	o := observe(t, "")
	const pose = "/model/guest?p=pose3d/world_pose"
	o.watch(pose)
	create := func(name string, x float64) {
		o.Request("/world/w/create", &msgs.EntityFactory{From: &msgs.EntityFactory_Sdf{Sdf: fmt.Sprintf(
			`<sdf version="1.11"><model name=%q><static>true</static><pose>%v 0 0 0 0 0</pose><link name="l"/></model></sdf>`, name, x)}})
		o.step(1)
	}
	wantGone := func() {
		t.Helper()
		if o.step(1); len(o.latest) > 0 || slices.Contains(o.items(), world+pose) {
			t.Errorf("the item is there, with %v", o.latest)
		}
	}
	wantGone()
	create("guest", 1)
	o.wantVector(pose, spatial.V(1, 0, 0), 0)
	o.Request("/world/w/remove", &msgs.Entity{Name: "guest", Type: msgs.Entity_MODEL})
	o.inbox.Drain()
	wantGone()

	o.Reset()
	create("guest", 2)
	o.wantVector(pose, spatial.V(2, 0, 0), 0)
	o.Reset()
	create("stranger", 3) // It gets the guest's id.
	wantGone()
}

func TestASystemsItemsGoWithItAndReturnAfterAReset(t *testing.T) {
	const counter = "data://my_plugin/counter"
	o := observe(t, `<model name="m"><link name="l"/><plugin filename="libStepCounter.so" name="counter"/></model>`)
	for range 2 {
		if !slices.Contains(o.items(), counter) {
			t.Error("the item is missing")
		}
		o.Reset()
	}
	o.Request("/world/w/remove", &msgs.Entity{Name: "m", Type: msgs.Entity_MODEL})
	if o.step(1); slices.Contains(o.items(), counter) {
		t.Error("the item outlived its system")
	}
	o.Expect()
}

// BenchmarkStep shows what a step costs in a world of static links, with and without one of them watched.
func BenchmarkStep(b *testing.B) {
	for _, links := range []int{1, 10_000} {
		var content strings.Builder
		for i := range links {
			fmt.Fprintf(&content, `<model name="m%d"><static>true</static><link name="l"/></model>`, i)
		}
		o := observe(b, content.String())
		for _, state := range []string{"unwatched", "watched"} {
			if state == "watched" {
				o.watch(fmt.Sprintf("/model/m%d/link/l?p=pose3d/world_pose", links-1))
			}
			o.step(10)
			b.Run(fmt.Sprintf("%d links/%s", links, state), func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					o.Step(1)
					o.inbox.Drain()
				}
			})
		}
	}
}
