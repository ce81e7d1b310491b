package mujoco_test

import (
	"math"
	"os"
	"path/filepath"
	"testing"

	"github.com/pergola-sim/pergola/server"
	"github.com/pergola-sim/pergola/server/internal/servertest"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/physics/mujoco"
)

const (
	systems = `<plugin filename="gz-sim-physics-system" name="gz::sim::systems::Physics"><engine><filename>mujoco</filename></engine></plugin>` +
		`<plugin filename="gz-sim-user-commands-system" name="gz::sim::systems::UserCommands"/>`
	floor = `<model name="floor"><static>true</static><link name="l"><collision name="c"><geometry><plane/></geometry></collision></link></model>`
)

func crate(name, pose string) string {
	return `<model name="` + name + `"><pose>` + pose + `</pose><link name="l"><collision name="c">` +
		`<geometry><box><size>1 1 1</size></box></geometry></collision></link></model>`
}

func start(t *testing.T, children string) *servertest.Fixture {
	t.Helper()
	needLibrary(t)
	file := filepath.Join(t.TempDir(), "w.sdf")
	if err := os.WriteFile(file, []byte(servertest.World(systems+floor+children)), 0o600); err != nil {
		t.Fatal(err)
	}
	return servertest.Start(t, server.Config{File: file, Register: mujoco.Register})
}

func TestSpawnMoveRemoveAndReset(t *testing.T) {
	f := start(t, crate("low", "0 0 0.7 0.02 0 0.3")+crate("a&quot;/&gt;&lt;include file=&quot;x", "5 0 0.6 0 0 0"))
	rests := func(name string, height float64) {
		t.Helper()
		f.Step(1000)
		if z := f.Pose(name).Position.Z; !(math.Abs(z-height) < 1e-3) {
			t.Errorf("%s is at a height of %v, want %v", name, z, height)
		}
	}
	rests("low", 0.5)
	rests(`a"/><include file="x`, 0.5)
	first := f.Pose("low")

	f.Request("/world/w/create", &msgs.EntityFactory{From: &msgs.EntityFactory_Sdf{Sdf: `<sdf version="1.11">` + crate("high", "0 0 1.6 0 0 0") + `</sdf>`}})
	rests("high", 1.5)
	f.Request("/world/w/set_pose", &msgs.Pose{Name: "high", Position: &msgs.Vector3D{X: 5, Z: 1.6}})
	rests("high", 1.5)
	f.Request("/world/w/remove", &msgs.Entity{Id: uint64(f.Entity(`a"/><include file="x`))})
	rests("high", 0.5)

	f.Reset()
	if f.Step(2000); f.Pose("low") != first {
		t.Errorf("after a reset the crate ends at %v, and not at %v", f.Pose("low"), first)
	}
	f.Expect()
}

func TestWhatMuJoCoLacksIsAWarningWithItsLine(t *testing.T) {
	f := start(t, `<model name="m"><pose>0 0 5 0 0 0</pose>
		<link name="l"><inertial><fluid_added_mass><xx>1</xx></fluid_added_mass></inertial>
		<collision name="tip"><geometry><cone><radius>1</radius><length>1</length></cone></geometry></collision>
		<collision name="sheet"><geometry><plane/></geometry></collision>
		<collision name="notch"><geometry><polyline><height>1</height><point>0 0</point><point>1 1</point><point>2 0</point><point>1 3</point></polyline></geometry></collision>
		<collision name="wedge"><geometry><polyline><height>1</height><point>0 0</point><point>2 0</point><point>1 3</point></polyline></geometry></collision>
		<collision name="tyre"><geometry><sphere><radius>1</radius></sphere></geometry><surface><friction><ode><slip1>0.1</slip1></ode></friction></surface></collision>
		</link></model>`)
	f.Expect(
		"w.sdf:3: warning: m::l::tip: the round side of the <cone> is not loaded",
		"w.sdf:4: warning: m::l::sheet: the <plane> is not loaded",
		"w.sdf:5: warning: m::l::notch: the hollows of the <polyline> are not loaded",
		"w.sdf:2: warning: m::l: <fluid_added_mass> is not loaded",
		"w.sdf:7: warning: m::l::tyre: <slip1> and <slip2> are not loaded",
	)
	f.Step(100)
	if f.Expect(); f.Pose("m").Position.Z > 4.96 {
		t.Errorf("the model has not fallen: it is at %v", f.Pose("m").Position)
	}
}
