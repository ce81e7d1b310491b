package server_test

import (
	"fmt"
	"math"
	"testing"
	"time"

	"google.golang.org/protobuf/encoding/prototext"

	"github.com/pergola-sim/pergola/server"
	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/internal/servertest"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/spatial"
)

// swingingArm falls about a hinge, and carries a wheel that a system turns.
func swingingArm(name, y string) string {
	return `<model name="` + name + `"><pose>0 ` + y + ` 5 0 0 0.3</pose>
		<link name="arm"><pose>1 0 0 0 0 0</pose><light name="lamp" type="point"><attenuation><range>8</range></attenuation></light></link>
		<link name="wheel"><pose>2 0 0 0 0 0</pose></link>
		<joint name="hinge" type="revolute"><pose>-1 0 0 0 0 0</pose><parent>world</parent><child>arm</child><axis><xyz>0 1 0</xyz></axis></joint>
		<joint name="axle" type="revolute"><parent>arm</parent><child>wheel</child><axis><xyz>1 0 0</xyz></axis></joint>
		<plugin filename="gz-sim-joint-controller-system" name="gz::sim::systems::JointController">
			<joint_name>axle</joint_name><initial_velocity>2</initial_velocity></plugin>
		<plugin filename="libFlashLightPlugin.so" name="beacon"><light><id>arm/lamp</id><duration>0.2</duration><interval>0.2</interval></light></plugin>
	</model>`
}

const stroller = `<actor name="stroller"><script><trajectory type="walk"><waypoint><time>0</time><pose>0 9 0 0 0 0</pose></waypoint>
	<waypoint><time>2</time><pose>4 9 0 0 0 0</pose></waypoint></trajectory></script></actor>`

func startArms(t *testing.T, more string) *servertest.Fixture {
	t.Helper()
	return servertest.Start(t, server.Config{SDF: servertest.World(swingingArm("a", "0") + swingingArm("b", "3") + stroller + more)})
}

func spawnArm(f *servertest.Fixture, name string) {
	f.Request("/world/w/create", &msgs.EntityFactory{From: &msgs.EntityFactory_Sdf{Sdf: `<sdf version="1.11">` + swingingArm(name, "6") + `</sdf>`}})
}

// resetBy sends a reset, and takes the first step after it.
func resetBy(f *servertest.Fixture, reset *msgs.WorldReset) {
	f.Request("/world/w/control", &msgs.WorldControl{Reset_: reset})
}

func expectAlike(t *testing.T, got, want *servertest.Fixture, tolerance float64, models ...string) {
	t.Helper()
	for _, model := range models {
		name := model
		if model != "stroller" {
			name += "::wheel"
			read := func(f *servertest.Fixture) (angle, reach float64) {
				return component.JointState.Of(f.View(), f.Entity(model+"::axle")).Position[0],
					component.Light.Of(f.View(), f.Entity(model+"::arm::lamp")).Attenuation.Range
			}
			angle, reach := read(got)
			if wantAngle, wantReach := read(want); math.Abs(angle-wantAngle) > tolerance || reach != wantReach {
				t.Errorf("%s has its axle at %v and a lamp of range %v, want %v and %v", model, angle, reach, wantAngle, wantReach)
			}
		}
		if a, b := got.Pose(name), want.Pose(name); a.Position.Sub(b.Position).Length() > tolerance {
			t.Errorf("%s is at %v, want %v", name, a.Position, b.Position)
		}
	}
	got.Expect()
}

func armsAfter(t *testing.T, steps uint64) *servertest.Fixture {
	t.Helper()
	f := startArms(t, swingingArm("c", "6"))
	f.Step(steps)
	return f
}

func TestResettingTheTimeLeavesAllElseRunning(t *testing.T) {
	f := startArms(t, "")
	f.Step(400)
	resetBy(f, &msgs.WorldReset{TimeOnly: true})
	if f.Step(99); f.SimTime() != 100*time.Millisecond || f.Iterations() != 100 {
		t.Errorf("the clock shows %v after %d steps", f.SimTime(), f.Iterations())
	}
	expectAlike(t, f, armsAfter(t, 500), 0, "a", "b", "stroller")
}

func TestResettingTheModelsLeavesTheTimeRunning(t *testing.T) {
	f := startArms(t, "")
	spawnArm(f, "c")
	f.Step(299)
	resetBy(f, &msgs.WorldReset{ModelOnly: true})
	if f.Step(99); f.SimTime() != 400*time.Millisecond {
		t.Errorf("the clock shows %v", f.SimTime())
	}
	expectAlike(t, f, armsAfter(t, 100), 0, "a", "b", "c", "stroller")
}

