package sdf_test

import (
	"testing"
	"time"

	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/sdf"
)

const crateActor = `<actor name="crate"><pose>1 0 0 0 0 0</pose>
	<link name="body"><visual name="v"><geometry><box/></geometry></visual></link>
	<plugin filename="own" name="own"/>
	<script><loop>False</loop><delay_start>0.5</delay_start><trajectory id="0" type="any" tension="0.25">
		<waypoint><time>4</time><pose>9 9 9 0 0 0</pose></waypoint>
		<waypoint><time>1</time></waypoint>
		<waypoint><time>4</time><pose>3 4 12 0 0 0</pose></waypoint>
	</trajectory></script></actor>`

func TestActorAloneHasItsScriptInOrderOfTime(t *testing.T) {
	actor := parse(t, inSDF("1.12", crateActor)).Actor
	expectEqual(t, actor.Script, sdf.Script{AutoStart: true, Delay: time.Second / 2, Trajectories: []sdf.Trajectory{{
		Tension:   0.25,
		Waypoints: []sdf.Waypoint{{Pose: yawed(0, 0, 0, 0)}, {Time: 3 * time.Second, Pose: yawed(3, 4, 12, 0), Distance: 5}},
	}}})
	expectEqual(t, []string{actor.Name, actor.Links[0].Name, string(actor.Skin.Shape)}, []string{"crate", "body", "empty"})
}

func TestActorIsIncludedLikeAModel(t *testing.T) {
	inFolderWith(t, map[string]string{"crate.sdf": inSDF("1.6", crateActor)})
	world := parse(t, inWorld(`<frame name="door"><pose>0 5 0 0 0 0</pose></frame>
		<include><uri>crate.sdf</uri></include>
		<include><uri>crate.sdf</uri><name>other</name><pose relative_to="door"/><plugin filename="added" name="added"/></include>`)).World
	if len(world.Actors) != 2 || len(world.Models) != 0 {
		t.Fatalf("got %d actors and %d models", len(world.Actors), len(world.Models))
	}
	first, other := world.Actors[0], world.Actors[1]
	expectEqual(t, first.Pose, yawed(1, 0, 0, 0))
	expectEqual(t, other.Pose, yawed(0, 5, 0, 0))
	expectEqual(t, []string{other.Name, other.Plugins[0].Name, other.Plugins[1].Name}, []string{"other", "own", "added"})
	expectOne(t, inModel(`<link name="l"/><include><uri>crate.sdf</uri></include>`), problem.Error, "must be in a <world>")
}

func TestFaultsOfAnActor(t *testing.T) {
	inFolderWith(t, map[string]string{"cube.obj": cubeOBJ})
	in := func(body string) string { return inWorld(`<actor name="a">` + body + `</actor>`) }
	expectOne(t, in("<skin>\n<filename>gone.dae</filename></skin>"), problem.Error, `test.sdf:2: error: a: <filename> of <skin>: cannot find "gone.dae"`)
	expectOne(t, in("<script>\n<trajectory tension='2'><waypoint/></trajectory></script>"), problem.Error, "test.sdf:2", "tension")
	expectOne(t, in("<script><trajectory><waypoint>\n<time>-1</time></waypoint></trajectory></script>"), problem.Error, "test.sdf:2", "<time>")
	expectOne(t, in("<script>\n<trajectory/></script>"), problem.Warning, "test.sdf:2", "needs a <waypoint>")
	expectOne(t, in("<script>\n<lop>true</lop></script>"), problem.Warning, "did you mean <loop>?")
	expectOne(t, in("<skin><filename>cube.obj</filename></skin><animation name='walk'>\n<filename>cube.obj</filename></animation>"),
		problem.Warning, "test.sdf:2", "<animation> is not loaded", "the skin has no skeleton")
	expectOne(t, inWorld(`<actor name="a"/><actor name="a"/>`), problem.Error, "needs a name of its own")
}
