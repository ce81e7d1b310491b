package sdf_test

import (
	"testing"

	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/spatial"
)

func withParams(t *testing.T, params string) string {
	t.Helper()
	inFolderWith(t, map[string]string{"cart.sdf": inLink(`<pose>1 0 0 0 0 0</pose><inertial><mass>2</mass></inertial>
		<collision name="part"><geometry><box/></geometry></collision>
		<visual name="part"><geometry><box/></geometry><transparency>0.5</transparency><cast_shadows>0</cast_shadows></visual>
		<sensor name="old" type="imu"/>`)})
	return inWorld(`<include><uri>cart.sdf</uri><experimental:params>` + params + `</experimental:params></include>
		<include><uri>cart.sdf</uri><name>plain</name></include>`)
}

func TestIncludeParamsChangeOnlyTheirOwnCopy(t *testing.T) {
	models := parse(t, withParams(t, `
		<link element_id="" action="add" name="trailer"/>
		<sensor element_id="l" action="add" name="new" type="camera"/>
		<sensor element_id="l::old" action="remove"/>
		<visual element_id="l::part" action="remove"><transparency/></visual>
		<link element_id="l" action="modify"><inertial><mass>5</mass></inertial><gravity>false</gravity></link>
		<collision element_id="l::part"><geometry action="replace"><sphere/></geometry></collision>`)).World.Models
	changed, plain := models[0].Links[0], models[1].Links[0]
	if len(models[0].Links) != 2 || len(changed.Sensors) != 1 || changed.Sensors[0].Name != "new" || changed.Inertial.Mass != 5 || changed.Gravity ||
		changed.Pose != spatial.At(1, 0, 0) || changed.Collisions[0].Geometry.Shape != sdf.Sphere ||
		changed.Visuals[0].Transparency != 0 || changed.Visuals[0].CastShadows {
		t.Errorf("changed = %+v", changed)
	}
	if plain.Sensors[0].Name != "old" || plain.Inertial.Mass != 2 {
		t.Errorf("plain = %+v", plain)
	}
}

func TestBadIncludeParamsNameTheirOwnLine(t *testing.T) {
	for params, message := range map[string]string{
		`<link action="remove"/>`:                                      "needs an element_id",
		`<visual element_id="l::old" action="remove"/>`:                "names no such element",
		`<link element_id="l" action="delete"/>`:                       "expected add, modify, remove or replace",
		`<sensor element_id="l" action="add" name="old" type="imu"/>`:  "a name of its own",
		`<link element_id="l" action="modify"><pose>1 2</pose></link>`: "<pose> needs 6 values",
	} {
		expectOne(t, withParams(t, "\n"+params), problem.Error, "test.sdf:2:", message)
	}
	expectOne(t, withParams(t, "\n"+`<link element_id="l" action="remove"><light/></link>`), problem.Warning, "test.sdf:2:", "no such <light>")
}

func TestIncludeParamsChangeActorsAndLights(t *testing.T) {
	inFolderWith(t, map[string]string{
		"crate.sdf": inSDF("1.12", crateActor),
		"lamp.sdf":  inSDF("1.12", `<light name="lamp" type="point"><intensity>2</intensity></light>`),
	})
	world := parse(t, inWorld(`<include><uri>crate.sdf</uri><experimental:params>
			<link element_id="body" action="modify"><pose>7 0 0 0 0 0</pose></link></experimental:params></include>
		<include><uri>lamp.sdf</uri><experimental:params>
			<cast_shadows element_id="" action="add">true</cast_shadows></experimental:params></include>`)).World
	expectEqual(t, world.Actors[0].Links[0].Pose, spatial.At(7, 0, 0))
	expectEqual(t, world.Lights[0].CastShadows, true)
}
