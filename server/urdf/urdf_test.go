package urdf_test

import (
	"math"
	"testing"

	"github.com/pergola-sim/pergola/server"
	"github.com/pergola-sim/pergola/server/internal/servertest"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/server/urdf"
	"github.com/pergola-sim/pergola/server/xmlfile"
)

func TestLinkWithOnlyAMergedMassSwingsToRest(t *testing.T) {
	f := servertest.Start(t, server.Config{File: "testdata/massless-link.sdf"})
	f.Step(4000)
	for name, want := range map[string]spatial.Vec3{"lever::arm": spatial.V(0, 0, 1), "lever::tip": spatial.V(0.4, 0, 0.7)} {
		if got := f.Pose(name).Position; got.Sub(want).Length() > 0.01 {
			t.Errorf("%s is at %v, want %v", name, got, want)
		}
	}
	f.Expect()
}

func TestRobotCanBeCreatedWhileTheWorldRuns(t *testing.T) {
	f := servertest.Start(t, server.Config{SDF: servertest.World("<gravity>0 0 0</gravity>")})
	request := &msgs.EntityFactory{From: &msgs.EntityFactory_Sdf{Sdf: pair("continuous", sideways)}}
	if !servertest.Ask[*msgs.Boolean](f, "/world/w/create/blocking", request).GetData() {
		t.Fatal(f.Problems())
	}
	expectEqual(t, f.Pose("r::b"), turned(1, 0, 1))
}

func TestRobotCanBeIncludedLikeAModel(t *testing.T) {
	document, problems := loader.Parse([]byte(`<sdf version="1.12"><model name="m">
		<include merge="true"><uri>massless-link.urdf</uri><placement_frame>weight</placement_frame><pose/></include>
		<link name="tag"><pose relative_to="tip"/></link></model></sdf>`), "testdata/m.sdf")
	if len(problems) > 0 {
		t.Fatal(problems)
	}
	expectEqual(t, document.Model.Links[2].Pose.Position, spatial.V(0, 0, 0.2))
}

func TestMovingJoints(t *testing.T) {
	const dynamics = `<dynamics damping="5" friction="6"/>`
	want := sdf.Axis{Direction: spatial.V(1, 0, 0), Lower: -1, Upper: 2, Effort: 3, Velocity: 4, Damping: 5, Friction: 6}
	model := load(t, pair("prismatic", sideways+limit+dynamics))
	expectEqual(t, model.Joints[0].Axes[0], want)
	expectEqual(t, []spatial.Pose{model.Links[1].Pose, model.Joints[0].Pose}, []spatial.Pose{turned(1, 0, 1), spatial.Identity()})

	want.Direction, want.Lower, want.Upper, want.SpringStiffness = spatial.V(0, 0, -1), math.Inf(-1), math.Inf(1), 7
	model = load(t, pair("continuous", `<axis xyz="0 0 -2"/>`+limit+dynamics, gazebo("j", "<springStiffness>7</springStiffness>")))
	expectEqual(t, model.Joints[0].Axes[0], want)

	model = load(t, pair("floating", sideways))
	if len(model.Joints) > 0 || len(model.Links) != 2 {
		t.Errorf("a floating joint gave %+v", model)
	}
}

func TestMimic(t *testing.T) {
	model := load(t, pair("continuous", `<mimic joint="k" multiplier="-2" offset="0.5"/>`,
		link("c", unitMass), joint("k", "revolute", "a", "c", limit)))
	expectEqual(t, model.Joints[0].Axes[0].Mimic, sdf.Mimic{Joint: "k", Multiplier: -2, Offset: 0.5})
}

func TestFixedJointsMergeTheirLinksWithGazebosNames(t *testing.T) {
	collision := "<collision>" + ball + "</collision>"
	model := load(t, robot(
		link("base", collision),
		link("mast", unitMass+collision), joint("z_mast", "fixed", "base", "mast", sideways),
		link("eye", unitMass+`<collision name="lens">`+sideways+ball+`</collision>`), joint("to_eye", "fixed", "mast", "eye", sideways),
		link("base_plate", collision), joint("a_plate", "fixed", "base", "base_plate", ""),
		link("flag", unitMass), joint("pivot", "continuous", "eye", "flag", sideways),
		gazebo("eye", `<sensor name="s" type="camera"><pose degrees="true">0 1 0 0 0 90</pose></sensor>`)))

	base, flag := model.Links[0], model.Links[1]
	poses := map[string]spatial.Pose{}
	for _, c := range base.Collisions {
		poses[c.Name] = c.Pose
	}
	expectEqual(t, poses, map[string]spatial.Pose{
		"base_collision":                          turned(0, 0, 0),
		"base_plate_collision_1":                  turned(0, 0, 0),
		"base_fixed_joint_lump__mast_collision_2": turned(1, 0, 1),
		"base_fixed_joint_lump__lens_collision_3": turned(0, 1, 3),
	})
	expectEqual(t, base.Inertial, sdf.Inertial{Mass: 2, Pose: spatial.At(1, 0.5, 0), Inertia: spatial.Diagonal(spatial.V(2.5, 2, 2.5))})
	expectEqual(t, []spatial.Pose{flag.Pose, base.Sensors[0].Pose}, []spatial.Pose{turned(0, 1, 3), turned(1, 0, 3)})
	if len(model.Links) != 2 || len(model.Joints) != 1 || model.Joints[0].Parent != "base" {
		t.Errorf("got %+v", model)
	}
}

