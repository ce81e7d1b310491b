package scenebroadcaster_test

import (
	"slices"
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
