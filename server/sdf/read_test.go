package sdf_test

import (
	"math"
	"testing"
	"time"

	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/spatial"
)

func grey(level float64) sdf.Color { return sdf.Color{R: level, G: level, B: level, A: 1} }

func TestDefaultsOfTheSpecification(t *testing.T) {
	got := parse(t, inWorld(`<light name="lamp"/><model name="m"><link name="l">
		<collision name="c"><geometry><capsule/></geometry></collision>
		<visual name="v"><geometry><plane/></geometry><material/></visual>
		<sensor name="s" type="camera"/></link></model>`)).World
	origin := spatial.Identity()
	link := &sdf.Link{
		Name: "l", Pose: origin, Gravity: true, Inertial: sdf.Inertial{Mass: 1, Pose: origin, Inertia: diagonal(1, 1, 1)},
		Collisions: []*sdf.Collision{{
			Name: "c", Pose: origin, Geometry: sdf.Geometry{Shape: sdf.Capsule, Radius: 0.5, Length: 1},
			Surface: sdf.Surface{Mu: 1, Mu2: 1, CollideBitmask: 0xffff},
		}},
		Visuals: []*sdf.Visual{{
			Name: "v", Pose: origin, CastShadows: true, VisibilityFlags: math.MaxUint32,
			Geometry: sdf.Geometry{Shape: sdf.Plane, Normal: spatial.V(0, 0, 1), Size: spatial.V(1, 1, 0)},
			Material: &sdf.Material{Ambient: grey(0), Diffuse: grey(0), Specular: grey(0), Emissive: grey(0), Lighting: true},
		}},
		Sensors: []*sdf.Sensor{{Name: "s", Type: "camera", Pose: origin}},
	}
	expectEqual(t, got, &sdf.World{
		Name: "w", Gravity: spatial.V(0, 0, -9.8),
		Physics:  sdf.Physics{StepSize: time.Millisecond, RealTimeFactor: 1},
		Policies: sdf.Policies{IncludeServerConfigPlugins: true, IncludeGUIDefaultPlugins: true},
		Scene: sdf.Scene{
			Ambient: grey(0.4), Background: grey(0.7), Shadows: true, Grid: true,
			Fog: sdf.Fog{Type: sdf.NoFog, Color: grey(1), Start: 1, End: 100, Density: 1},
		},
		Models: []*sdf.Model{{Name: "m", Pose: origin, AllowSleep: true, CanonicalLink: "l", Links: []*sdf.Link{link}}},
		Lights: []*sdf.Light{{
			Name: "lamp", Type: sdf.PointLight, Pose: origin, On: true, Visualize: true, Intensity: 1, Diffuse: grey(1),
			Specular: grey(0.1), Direction: spatial.V(0, 0, -1), Attenuation: sdf.Attenuation{Range: 10, Constant: 1, Linear: 1},
		}},
	})
}

func TestWorldSettings(t *testing.T) {
	world := parse(t, inWorld(`
		<physics name="slow"><max_step_size>0.1</max_step_size></physics>
		<physics name="fast" default="true"><max_step_size>0.0003</max_step_size><real_time_factor>-1</real_time_factor></physics>
		<gz:policies><include_server_config_plugins>false</include_server_config_plugins></gz:policies>
		<scene><background>1 1 1</background><sky/><grid>0</grid><fog><type>linear</type><end>5</end></fog></scene>
		<gui><plugin filename="EntityTree"/></gui>
		<plugin filename="a" name="b"><anything/></plugin>`)).World
	expectEqual(t, world.Physics, sdf.Physics{StepSize: 300 * time.Microsecond})
	expectEqual(t, world.Policies, sdf.Policies{IncludeGUIDefaultPlugins: true})
	expectEqual(t, world.Scene, sdf.Scene{
		Ambient: grey(0.4), Background: grey(1), Shadows: true, Sky: true,
		Fog: sdf.Fog{Type: sdf.LinearFog, Color: grey(1), Start: 1, End: 5, Density: 1},
	})
	expectEqual(t, world.Plugins, []sdf.Plugin{{Filename: "a", Name: "b"}})
	if world.GUI.Child("plugin") == nil || world.Plugins[0].Element.Child("anything") == nil {
		t.Error("the elements are not kept")
	}
}

func TestGravityIsInPhysicsBefore16(t *testing.T) {
	const body = `<world name="w"><physics><gravity>0 0 -1</gravity></physics></world>`
	expectEqual(t, parse(t, inSDF("1.5", body)).World.Gravity.Z, -1)
	expectEqual(t, expectOne(t, inSDF("1.6", body), problem.Warning, "move it into <world>").World.Gravity.Z, -9.8)
}

func TestOldFilesMayShareNamesAndUseTheFrameAttribute(t *testing.T) {
	model := expectOne(t, inSDF("1.6", `<model name="m">
		<joint name="wheel" type="fixed"><parent>body</parent><child>wheel</child></joint>
		<link name="body"><pose frame="">1 0 0 0 0 0</pose></link>
		<link name="wheel"><pose frame="body">1 0 0 0 0 0</pose></link></model>`), problem.Note, "renamed").Model
	expectEqual(t, []string{model.Joints[0].Name, model.Joints[0].Child}, []string{"wheel_joint", "wheel"})
	expectEqual(t, model.Links[1].Pose, spatial.At(2, 0, 0))
}

