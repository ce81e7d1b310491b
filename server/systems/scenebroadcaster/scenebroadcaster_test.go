package scenebroadcaster_test

import (
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/pergola-sim/pergola/server"
	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/internal/servertest"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/transport"
)

const (
	models = `<model name="ball"><link name="body"/></model><model name="post"><static>true</static><link name="base"/></model>`
	alone  = `<gz:policies><include_server_config_plugins>false</include_server_config_plugins></gz:policies>
		<plugin filename="gz-sim-physics-system" name="gz::sim::systems::Physics"/>`
)

func TestASlowReaderCatchesUpInOneUpdate(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := servertest.Start(t, server.Config{SDF: servertest.World(models), Workers: 1})
		subscription := f.Feed().Subscribe()
		for range 50 {
			f.Step(1)
			time.Sleep(time.Second)
		}
		var replica ecs.Store
		<-subscription.Ready()
		replica.Apply(subscription.Take().Delta)
		f.Step(1)
		update := subscription.Take()
		replica.Apply(update.Delta)
		if got := component.WorldPose(&replica, f.Entity("ball")); got != f.Pose("ball") || update.SimTime != f.SimTime() || update.Delta.Whole {
			t.Errorf("the replica has the ball at %v at %v, the server at %v", got, update.SimTime, f.Pose("ball"))
		}
		if f.Step(1); subscription.Take() != nil {
			t.Error("an update came before its time")
		}
		subscription.Close()
		time.Sleep(time.Second)
		if f.Step(1); f.Feed().HasSubscribers() {
			t.Error("a closed subscription is still served")
		}
	})
}

func TestWithoutItTheWorldIsShownOnceAndStandsStill(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := servertest.Start(t, server.Config{SDF: servertest.World(alone + models), Workers: 1})
		subscription := f.Feed().Subscribe()
		f.Step(1)
		if first := subscription.Take(); first == nil || len(first.Delta.Created) != f.View().Len() {
			t.Errorf("the first update is %+v", first)
		}
		time.Sleep(time.Second)
		if f.Step(10); subscription.Take() != nil {
			t.Error("the view follows with no SceneBroadcaster")
		}
	})
}

func TestPoseTopics(t *testing.T) {
	for topic, want := range map[string][]string{
		"/world/w/pose/info":         {"ball", "body", "post", "base"},
		"/world/w/dynamic_pose/info": {"ball", "body"},
	} {
		f := servertest.Start(t, server.Config{SDF: servertest.World(models)})
		inbox := transport.NewInbox()
		var got *msgs.Pose_V
		if _, err := transport.Subscribe(f.Bus().NewNodeWithInbox(inbox), topic, func(m *msgs.Pose_V) { got = m }); err != nil {
			t.Fatal(err)
		}
		f.Step(1)
		inbox.Drain()
		var names []string
		for _, pose := range got.GetPose() {
			names = append(names, pose.GetName())
		}
		if !slices.Equal(names, want) || got.GetPose()[0].Spatial() != f.Pose("ball") || got.GetHeader().GetStamp().Duration() != f.SimTime() {
			t.Errorf("%s carries {%v}, want the poses of %q", topic, got, want)
		}
	}
}

func TestSceneTopicsAndServices(t *testing.T) {
	f := servertest.Start(t, server.Config{SDF: servertest.World(models)})
	inbox := transport.NewInbox()
	node := f.Bus().NewNodeWithInbox(inbox)
	var added []*msgs.Scene
	var deleted []uint32
	_, addedErr := transport.Subscribe(node, "/world/w/scene/info", func(m *msgs.Scene) { added = append(added, m) })
	_, deletedErr := transport.Subscribe(node, "/world/w/scene/deletion", func(m *msgs.UInt32_V) { deleted = m.GetData() })
	if addedErr != nil || deletedErr != nil {
		t.Fatal(addedErr, deletedErr)
	}
	gone := []uint32{uint32(f.Entity("ball")), uint32(f.Entity("ball::body"))}
	f.Request("/world/w/remove", &msgs.Entity{Name: "ball"})
	f.Request("/world/w/create", &msgs.EntityFactory{From: &msgs.EntityFactory_CloneName{CloneName: "post"}, Name: "twin"})
	inbox.Drain()
	if !slices.Equal(deleted, gone) || len(added) != 1 || len(added[0].GetModel()) != 1 || added[0].GetModel()[0].GetLink()[0].GetName() != "base" {
		t.Errorf("deleted %v, want %v; added %v", deleted, gone, added)
	}
	scene := servertest.Ask[*msgs.Scene](f, "/world/w/scene/info", &msgs.Empty{})
	graph := servertest.Ask[*msgs.StringMsg](f, "/world/w/scene/graph", &msgs.Empty{}).GetData()
	if len(scene.GetModel()) != 2 || scene.GetModel()[1].GetName() != "twin" || !strings.Contains(graph, `6 [label="twin (6)"];`) || !strings.Contains(graph, "6 -> 7") {
		t.Errorf("the scene is {%v} and its graph:\n%s", scene, graph)
	}
}

func TestStateAsyncCallsBack(t *testing.T) {
	f := servertest.Start(t, server.Config{SDF: servertest.World(models)})
	inbox := transport.NewInbox()
	var got *msgs.SerializedStepMap
	err := transport.Serve(f.Bus().NewNodeWithInbox(inbox), "/mine", func(m *msgs.SerializedStepMap, _ func(*msgs.Empty)) { got = m })
	if err != nil {
		t.Fatal(err)
	}
	servertest.Ask[*msgs.Empty](f, "/world/w/state_async", &msgs.StringMsg{Data: "/mine"})
	if inbox.Drain(); len(got.GetState().GetEntities()) != f.View().Len() {
		t.Errorf("got {%v}", got)
	}
}
