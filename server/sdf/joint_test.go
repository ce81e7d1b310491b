package sdf_test

import (
	"math"
	"testing"

	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/spatial"
)

func joint(t *testing.T, kind, body string) *sdf.Joint {
	t.Helper()
	return parse(t, inJoint(kind, body)).Model.Joints[0]
}

func TestAxisSettings(t *testing.T) {
	const limit = `<axis><xyz>0 3 4</xyz><limit><lower>-1</lower><upper>2</upper><effort>3</effort><velocity>4</velocity></limit>
		<dynamics><damping>5</damping><friction>6</friction><spring_stiffness>7</spring_stiffness><spring_reference>8</spring_reference></dynamics></axis>`
	want := sdf.Axis{
		Direction: spatial.V(0, 0.6, 0.8), Lower: -1, Upper: 2, Effort: 3, Velocity: 4,
		Damping: 5, Friction: 6, SpringStiffness: 7, SpringReference: 8,
	}
	expectEqual(t, joint(t, "revolute", limit).Axes[0], want)
	want.Lower, want.Upper = math.Inf(-1), math.Inf(1)
	expectEqual(t, joint(t, "continuous", limit).Axes[0], want)
}

func TestEverySpellingOfNoLimit(t *testing.T) {
	for _, limit := range []string{
		"",
		"<lower>-1e16</lower><upper>1e+16</upper><effort>-1</effort><velocity>-1</velocity>",
		"<lower>-inf</lower><upper>inf</upper><effort>inf</effort><velocity>INF</velocity>",
		"<lower>-1.79769e+308</lower><upper>1.79769e+308</upper>",
	} {
		expectEqual(t, joint(t, "prismatic", "<axis><limit>"+limit+"</limit></axis>").Axes[0], sdf.FreeAxis(spatial.V(0, 0, 1)))
	}
}

func TestAxisFrameByVersion(t *testing.T) {
	inJointFrame, inModelFrame := spatial.V(1, 0, 0), spatial.V(0, -1, 0)
	const xyz = "<xyz>1 0 0</xyz>"
	for _, c := range []struct {
		version, axis string
		want          spatial.Vec3
	}{
		{"1.4", xyz, inModelFrame},
		{"1.5", xyz, inJointFrame},
		{"1.5", xyz + "<use_parent_model_frame>1</use_parent_model_frame>", inModelFrame},
		{"1.6", xyz + "<use_parent_model_frame>True</use_parent_model_frame>", inModelFrame},
		{"1.6", xyz + "<use_parent_model_frame>false</use_parent_model_frame>", inJointFrame},
		{"1.7", xyz, inJointFrame},
		{"1.10", `<xyz expressed_in="__model__">1 0 0</xyz>`, inModelFrame},
	} {
		model := parse(t, inSDF(c.version, `<model name="m"><pose>0 0 0 1 1 1</pose>
			<link name="b"><pose>0 0 0 0 0 1.5707963267948966</pose></link>
			<joint name="j" type="revolute"><parent>world</parent><child>b</child><axis>`+c.axis+`</axis></joint></model>`)).Model
		expectEqual(t, model.Joints[0].Axes[0].Direction, c.want)
	}
	expectOne(t, inJoint("revolute", "<axis><use_parent_model_frame>1</use_parent_model_frame></axis>"), problem.Warning, "expressed_in")
}

func TestJointEndsMayBeFramesAndModels(t *testing.T) {
	world := parse(t, inWorld(`
		<frame name="hook"/>
		<model name="crane"><link name="boom"/></model>
		<model name="load"><model name="box"><link name="lid"><pose>0 0 5 0 0 0</pose></link>
			<frame name="eye" attached_to="lid"><pose degrees="true">1 0 0 0 0 90</pose></frame></model></model>
		<joint name="sling" type="ball"><parent>crane</parent><child>load::box::eye</child><pose>2 0 0 0 0 0</pose></joint>
		<joint name="anchor" type="fixed"><parent>hook</parent><child>crane::__model__</child></joint>`)).World
	sling, anchor := world.Joints[0], world.Joints[1]
	expectEqual(t, []string{sling.Parent, sling.Child, anchor.Parent, anchor.Child},
		[]string{"crane::boom", "load::box::lid", sdf.WorldFrame, "crane::boom"})
	expectEqual(t, sling.Pose, yawed(1, 2, 0, 90))
}

func TestScrewPitchInBothSpellings(t *testing.T) {
	for body, want := range map[string]float64{
		"": 1,
		"<screw_thread_pitch>0.2</screw_thread_pitch><thread_pitch>5</thread_pitch>": 0.2,
		"<thread_pitch>4</thread_pitch>":                                             -math.Pi / 2,
	} {
		expectEqual(t, joint(t, "screw", body).ThreadPitch, want)
	}
}

func TestGearboxAndMimic(t *testing.T) {
	joints := parse(t, inModel(`<link name="case"/><link name="a"/><link name="b"/>
		<joint name="gears" type="gearbox"><parent>a</parent><child>b</child>
			<gearbox_ratio>-3</gearbox_ratio><gearbox_reference_body>case</gearbox_reference_body></joint>
		<joint name="follower" type="revolute"><parent>case</parent><child>a</child>
			<axis><mimic joint="n::leader" axis="axis2"><multiplier>2</multiplier><offset>3</offset><reference>4</reference></mimic></axis></joint>
		<model name="n"><link name="c"/>
			<joint name="leader" type="universal"><parent>world</parent><child>c</child><axis2><xyz>1 0 0</xyz></axis2></joint></model>`)).Model.Joints
	if gears := joints[0]; gears.GearboxRatio != -3 || gears.GearboxReference != "case" {
		t.Errorf("gearbox = %+v", gears)
	}
	expectEqual(t, joints[1].Axes[0].Mimic, sdf.Mimic{Joint: "n::leader", Axis: 1, Multiplier: 2, Offset: 3, Reference: 4})
}

func TestFixedJointMayHaveAZeroAxis(t *testing.T) {
	expectEqual(t, joint(t, "fixed", "<axis><xyz>0 0 0</xyz></axis>").Axes[0].Direction, spatial.V(0, 0, 1))
}
