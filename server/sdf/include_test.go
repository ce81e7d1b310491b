package sdf_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/spatial"
)

const arm = `<sdf version="1.9"><model name="arm"><pose>0 0 7 0 0 0</pose>
	<link name="base"/>
	<link name="hand"><pose>1 0 0 0 0 0</pose></link>
	<frame name="grip" attached_to="hand"><pose degrees="true">1 0 0 0 0 90</pose></frame>
	<joint name="wrist" type="revolute"><parent>__model__</parent><child>hand</child>
		<axis><xyz expressed_in="__model__">1 0 0</xyz></axis></joint>
	<plugin filename="own"/>
</model></sdf>`

func withArm(t *testing.T) {
	t.Helper()
	inFolderWith(t, map[string]string{
		"models/arm/model.config": `<model><sdf version="1.9">arm.sdf</sdf></model>`,
		"models/arm/arm.sdf":      arm,
		"sun.sdf":                 inSDF("1.5", `<light name="sun" type="directional"><pose>0 0 9 0 0 0</pose></light>`),
		"world.sdf":               inWorld(""),
	})
}

func TestIncludeOverrides(t *testing.T) {
	withArm(t)
	document := parse(t, inWorld(`
		<include><uri>model://arm</uri></include>
		<include><uri>models/arm/arm.sdf</uri><name>moved</name><pose relative_to="arm::hand">0 1 0 0 0 0</pose>
			<static>true</static><plugin filename="added"/></include>
		<model name="cell"><include><uri>model://arm</uri><placement_frame>grip</placement_frame><pose>5 5 5 0 0 0</pose></include></model>
		<include><uri>sun.sdf</uri></include>
		<include><uri>sun.sdf</uri><name>moon</name><pose>1 2 3 0 0 0</pose></include>`))
	world := document.World
	expectEqual(t, linkPoses(world.Models...), map[string]spatial.Pose{
		"arm::base": spatial.At(0, 0, 7), "arm::hand": spatial.At(1, 0, 7),
		"moved::base": spatial.At(1, 1, 7), "moved::hand": spatial.At(2, 1, 7),
		"cell::arm::base": yawed(5, 7, 5, -90), "cell::arm::hand": yawed(5, 6, 5, -90),
	})
	first, moved := world.Models[0], world.Models[1]
	if first.Static || !moved.Static || len(first.Plugins) != 1 || moved.Plugins[1].Filename != "added" || moved.Include.Place().Line != 3 {
		t.Errorf("first = %+v\nmoved = %+v", first, moved)
	}
	if first.Element != moved.Element {
		t.Error("the file was parsed twice")
	}
	expectEqual(t, []spatial.Pose{world.Lights[0].Pose, world.Lights[1].Pose}, []spatial.Pose{spatial.At(0, 0, 9), spatial.At(1, 2, 3)})
	expectEqual(t, filepath.ToSlash(strings.Join(document.Files, " ")), "test.sdf models/arm/arm.sdf models/arm/model.config sun.sdf")
}

func TestPlacementFrameInAWorldCountsTwiceAsInGazebo(t *testing.T) {
	withArm(t)
	const follower = `<model name="f"><pose relative_to="arm::grip"/><link name="l"/></model>`
	world := expectOne(t, inWorld(`<include><uri>model://arm</uri><placement_frame>grip</placement_frame><pose>5 5 5 0 0 0</pose></include>`+follower),
		problem.Warning, "twice", "<pose>5 7 5 0 0 -1.570796327</pose>").World
	expectEqual(t, world.Models[0].Pose, yawed(7, 7, 5, 180))
	expectEqual(t, world.Models[1].Pose, spatial.At(5, 5, 5))

	parse(t, inWorld(`<include><uri>model://arm</uri><placement_frame>base</placement_frame><pose/></include>`))
}

func TestMergedModelLendsItsMembers(t *testing.T) {
	withArm(t)
	model := parse(t, inModel(`
		<include merge="true"><uri>model://arm</uri><placement_frame>grip</placement_frame><pose relative_to="post"/></include>
		<link name="post"><pose>0 0 1 0 0 0</pose></link>
		<link name="tag"><pose relative_to="_merged__arm__model__"/></link>
		<joint name="weld" type="fixed"><parent>post</parent><child>grip</child></joint>`)).Model
	expectEqual(t, linkPoses(model), map[string]spatial.Pose{
		"m::post": spatial.At(0, 0, 1), "m::hand": yawed(0, 1, 1, -90), "m::base": yawed(0, 2, 1, -90), "m::tag": yawed(0, 2, 1, -90),
	})
	wrist, weld := model.Joints[0], model.Joints[1]
	expectEqual(t, []string{model.CanonicalLink, wrist.Parent, weld.Child, model.Plugins[0].Filename}, []string{"base", "base", "hand", "own"})
	expectEqual(t, wrist.Axes[0].Direction, spatial.V(1, 0, 0))
}

