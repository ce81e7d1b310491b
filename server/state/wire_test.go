package state_test

import (
	"math"
	"testing"

	"google.golang.org/protobuf/proto"

	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/server/state"
)

const world = `<sdf version="1.11"><world name="w"><gravity>0 1 -2</gravity>
	<light name="sun" type="spot"><diffuse>1 0.5 0 1</diffuse></light>
	<model name="a robot"><static>true</static><pose>1 2 3 0.1 0.2 0.3</pose>
		<link name="base"><inertial><mass>2</mass></inertial><sensor name="eye" type="camera"/>
			<visual name="v"><transparency>0.25</transparency><geometry><cone><radius>1</radius><length>2</length></cone></geometry>
				<material><diffuse>1 0 0 1</diffuse><pbr><metal><metalness>0.75</metalness></metal></pbr></material></visual></link>
		<joint name="j" type="prismatic"><parent>base</parent><child>arm::tip</child><axis><xyz>0 1 0</xyz></axis></joint>
		<model name="arm"><link name="tip"/></model></model></world></sdf>`

func load(t testing.TB) *ecs.Store {
	document, problems := sdf.Loader{}.Parse([]byte(world), "w.sdf")
	if err := problems.Err(); err != nil {
		t.Fatal(err)
	}
	store := &ecs.Store{}
	component.CreateWorld(store, document.World)
	return store
}

func same[T comparable](t *testing.T, c ecs.Component[T], server, replica *ecs.Store) {
	t.Helper()
	for e := range server.View().Newest() + 1 {
		want, wanted := c.Get(server, e)
		if got, has := c.Get(replica, e); got != want || has != wanted {
			t.Errorf("%s of entity %d is %+v (%v), want %+v (%v)", c.Name(), e, got, has, want, wanted)
		}
	}
}

func TestAReplicaFollowsOverTheWire(t *testing.T) {
	server, replica := load(t), &ecs.Store{}
	tracker := server.View().Track()
	compare := func() {
		t.Helper()
		if err := (state.Decoder{Store: replica, Loader: &sdf.Loader{}}).Apply(state.Encode(server.View(), tracker.Take())); err != nil {
			t.Fatal(err)
		}
		for _, tag := range []ecs.Component[component.Tag]{component.World, component.Model, component.Link, component.Static} {
			same(t, tag, server, replica)
		}
		same(t, component.Name, server, replica)
		same(t, component.Gravity, server, replica)
		same(t, component.Physics, server, replica)
		same(t, component.Geometry, server, replica)
		same(t, component.Material, server, replica)
		same(t, component.Visual, server, replica)
		same(t, component.Inertial, server, replica)
		same(t, component.Velocity, server, replica)
		same(t, component.CanonicalLink, server, replica)
		same(t, component.JointState, server, replica)
		for e := range component.Pose.All(server) {
			off := component.WorldPose(server, e).Inverse().Mul(component.WorldPose(replica, e))
			if off.Position.Length() > 1e-12 || off.Rotation.Angle() > 1e-12 {
				t.Errorf("entity %d is off by %v", e, off)
			}
		}
		for e, want := range component.Joint.All(server) {
			if got := component.Joint.Of(replica, e); got.Type != want.Type || got.Parent != want.Parent || got.Child != want.Child || got.Axes[0] != want.Axes[0] {
				t.Errorf("the joint is %+v, want %+v", got, want)
			}
		}
	}
	compare()
	robot := component.FindAnywhere(server, component.Model, "a robot")
	saved := server.View().Snapshot()
	copied := component.Clone(server, robot)
	component.Name.Set(server, copied, "copy")
	base := component.CanonicalLink.Of(server, robot)
	component.Joint.Set(server, server.Create(base), component.JointSpec{Type: sdf.Fixed, Parent: base, Child: component.CanonicalLink.Of(server, copied)})
	component.Static.Unset(server, robot)
	component.Pose.Set(server, robot, spatial.At(math.Pi, 0, 1e-9))
	component.Velocity.Set(server, component.CanonicalLink.Of(server, robot), spatial.Twist{Linear: spatial.V(1, 2, 3), Angular: spatial.V(4, 5, 6)})
	component.JointState.Set(server, component.FindAnywhere(server, component.Joint, "j"), component.JointMotion{Position: [3]float64{0.5}})
	server.Remove(component.FindAnywhere(server, component.Light, "sun"))
	compare()
	server.Apply(saved)
	compare()
	if replica.View().Len() != server.View().Len() {
		t.Errorf("after a reset the replica has %d entities, want %d", replica.View().Len(), server.View().Len())
	}
}

// The type ids and texts are those that Gazebo Sim 9.5 sends.
func TestEncodingIsGazebos(t *testing.T) {
	store := load(t)
	link := component.FindAnywhere(store, component.Link, "base")
	encoded := state.Encode(store.View(), store.View().Snapshot()).GetEntities()[uint64(link)].GetComponents()
	for id, want := range map[uint64]string{
		17448053894352336366: "base", 50322453549405034: "2", 10918813941671183356: "0 0 0 0 0 0", 14769025567331365649: "-",
	} {
		if got := encoded[int64(id)]; string(got.GetComponent()) != want || got.GetType() != id {
			t.Errorf("component %d is {%v}, want %q", id, got, want)
		}
	}
}

func FuzzDecoder(f *testing.F) {
	store := load(f)
	seed, err := proto.Marshal(state.Encode(store.View(), store.View().Snapshot()))
	if err != nil {
		f.Fatal(err)
	}
	f.Add(seed)
	f.Fuzz(func(t *testing.T, data []byte) {
		message := &msgs.SerializedStateMap{}
		if proto.Unmarshal(data, message) != nil {
			return
		}
		replica := &ecs.Store{}
		_ = state.Decoder{Store: replica}.Apply(message) // whatever is refused, what is left must be sound
		for e, pose := range component.Pose.All(replica) {
			component.WorldPose(replica, e)
			if !pose.IsFinite() || !replica.Exists(e) {
				t.Errorf("entity %d has the pose %v", e, pose)
			}
		}
	})
}
