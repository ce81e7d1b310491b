package usercommands_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/pergola-sim/pergola/server"
	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/fuel/fueltest"
	"github.com/pergola-sim/pergola/server/internal/servertest"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/transport"
)

func TestTheWorldGoesOnDuringADownload(t *testing.T) {
	remote := fueltest.NewServer(t)
	url := remote.Add(fueltest.Model("Acme", "crate", crate))
	gate := make(chan struct{})
	remote.Intercept(func(_ http.ResponseWriter, request *http.Request) bool {
		select {
		case <-gate:
		case <-request.Context().Done():
		}
		return false
	})
	f := servertest.Start(t, server.Config{SDF: servertest.World(""), Download: true})
	inbox := transport.NewInbox()
	replies := map[string]bool{}
	ask := func(name, uri string) {
		request := &msgs.EntityFactory{From: &msgs.EntityFactory_SdfFilename{SdfFilename: uri}, Name: name}
		transport.CallAsync(f.Bus().NewNodeWithInbox(inbox), "/world/w/create/blocking", request,
			func(reply *msgs.Boolean, _ error) { replies[name] = reply.GetData() })
	}
	exists := func(name string) bool { return component.FindAnywhere(f.View(), component.Model, name) != ecs.None }

	ask("forgotten", url)
	f.Step(1)
	f.Reset()
	f.Expect("reset during the download")

	ask("awaited", url)
	ask("missing", remote.URL+"/1.0/Acme/models/unknown")
	// The plain form answers although the download, here of a nested include, has not ended.
	nested := `<sdf version="1.11"><model name="outer"><include><uri>` + url + `</uri></include></model></sdf>`
	if !f.Request("/world/w/create", &msgs.EntityFactory{From: fromText(nested)}).GetData() {
		t.Error("the plain request was refused")
	}
	f.Step(100)
	if inbox.Drain(); len(replies) != 1 || replies["forgotten"] || exists("outer") {
		t.Fatalf("before the download the replies are %v", replies)
	}
	close(gate)
	for deadline := time.Now().Add(time.Minute); (len(replies) < 3 || !exists("outer")) && time.Now().Before(deadline); inbox.Drain() {
		f.Step(1)
	}
	if !replies["awaited"] || replies["missing"] || !exists("awaited") || !exists("crate") || exists("forgotten") {
		t.Errorf("after the download the replies are %v", replies)
	}
	f.Expect("unknown")
}

func TestCreateTakesURDFLightsAndActors(t *testing.T) {
	f := servertest.Start(t, server.Config{SDF: servertest.World("")})
	for _, text := range []string{
		`<robot name="bot"><link name="base"><inertial><mass value="1"/><inertia ixx="1" ixy="0" ixz="0" iyy="1" iyz="0" izz="1"/></inertial></link></robot>`,
		`<sdf version="1.11"><light name="lamp" type="point"/></sdf>`,
		`<sdf version="1.11"><actor name="walker"><pose>0 5 0 0 0 0</pose><link name="l"/><script><trajectory id="0" type="walk">
			<waypoint><time>0</time><pose>0 0 0 0 0 0</pose></waypoint><waypoint><time>1</time><pose>1 0 0 0 0 0</pose></waypoint>
		</trajectory></script></actor></sdf>`,
	} {
		if reply := f.Request("/world/w/create", &msgs.EntityFactory{From: fromText(text)}); !reply.GetData() {
			t.Fatal(reply)
		}
	}
	f.Step(100)
	if z := f.Pose("bot::base").Position.Z; z > -0.04 || !component.Light.Has(f.View(), f.Entity("lamp")) {
		t.Errorf("the robot is at %v", z)
	}
	if at := f.Pose("walker::l").Position; !(at.X > 0 && at.X < 0.2) || at.Y != 5 || at.Z != 0 {
		t.Errorf("the actor is at %v", at)
	}
	// Written out, the actor stands at the start of its script again.
	text := servertest.Ask[*msgs.StringMsg](f, "/world/w/generate_world_sdf", &msgs.SdfGeneratorConfig{}).GetData()
	if at := servertest.Start(t, server.Config{SDF: text}).World().Actors[0].Pose.Position; at.X != 0 || at.Y != 5 {
		t.Errorf("the actor was written at %v", at)
	}
	f.Expect()
}