func TestFlatNamesOfOldFilesBecomeNestedModels(t *testing.T) {
	model := parse(t, inSDF("1.6", `<model name="m">
		<link name="arm::base"/><link name="arm::hand::palm"><pose>1 0 0 0 0 0</pose></link><link name="cart"/>
		<joint name="arm::wrist" type="fixed"><parent>arm::base</parent><child>arm::hand::palm</child></joint>
		<joint name="mount" type="fixed"><parent>cart</parent><child>arm::base</child></joint></model>`)).Model
	nested := model.Models[0]
	expectEqual(t, []string{model.CanonicalLink, model.Joints[0].Child, nested.Joints[0].Name, nested.Joints[0].Child, nested.Models[0].Links[0].Name},
		[]string{"arm::base", "arm::base", "wrist", "hand::palm", "palm"})
	expectEqual(t, linkPoses(model)["m::arm::hand::palm"], spatial.At(1, 0, 0))
}

func TestSurface(t *testing.T) {
	surface := func(body string) sdf.Surface { return parse(t, inSurface(body)).Model.Links[0].Collisions[0].Surface }
	expectEqual(t, surface(`<friction><ode><mu>2</mu><mu2>3</mu2><fdir1>0 5 0</fdir1><slip1>0.1</slip1><slip2>0.2</slip2></ode></friction>
		<bounce><restitution_coefficient>0.5</restitution_coefficient></bounce><contact><collide_bitmask>0x0A</collide_bitmask></contact>`),
		sdf.Surface{Mu: 2, Mu2: 3, FrictionDirection: spatial.V(0, 1, 0), Slip1: 0.1, Slip2: 0.2, Restitution: 0.5, CollideBitmask: 10})
	expectEqual(t, surface(`<friction><ode><mu>0</mu></ode></friction>`), sdf.Surface{CollideBitmask: 0xffff})
}

func TestFrictionDirectionIsTurnedIntoTheLinkOfItsFrame(t *testing.T) {
	surface := parse(t, inModel(`<link name="wheel"><collision name="c"><geometry><sphere/></geometry>
		<surface><friction><ode><fdir1 gz:expressed_in="side">1 0 0</fdir1></ode></friction></surface></collision></link>
		<link name="base"/><frame name="side" attached_to="base"><pose degrees="true">0 0 0 0 0 90</pose></frame>`)).
		Model.Links[0].Collisions[0].Surface
	expectEqual(t, surface.FrictionFrame, "base")
	expectEqual(t, surface.FrictionDirection, spatial.V(0, 1, 0))
}

func TestMaterials(t *testing.T) {
	material := func(body string) sdf.Material {
		return *parse(t, inVisual("<material>"+body+"</material>")).Model.Links[0].Visuals[0].Material
	}
	red := sdf.Color{R: 1, A: 1}
	expectEqual(t, material(`<diffuse>1 0 0</diffuse><emissive>0 0 1 0.5</emissive><double_sided>1</double_sided>
		<pbr><metal><roughness>0.2</roughness></metal></pbr>`),
		sdf.Material{
			Ambient: grey(0), Diffuse: red, Specular: grey(0), Emissive: sdf.Color{B: 1, A: 0.5},
			Lighting: true, DoubleSided: true, PBR: true, Metalness: 0.5, Roughness: 0.2,
		})
	expectEqual(t, material(`<script><name>Gazebo/RedGlow</name></script><diffuse>0 1 0</diffuse>`),
		sdf.Material{Ambient: red, Diffuse: red, Specular: grey(0.1), Emissive: red, Lighting: true})
	expectEqual(t, material(`<script><name>Gazebo/DarkGray</name></script>`).Diffuse, grey(0.175))
}

func TestSensorsOfLinksAndJoints(t *testing.T) {
	sensor := joint(t, "fixed", `<pose>1 0 0 0 0 0</pose><sensor name="s" type="custom" gz:type="dvl"><pose relative_to="a"/>
		<topic>t</topic><gz_frame_id>f</gz_frame_id><update_rate>30</update_rate><plugin filename="p"/></sensor>`).Sensors[0]
	expectEqual(t, sensor, &sdf.Sensor{
		Name: "s", Type: "dvl", Pose: spatial.At(-1, 0, 0), Topic: "t", FrameID: "f", UpdateRate: 30, Plugins: []sdf.Plugin{{Filename: "p"}},
	})
}

func TestWhatIsNotUsedIsKept(t *testing.T) {
	text := inLink(`<!-- -- --><acme:serial batch="7">12</acme:serial>`)
	if got := parse(t, text).Root.String(); got != text {
		t.Errorf("got %s", got)
	}
}

func TestBitmaskSaysWhenItLosesBits(t *testing.T) {
	masked := func(mask string) string {
		return inSurface("<contact><collide_bitmask>" + mask + "</collide_bitmask></contact>")
	}
	expectOne(t, masked("0x10000"), problem.Warning, "<collide_bitmask> is 0x10000 and is read as 0x0")
	for _, all := range []string{"0xFFFFFFFF", "-1", "65535"} {
		expectEqual(t, parse(t, masked(all)).Model.Links[0].Collisions[0].Surface.CollideBitmask, 0xffff)
	}
}

func TestFlatNamesOfFrictionFramesFollowTheirLinks(t *testing.T) {
	wheel := parse(t, inSDF("1.7", `<model name="m"><link name="cart::base"/>
		<link name="cart::wheel"><collision name="c"><geometry><sphere/></geometry><surface><friction><ode>
		<fdir1 gz:expressed_in="cart::base">1 0 0</fdir1></ode></friction></surface></collision></link></model>`)).Model.Models[0].Links[1]
	expectEqual(t, wheel.Collisions[0].Surface.FrictionFrame, "base")
}