func TestFixedJointsCanBeKept(t *testing.T) {
	const preserve, lock = "<preserveFixedJoint>true</preserveFixedJoint>", `<disableFixedJointLumping value="yes"/>`
	for body, want := range map[string]sdf.JointType{preserve: sdf.Fixed, lock: sdf.Revolute, lock + preserve: sdf.Fixed} {
		j := load(t, pair("fixed", "", gazebo("j", body))).Joints[0]
		if j.Type != want || want == sdf.Revolute && (j.Axes[0].Lower != 0 || j.Axes[0].Upper != 0) {
			t.Errorf("%s gave %+v", body, j)
		}
	}
}

func TestLinkFixedToTheWorldNeedsNoMass(t *testing.T) {
	model := load(t, robot(link("world", ""), link("base", ""), joint("bolt", "fixed", "world", "base", sideways),
		link("arm", unitMass), joint("j", "continuous", "base", "arm", sideways)))
	expectEqual(t, []string{model.Joints[0].Parent, model.Joints[1].Parent}, []string{sdf.WorldFrame, "base"})
	expectEqual(t, model.Links[1].Pose, turned(1, 1, 2))
}

func TestExtensionsReachOnlyTheShapesOfTheirOwnLink(t *testing.T) {
	shapes := "<collision>" + ball + "</collision><visual>" + ball + "</visual>"
	model := load(t, robot(link("body", unitMass+shapes), link("caster", shapes), joint("j", "fixed", "body", "caster", ""),
		gazebo("caster", `<mu1 value="0"/><mu2>0.1</mu2><kp>1e6</kp><material>Gazebo/Red</material><turnGravityOff>yes</turnGravityOff>
			<collision><surface><bounce><restitution_coefficient>0.5</restitution_coefficient></bounce></surface></collision>
			<visual><transparency>0.25</transparency></visual>`)))
	body := model.Links[0]
	expectEqual(t, body.Collisions[0].Surface, sdf.DefaultSurface())
	expectEqual(t, body.Collisions[1].Surface, sdf.Surface{Mu2: 0.1, Restitution: 0.5, CollideBitmask: 0xffff})
	if own, caster := body.Visuals[0], body.Visuals[1]; body.Gravity || own.Material != nil ||
		caster.Material.Diffuse != (sdf.Color{R: 1, A: 1}) || caster.Transparency != 0.25 {
		t.Errorf("got %+v and %+v", own, caster)
	}
}

func TestExtensionsOfTheWholeRobot(t *testing.T) {
	model := load(t, robot(link("a", ""), link("b", ""), joint("j", "continuous", "a", "b", ""), sideways,
		`<transmission name="t"/><gazebo><static>true</static>
		<plugin filename="p" name="n"><gain>2</gain></plugin>
		<joint name="loop" type="ball"><parent>world</parent><child>b</child></joint></gazebo>`))
	plugin := model.Plugins[0].Element
	if !model.Static || len(model.Links) != 2 || len(model.Joints) != 2 || plugin.Child("gain").Text() != "2" || plugin.Place().String() != "r.urdf:2" {
		t.Errorf("got %+v", model)
	}
	expectEqual(t, model.Pose, turned(1, 0, 1))
}

func TestShapesAndColours(t *testing.T) {
	visual := func(shape, material string) string {
		return "<visual><geometry>" + shape + "</geometry>" + material + "</visual>"
	}
	visuals := load(t, robot(`<material name="own"><color rgba="0.4 0.2 0.9 0.5"/></material>`, link("a", unitMass+
		visual(`<box size="1 2 3"/>`, `<material name="own"/>`)+
		visual(`<cylinder radius="1" length="2"/>`, `<material name="later"/>`)+
		visual(`<capsule radius="3" length="4"/>`, `<material name="later"><color rgba="0 0.8 0 1"/></material>`)))).Links[0].Visuals
	for i, want := range []sdf.Geometry{
		{Shape: sdf.Box, Size: spatial.V(1, 2, 3)}, {Shape: sdf.Cylinder, Radius: 1, Length: 2}, {Shape: sdf.Capsule, Radius: 3, Length: 4},
	} {
		if visuals[i].Geometry != want {
			t.Errorf("got %+v, want %+v", visuals[i].Geometry, want)
		}
	}
	expectEqual(t, []sdf.Color{visuals[0].Material.Diffuse, visuals[1].Material.Ambient}, []sdf.Color{{R: 0.5, G: 0.25, B: 1, A: 0.5}, {G: 1, A: 1}})
}

func TestOverlayKeepsEveryURIOfAScript(t *testing.T) {
	document, err := xmlfile.Parse([]byte(robot(link("a", unitMass+"<visual>"+ball+"</visual>"),
		gazebo("a", `<visual><material><script><uri>scripts</uri><uri>pictures</uri><name>Own</name></script></material></visual>`))), "r.urdf")
	if err != nil {
		t.Fatal(err)
	}
	converted, _ := urdf.Convert(document.Roots()[0])
	script := converted.Child("model").Child("link").Child("visual").Child("material").Child("script")
	expectEqual(t, xmlfile.NewReader(script).Strings("uri"), []string{"scripts", "pictures"})
}
