package sdf_test

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/spatial"
)

func TestPosesResolveThroughEveryKindOfFrame(t *testing.T) {
	world := parse(t, inWorld(`
		<light name="lamp"><pose relative_to="m::inner::c">0 0 1 0 0 0</pose></light>
		<model name="m">
			<pose relative_to="dock">1 0 0 0 0 0</pose>
			<link name="b"><pose relative_to="hinge">0 0 1 0 0 0</pose>
				<visual name="v"><pose relative_to="__model__"/><geometry><box/></geometry></visual>
			</link>
			<joint name="hinge" type="fixed"><parent>a</parent><child>b</child><pose relative_to="tip"/></joint>
			<frame name="tip" attached_to="a"><pose>0 2 0 0 0 0</pose></frame>
			<link name="a"><pose degrees="true">0 0 0 0 0 90</pose></link>
			<model name="inner"><pose relative_to="b"/><link name="c"><pose>1 0 0 0 0 0</pose></link></model>
		</model>
		<frame name="dock"><pose degrees="true">10 0 0 0 0 90</pose></frame>`)).World

	expectEqual(t, linkPoses(world.Models...), map[string]spatial.Pose{
		"m::a": yawed(10, 1, 0, 180), "m::b": yawed(10, -1, 1, 180), "m::inner::c": yawed(9, -1, 1, 180),
	})
	model := world.Models[0]
	expectEqual(t, world.Lights[0].Pose, yawed(9, -1, 2, 180))
	expectEqual(t, model.Joints[0].Pose, spatial.At(0, 0, -1))
	expectEqual(t, model.Links[0].Pose.Mul(model.Links[0].Visuals[0].Pose), spatial.Identity())
}

// Each link is written relative to a random other frame, in random order, and must
// come out where the test put it.
func TestAnyTreeOfFramesGivesThePosesThatItWasMadeFrom(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		value := rapid.Float64Range(-3, 3)
		names, poses := []string{"__model__"}, []spatial.Pose{spatial.Identity()}
		want := map[string]spatial.Pose{}
		var elements []string
		for i := range rapid.IntRange(1, 12).Draw(rt, "count") {
			v := rapid.SliceOfN(value, 6, 6).Draw(rt, "pose")
			pose := spatial.Pose{Position: spatial.V(v[0], v[1], v[2]), Rotation: spatial.RPY(v[3], v[4], v[5])}
			base := rapid.IntRange(0, i).Draw(rt, "base")
			written := poses[base].Inverse().Mul(pose)
			p, q := written.Position, written.Rotation
			text := fmt.Sprintf(`<pose relative_to=%q rotation_format="quat_xyzw">%g %g %g %g %g %g %g</pose>`,
				names[base], p.X, p.Y, p.Z, q.X, q.Y, q.Z, q.W)
			name := fmt.Sprint("f", i)
			if rapid.Bool().Draw(rt, "nested") {
				text = fmt.Sprintf(`<model name=%q placement_frame="l">%s<link name="l"><pose>1 2 3 1 1 1</pose></link></model>`, name, text)
				name += "::l"
			} else {
				text = fmt.Sprintf(`<link name=%q>%s</link>`, name, text)
			}
			names, poses, elements = append(names, name), append(poses, pose), append(elements, text)
			want["m::"+name] = pose
		}
		body := strings.Join(rapid.Permutation(elements).Draw(rt, "order"), "")
		expectEqual(t, linkPoses(parse(t, inModel(body)).Model), want)
	})
}

func TestCanonicalLink(t *testing.T) {
	const nested = `<model name="empty"><static>1</static></model><model name="n" canonical_link="y"><link name="x"/><link name="y"/></model>`
	for body, want := range map[string]string{
		`<model name="m">` + nested + `<link name="a"/><link name="b"/></model>`:         "a",
		`<model name="m" canonical_link="b"><link name="a"/><link name="b"/></model>`:    "b",
		`<model name="m" canonical_link="n::x">` + nested + `<link name="a"/></model>`:   "n::x",
		`<model name="m">` + nested + `</model>`:                                         "n::y",
		`<model name="m"><static>true</static><frame name="only_a_landmark"/>  </model>`: "",
	} {
		if got := parse(t, inSDF("1.12", body)).Model.CanonicalLink; got != want {
			t.Errorf("%s: got %q, want %q", body, got, want)
		}
	}
}

func TestStaticReachesNestedModels(t *testing.T) {
	model := parse(t, inModel(`<model name="n"><static>false</static><link name="l"/></model><static>true</static>`)).Model
	if !model.Models[0].Static {
		t.Error("the nested model is not static")
	}
}

func TestCyclesAreRefusedWithTheirChain(t *testing.T) {
	for body, chain := range map[string]string{
		`<link name="a"><pose relative_to="b"/></link><link name="b"><pose relative_to="a"/></link>`: "a -> b -> a",
		`<link name="l"/><frame name="a" attached_to="b"/><frame name="b" attached_to="a"/>`:         "a -> b -> a",
		`<link name="l"/><frame name="a" attached_to="a"><pose relative_to="l"/></frame>`:            "a -> a",
		`<model name="n"><pose relative_to="n::l"/><link name="l"/></model>`:                         "n -> n",
		`<link name="a"><pose relative_to="j"/></link>
		<joint name="j" type="fixed"><parent>world</parent><child>a</child></joint>`: "j -> a -> j",
	} {
		expectOne(t, inModel(body), problem.Error, "cycle", chain)
	}
}

func TestLongChainOfFrames(t *testing.T) {
	const count = 5000
	var body strings.Builder
	for i := range count {
		fmt.Fprintf(&body, `<frame name="f%d" attached_to="f%d"><pose>1 0 0 0 0 0</pose></frame>`, i, i+1)
	}
	fmt.Fprintf(&body, `<frame name="f%d"/><link name="l"><pose relative_to="f0"/></link>`, count)
	expectEqual(t, parse(t, inModel(body.String())).Model.Links[0].Pose, spatial.At(count, 0, 0))
}
