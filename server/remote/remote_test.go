package remote_test

import (
	"context"
	"crypto/rand"
	"errors"
	"os"
	"path/filepath"
	"testing"
	"time"

	"go.uber.org/goleak"
	"google.golang.org/protobuf/proto"

	"github.com/pergola-sim/pergola/server"
	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/internal/servertest"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/remote"
	"github.com/pergola-sim/pergola/server/transport"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

const world = `<scene><grid>false</grid></scene><gui><plugin filename="EntityTree" name="a &amp; b"><size>3</size></plugin></gui>
	<model name="ball"><link name="body"><visual name="v"><geometry><mesh><uri>model://parts/sail.obj</uri></mesh></geometry></visual></link></model>`

// window is what a window does with a remote server.
type window struct {
	*remote.Server
	replica ecs.Store
	changes chan server.SystemsChange
	ended   chan error
	await   func(what string, holds func() bool)
}

func open(ctx context.Context, t *testing.T, partition string) *window {
	w := &window{changes: make(chan server.SystemsChange, 10), ended: make(chan error, 1)}
	var err error
	w.Server, err = remote.Connect(ctx, remote.Config{
		Getenv:    servertest.Env(map[string]string{"GZ_PARTITION": partition}),
		OnSystems: func(change server.SystemsChange) { w.changes <- change },
	})
	if err != nil {
		t.Fatal(err)
	}
	go func() { w.ended <- w.Run(ctx) }()
	updates := w.Feed().Subscribe()
	w.await = func(what string, holds func() bool) {
		t.Helper()
		for !holds() {
			select {
			case <-ctx.Done():
				t.Fatal("never seen: ", what)
			case <-updates.Ready():
				if update := updates.Take(); update != nil {
					w.replica.Apply(update.Delta)
				}
			}
		}
	}
	return w
}

func (w *window) find(name string) ecs.Entity {
	return component.FindAnywhere(&w.replica, component.Name, name)
}

func TestWindowsFollowAServerUntilItGoes(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	partition, models := rand.Text(), t.TempDir()
	if err := errors.Join(os.Mkdir(filepath.Join(models, "parts"), 0o755),
		os.WriteFile(filepath.Join(models, "parts/sail.obj"), []byte("v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"), 0o644)); err != nil {
		t.Fatal(err)
	}
	f := servertest.Start(t, server.Config{SDF: servertest.World(world), Network: true, Getenv: servertest.Env(map[string]string{
		"HOME": t.TempDir(), "GZ_PARTITION": partition, "GZ_SIM_RESOURCE_PATH": models,
	})})
	serving := make(chan error, 1)
	go func() { serving <- f.Run(ctx, 0) }()

	first := open(ctx, t, partition)
	defer first.Close()
	described := first.World()
	if name, _ := described.GUI.Child("plugin").Attr("name"); described.Name != "w" || described.Scene.Grid || name != "a & b" {
		t.Errorf("the world is %+v", described)
	}
	if change := <-first.changes; !change.Has("physics") || len(change.Loaded) != 3 {
		t.Errorf("the systems are %+v", change)
	}
	first.await("the mesh, found by the server's paths", func() bool { return component.Geometry.Of(&first.replica, first.find("v")).Mesh != nil })

	node := first.Bus().NewNode()
	defer node.Close()
	call := func(service string, request proto.Message) {
		t.Helper()
		if reply, err := transport.Call[*msgs.Boolean](ctx, node, service, request); !reply.GetData() {
			t.Fatal(service, reply, err)
		}
	}
	call("/world/w/create", &msgs.EntityFactory{From: &msgs.EntityFactory_CloneName{CloneName: "ball"}, Name: "twin"})
	call("/world/w/control", &msgs.WorldControl{Pause: true, MultiStep: 100})
	// The second joins a stream of changes that is under way.
	second := open(ctx, t, partition)
	defer second.Close()
	for _, w := range []*window{first, second} {
		w.await("the fall", func() bool { return component.WorldPose(&w.replica, w.find("twin")).Position.Z < -0.049 })
	}
	call("/world/w/control", &msgs.WorldControl{Pause: true, Reset_: &msgs.WorldReset{All: true}})
	second.await("the reset", func() bool { return second.find("twin") == ecs.None && second.find("ball") != ecs.None })

	call("/server_control", &msgs.ServerControl{Stop: true})
	if err := <-serving; err != nil {
		t.Error(err)
	}
	f.Close()
	for _, w := range []*window{first, second} {
		if err := <-w.ended; !errors.Is(err, remote.ErrGone) {
			t.Errorf("following ended with %v", err)
		}
	}
}