func TestMergeIntoAWorld(t *testing.T) {
	inFolderWith(t, map[string]string{"cell.sdf": inModel(`<model name="table"><pose>1 0 0 0 0 0</pose><link name="top"/></model>
		<joint name="bolt" type="fixed"><parent>world</parent><child>table::top</child></joint>`)})
	world := parse(t, inWorld(`<include merge="true"><uri>cell.sdf</uri><pose>0 2 0 0 0 0</pose></include>`)).World
	expectEqual(t, linkPoses(world.Models...), map[string]spatial.Pose{"table::top": spatial.At(1, 2, 0)})
	expectEqual(t, world.Joints[0].Child, "table::top")
}

func TestFileMayBeOneIncludeOrAFolder(t *testing.T) {
	withArm(t)
	expectEqual(t, parse(t, inSDF("1.9", `<include><uri>model://arm</uri><name>spawned</name></include>`)).Model.Name, "spawned")
	if document, problems := loader.Load("models/arm"); len(problems) > 0 || document.Model.Name != "arm" {
		t.Error(problems)
	}
}

func TestManifestChoosesTheHighestVersion(t *testing.T) {
	inFolderWith(t, map[string]string{
		"a/model.config": `<model><sdf version="1.9">old.sdf</sdf><sdf version="1.10">new.sdf</sdf><sdf version="1.4">old.sdf</sdf></model>`,
		"a/new.sdf":      inLink(""),
		"b/model.config": "<model>\n<sdf version='1.13'>new.sdf</sdf></model>",
		"c/model.config": "<model>\n<sdf version='1.9'>absent.sdf</sdf></model>",
		"d/model.config": "\n<model/>",
		"e/model.config": "\n<model>",
	})
	parse(t, inWorld(`<include><uri>model://a</uri></include>`))
	for folder, message := range map[string]string{"b": "newest known is 1.12", "c": "absent.sdf", "d": "names no SDF file", "e": "never closed"} {
		_, problems := loader.Parse([]byte(inWorld(`<include><uri>`+folder+`</uri></include>`)), "test.sdf")
		if len(problems) != 2 || problems[1].Place != (problem.Place{File: filepath.Join(folder, "model.config"), Line: 2}) ||
			!strings.Contains(problems[1].Message, message) {
			t.Errorf("%s: got %v, want %q", folder, problems, message)
		}
	}
}

func TestBadIncludesAreRefusedWithoutFurtherErrors(t *testing.T) {
	withArm(t)
	const uri = "<uri>model://arm</uri>"
	for body, message := range map[string]string{
		`<include/>`: "needs a <uri>",
		`<include><uri>model://absent</uri></include>
		<joint name="j" type="fixed"><parent>world</parent><child>absent::base</child></joint>`: "GZ_SIM_RESOURCE_PATH",
		`<include><uri>https://fuel.example/1.0/o/models/m</uri></include>`:                   "Fuel cache",
		`<include><uri>world.sdf</uri></include>`:                                             "has <world>",
		`<include>` + uri + `</include><include>` + uri + `</include>`:                        "give the <include> a <name>",
		`<include>` + uri + `<name>a::b</name></include>`:                                     "kept for scopes",
		`<include>` + uri + `<placement_frame>grop</placement_frame><pose/></include>`:        `did you mean "grip"?`,
		`<include merge="true"><uri>sun.sdf</uri></include>`:                                  "needs a <model>",
		`<include><uri>sun.sdf</uri></include><light name="sun" type="directional"> </light>`: "a name of its own",
	} {
		expectOne(t, inWorld(body), problem.Error, message)
	}
	expectOne(t, inModel(`<include>`+uri+`<placement_frame>grip</placement_frame></include>`), problem.Error, "needs a <pose>")
	expectOne(t, inModel(`<link name="hand"/><include merge="true">`+uri+`</include>`), problem.Error, `"hand" is also the <link> at test.sdf:1`)
}

func TestProblemInAnIncludedFileIsReportedOnce(t *testing.T) {
	inFolderWith(t, map[string]string{"bad.sdf": inLink("\n<gravity>up</gravity>")})
	expectOne(t, inWorld(`<include><uri>bad.sdf</uri><name>one</name></include><include><uri>bad.sdf</uri><name>two</name></include>`),
		problem.Error, "bad.sdf:2: error: one::l: <gravity>")
}

func TestIncludeCycleIsRefusedWithItsChain(t *testing.T) {
	inFolderWith(t, map[string]string{
		"a.sdf": inModel(`<include><uri>b.sdf</uri></include>`),
		"b.sdf": inModel(`<include><uri>./a.sdf</uri></include>`),
	})
	expectOne(t, inWorld(`<include><uri>a.sdf</uri></include>`), problem.Error, "a.sdf -> b.sdf -> a.sdf")
}

func TestIncludesCannotMultiplyWithoutBound(t *testing.T) {
	const depth = 40
	files := map[string]string{fmt.Sprint(depth): inLink(strings.Repeat("<gz:padding/>", 1000))}
	for i := range depth {
		files[fmt.Sprint(i)] = inModel(fmt.Sprintf(
			`<include><uri>%[1]d</uri><name>a</name></include><include><uri>%[1]d</uri><name>b</name></include>`, i+1))
	}
	inFolderWith(t, files)
	expectOne(t, inWorld(`<include><uri>0</uri></include>`), problem.Error, "past the limit")
}