func TestResettingOneModelLeavesTheOthers(t *testing.T) {
	f := startArms(t, "")
	f.Step(300)
	if !f.Request("/world/w/control/reset_model", &msgs.Entity{Name: "a"}).GetData() {
		t.Fatal("the reset is refused")
	}
	f.Step(99)
	expectAlike(t, f, armsAfter(t, 100), 0, "a")
	expectAlike(t, f, armsAfter(t, 400), 1e-9, "b", "stroller")

	for _, name := range []string{"nobody", "a::arm", ""} {
		if f.Request("/world/w/control/reset_model", &msgs.Entity{Name: name}).GetData() {
			t.Errorf("%q is reset", name)
		}
		f.Expect("there is no model or actor")
	}
	f.Reset()
	f.Step(100)
	expectAlike(t, f, armsAfter(t, 100), 0, "a", "b", "stroller")
}

func TestAResetThatKeepsSpawnedModelsEqualsAWorldThatBeganWithThem(t *testing.T) {
	f := startArms(t, "")
	f.Step(100)
	spawnArm(f, "gone")
	spawnArm(f, "c")
	f.Request("/world/w/remove", &msgs.Entity{Name: "gone"})
	f.Request("/world/w/remove", &msgs.Entity{Name: "b"})
	f.Request("/world/w/set_pose", &msgs.Pose{Name: "c", Position: msgs.NewVector3d(spatial.V(7, 7, 7))})
	has := func(name string) bool {
		return component.Find(f.View(), component.WorldEntity(f.View()), component.Model, name) != ecs.None
	}
	for range 2 {
		resetBy(f, &msgs.WorldReset{All: true, Header: &msgs.Header{Data: []*msgs.Header_Map{{Key: "keep_spawned"}}}})
		f.Step(299)
		expectAlike(t, f, armsAfter(t, 300), 0, "a", "b", "c", "stroller")
	}
	if has("gone") {
		t.Error("a spawned model that was removed has come back")
	}
	if f.Reset(); has("c") {
		t.Error("a plain reset keeps a spawned model")
	}
}

func TestASpawnedModelThatTookAnOldNameGivesItBack(t *testing.T) {
	f := startArms(t, "")
	f.Request("/world/w/remove", &msgs.Entity{Name: "b"})
	spawnArm(f, "b")
	resetBy(f, &msgs.WorldReset{All: true, Header: &msgs.Header{Data: []*msgs.Header_Map{{Key: "keep_spawned"}}}})
	if old, spawned := f.Pose("b").Position.Y, f.Pose("b_0").Position.Y; math.Round(old) != 3 || math.Round(spawned) != 6 {
		t.Errorf("b is at y = %v and b_0 at %v, want 3 and 6", old, spawned)
	}
}

func edit(t *testing.T, f *servertest.Fixture, text string) {
	t.Helper()
	request := &msgs.EditRequest{}
	must(t, prototext.Unmarshal([]byte(text), request))
	if refusal := servertest.Ask[*msgs.EditReply](f, "/world/w/edit", request).GetError(); refusal != "" {
		t.Fatal(refusal)
	}
}

func TestAModelThatWasDeletedAndRestoredIsResetAsTheFilesOwn(t *testing.T) {
	for name, reset := range map[string]*msgs.WorldReset{
		"the models":              {ModelOnly: true},
		"keeping inserted models": {All: true, Header: &msgs.Header{Data: []*msgs.Header_Map{{Key: "keep_spawned"}}}},
	} {
		t.Run(name, func(t *testing.T) {
			f := startArms(t, "")
			count := f.View().Len()
			f.Step(300)
			edit(t, f, fmt.Sprintf("edits {entity: %d, remove {}} edits {entity: %d, remove {}}", f.Entity("a"), f.Entity("stroller")))
			edit(t, f, "action: UNDO")
			resetBy(f, reset)
			if f.Step(99); f.View().Len() != count {
				t.Errorf("there are %d entities, want %d", f.View().Len(), count)
			}
			expectAlike(t, f, armsAfter(t, 100), 0, "a", "b", "stroller")
		})
	}
}

func TestASpawnedActorIsResetToTheStartOfItsPath(t *testing.T) {
	f := servertest.Start(t, server.Config{SDF: servertest.World("")})
	f.Request("/world/w/create", &msgs.EntityFactory{From: &msgs.EntityFactory_Sdf{Sdf: `<sdf version="1.11">` + stroller + `</sdf>`}})
	f.Step(500)
	resetBy(f, &msgs.WorldReset{ModelOnly: true})
	f.Step(99)
	expectAlike(t, f, armsAfter(t, 100), 0, "stroller")
}

func TestResettingAModelTakesAwayWhatItBeganWithout(t *testing.T) {
	f := servertest.Start(t, server.Config{SDF: servertest.World(
		`<model name="m"><link name="l"><visual name="v"><geometry><box/></geometry></visual></link></model>`)})
	model, visual := f.Entity("m"), f.Entity("m::l::v")
	edit(t, f, fmt.Sprintf("edits {entity: %d, is_static: true} edits {entity: %[1]d, color {r: 1, a: 1}}", model))
	resetBy(f, &msgs.WorldReset{ModelOnly: true})
	if static, painted := component.Static.Has(f.View(), model), component.Material.Has(f.View(), visual); static || painted {
		t.Errorf("static is %v and painted %v, want neither", static, painted)
	}
}
