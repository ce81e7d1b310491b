package server_test

import (
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/anypb"

	"github.com/pergola-sim/pergola/server"
	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/internal/servertest"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/server/state"
	"github.com/pergola-sim/pergola/server/transport"
)

// The names are those that `gz service -l` and `gz topic -l` print for Gazebo Sim 9.5, less levels, wheel slip and playback.
func TestEveryNameOfAStockRunIsThere(t *testing.T) {
	f := servertest.Start(t, server.Config{SDF: servertest.World("")})
	services := strings.Fields(`/gazebo/resource_paths/add /gazebo/resource_paths/get /gazebo/resource_paths/resolve /gazebo/worlds /server_control
		control control/state declare_parameter get_parameter list_parameters set_parameter entity/system/add generate_world_sdf
		gui/info scene/graph scene/info state state_async system/info`)
	for name := range strings.FieldsSeq(`create create_multiple disable_collision enable_collision light_config remove set_physics
		set_pose set_pose_vector set_spherical_coordinates visual_config`) {
		services = append(services, name, name+"/blocking")
	}
	full := func(name string) string {
		if name[0] == '/' {
			return name
		}
		return "/world/w/" + name
	}
	for _, name := range services {
		if !f.Bus().HasService(full(name)) {
			t.Errorf("no service %s", full(name))
		}
	}
	for name := range strings.FieldsSeq(`/clock /gazebo/resource_paths /stats clock dynamic_pose/info pose/info scene/deletion
		scene/info state stats light_config material_color`) {
		if !slices.ContainsFunc(f.Bus().Topics(), func(topic transport.TopicInfo) bool { return topic.Name == full(name) }) {
			t.Errorf("no topic %s", full(name))
		}
	}
}

func TestLockstepAnswersAfterTheStepsAndTheirPoses(t *testing.T) {
	f := servertest.Start(t, server.Config{SDF: servertest.World(fallingBall), UpdateRate: 1e6})
	inbox := transport.NewInbox()
	node := f.Bus().NewNodeWithInbox(inbox)
	defer node.Close()
	var clock *msgs.Clock
	var poses *msgs.Pose_V
	_, err := transport.Subscribe(node, "/clock", func(m *msgs.Clock) { clock = m })
	must(t, err)
	_, err = transport.Subscribe(node, "/world/w/dynamic_pose/info", func(m *msgs.Pose_V) { poses = m })
	must(t, err)
	background(t, f)
	for round := 1; round <= 20; round++ {
		reply, err := transport.Call[*msgs.Boolean](t.Context(), node, "/world/w/control/blocking", &msgs.WorldControl{Pause: true, MultiStep: 7})
		must(t, err)
		inbox.Drain()
		steps := float64(7 * round)
		want := 10 - 9.8e-6*steps*(steps+1)/2
		if z := poses.GetPose()[0].GetPosition().GetZ(); !reply.GetData() || clock.GetSim().GetNsec() != int32(steps*1e6) || math.Abs(z-want) > 1e-9 {
			t.Fatalf("round %d: reply %v at %v with z = %v, want %v", round, reply, clock.GetSim(), z, want)
		}
	}

	called := make(chan bool, 1)
	other := f.Bus().NewNode()
	defer other.Close()
	transport.CallAsync(other, "/world/w/control/blocking", &msgs.WorldControl{Pause: true, MultiStep: math.MaxUint32},
		func(reply *msgs.Boolean, _ error) { called <- reply.GetData() })
	_, err = transport.Call[*msgs.Boolean](t.Context(), node, "/world/w/control", &msgs.WorldControl{Pause: true})
	must(t, err)
	if <-called {
		t.Error("steps that were called off were answered with true")
	}
}

func TestAddingASystemByRequest(t *testing.T) {
	h := newHome(t)
	f := h.start(fallingBall)
	add := func(entity *msgs.Entity, filename, parameters string) bool {
		return f.Request("/world/w/entity/system/add", &msgs.EntityPlugin_V{
			Entity: entity, Plugins: []*msgs.Plugin{{Filename: filename, Innerxml: parameters}},
		}).GetData()
	}
	if !add(nil, "probe", "") || !add(&msgs.Entity{Name: "ball"}, "keeper", "<log>configure</log>") {
		t.Error("a good request was refused")
	}
	h.expectJournal("on w configure, on ball configure")
	if add(nil, "unheard-of", "") || add(&msgs.Entity{Id: 99}, "probe", "") || add(nil, "probe", "<log>") {
		t.Error("a bad request was accepted")
	}
	f.Expect("not loaded", "no entity", "system/add:1: error")
	loaded := servertest.Ask[*msgs.EntityPlugin_V](f, "/world/w/system/loaded", &msgs.Empty{}).GetPlugins()
	if len(loaded) != 5 || loaded[4].GetName() != "test::Keeper" {
		t.Errorf("loaded: %v", loaded)
	}
	saved := servertest.Ask[*msgs.StringMsg](f, "/world/w/generate_world_sdf", &msgs.SdfGeneratorConfig{})
	if said := saved.GetHeader().String(); strings.Count(said, "is not saved") != 2 || !strings.Contains(said, "ball: Keeper is not saved") {
		t.Errorf("saving said: %s", said)
	}
}

func TestARefusedSystemIsNotTriedAgainAtAReset(t *testing.T) {
	f := servertest.Start(t, server.Config{SDF: servertest.World(fallingBall)})
	request := &msgs.EntityPlugin_V{Plugins: []*msgs.Plugin{{Filename: "gz-sim-diff-drive-system"}}}
	if f.Request("/world/w/entity/system/add", request).GetData() || len(f.Problems()) == 0 {
		t.Fatal("a drive with no wheels was accepted")
	}
	f.Reset()
	f.Expect()
}

func TestAddedResourcePathsServeLaterRequests(t *testing.T) {
	f := servertest.Start(t, server.Config{SDF: servertest.World("")})
	models, _ := filepath.Abs("testdata/reference/models")
	create := &msgs.EntityFactory{From: &msgs.EntityFactory_SdfFilename{SdfFilename: "model://lever"}}
	if f.Request("/world/w/create", create).GetData() {
		t.Error("the model was found with no path")
	}
	f.Expect("lever")
	servertest.Ask[*msgs.Empty](f, "/gazebo/resource_paths/add", &msgs.StringMsg_V{Data: []string{models, models}})
	paths := servertest.Ask[*msgs.StringMsg_V](f, "/gazebo/resource_paths/get", &msgs.Empty{}).GetData()
	resolved := servertest.Ask[*msgs.StringMsg](f, "/gazebo/resource_paths/resolve", &msgs.StringMsg{Data: "model://lever"}).GetData()
	if !slices.Equal(paths, []string{models}) || resolved != filepath.Join(models, "lever") || !f.Request("/world/w/create", create).GetData() {
		t.Errorf("the paths are %q, and the model is at %q", paths, resolved)
	}
}

func TestGeneratedWorldOpensAsTheWorldStands(t *testing.T) {
	getenv := servertest.Env(map[string]string{"HOME": t.TempDir(), "GZ_SIM_RESOURCE_PATH": "testdata/reference/models"})
	f := servertest.Start(t, server.Config{Getenv: getenv, SDF: servertest.World(fallingBall + `<frame name="f"><pose>1 0 0 0 0 1</pose></frame>
		<include><uri>model://lever</uri><name>first</name><static>true</static><pose relative_to="f">0 1 0 0 0 0</pose></include>
		<model name="holder"><static>true</static><include><uri>model://lever</uri><pose>0 5 0 0 0 1</pose></include></model>
		<light name="doomed" type="point"/><my:note>kept</my:note>`)})
	for service, request := range map[string]proto.Message{
		"remove":      &msgs.Entity{Name: "doomed"},
		"set_physics": &msgs.Physics{MaxStepSize: 0.002, Gravity: &msgs.Vector3D{Z: -1}},
		"create_multiple": &msgs.EntityFactory_V{Data: []*msgs.EntityFactory{
			{From: &msgs.EntityFactory_CloneName{CloneName: "first"}, Name: `a<b> & "c"`, Pose: msgs.NewPose(spatial.At(5, 5, 5))},
			{From: &msgs.EntityFactory_Light{Light: &msgs.Light{Name: "lamp", Intensity: 3, Range: 2}}},
		}},
	} {
		if !f.Request("/world/w/"+service, request).GetData() {
			t.Fatal(service, f.Problems())
		}
	}
	f.Step(100)
	for _, expand := range []bool{false, true} {
		want := f.View().Snapshot()
		text := servertest.Ask[*msgs.StringMsg](f, "/world/w/generate_world_sdf", &msgs.SdfGeneratorConfig{
			GlobalEntityGenConfig: &msgs.SdfGeneratorConfig_EntityGeneratorConfig{ExpandIncludeTags: &msgs.Boolean{Data: expand}},
		}).GetData()
		if strings.Contains(text, "<include>") == expand || !strings.Contains(text, "<my:note>kept</my:note>") {
			t.Errorf("expand = %v gave:\n%s", expand, text)
		}
		var before ecs.Store
		before.Apply(want)
		again := servertest.Start(t, server.Config{Getenv: getenv, SDF: text})
		again.Expect()
		for e := range component.Pose.All(&before) {
			name := component.ScopedName(&before, e)
			if off := component.WorldPose(&before, e).Inverse().Mul(again.Pose(name)); off.Position.Length() > 1e-9 || off.Rotation.Angle() > 1e-9 {
				t.Errorf("%s is off by %v", name, off)
			}
		}
		if w := again.World(); again.View().Len() != before.View().Len() || w.Gravity.Z != -1 || w.Physics.StepSize.Seconds() != 0.002 || w.Lights[0].Intensity != 3 {
			t.Errorf("the world differs:\n%s", text)
		}
	}
}

func TestParameters(t *testing.T) {
	f := servertest.Start(t, server.Config{SDF: servertest.World("")})
	change := func(service string, value proto.Message, want msgs.ParameterError_Type) {
		t.Helper()
		packed, err := anypb.New(value)
		must(t, err)
		if got := servertest.Ask[*msgs.ParameterError](f, "/world/w/"+service+"_parameter", &msgs.Parameter{Name: "gain", Value: packed}); got.GetData() != want {
			t.Errorf("%s gave %v, want %v", service, got, want)
		}
	}
	change("set", &msgs.Double{Data: 1}, msgs.ParameterError_NOT_DECLARED)
	change("declare", &msgs.Double{Data: 2}, msgs.ParameterError_SUCCESS)
	change("declare", &msgs.Double{Data: 3}, msgs.ParameterError_ALREADY_DECLARED)
	change("set", &msgs.Double{Data: 4}, msgs.ParameterError_SUCCESS)
	change("set", &msgs.Boolean{}, msgs.ParameterError_INVALID_TYPE)
	value := &msgs.Double{}
	must(t, servertest.Ask[*msgs.ParameterValue](f, "/world/w/get_parameter", &msgs.ParameterName{Name: "gain"}).GetData().UnmarshalTo(value))
	list := servertest.Ask[*msgs.ParameterDeclarations](f, "/world/w/list_parameters", &msgs.Empty{}).GetParameterDeclarations()
	if value.GetData() != 4 || len(list) != 1 || list[0].GetType() != "gz.msgs.Double" {
		t.Errorf("the value is %v, and the list %v", value, list)
	}
}

func TestControlStateCarriesEdits(t *testing.T) {
	f := servertest.Start(t, server.Config{SDF: servertest.World(`<gravity>0 0 0</gravity>` + fallingBall)})
	var edited ecs.Store
	edited.Apply(f.View().Snapshot())
	tracker := edited.View().Track()
	tracker.Skip()
	ball := f.Entity("ball")
	component.Pose.Set(&edited, ball, spatial.At(1, 2, 3))
	entity := &msgs.SerializedEntity{Id: uint64(ball)}
	for _, encoded := range state.Encode(edited.View(), tracker.Take()).GetEntities()[uint64(ball)].GetComponents() {
		entity.Components = append(entity.Components, encoded)
	}
	request := &msgs.WorldControlState{State: &msgs.SerializedState{Entities: []*msgs.SerializedEntity{entity}}}
	if !f.Request("/world/w/control/state", request).GetData() || f.Pose("ball::body").Position != spatial.V(1, 2, 3) {
		t.Errorf("the ball is at %v", f.Pose("ball::body"))
	}
	if entity.Id = 1 << 60; f.Request("/world/w/control/state", request).GetData() {
		t.Error("an unknown entity was accepted")
	}
	f.Expect("cannot be edited")
}

func TestControlStateRefusesWhatIsNotFinite(t *testing.T) {
	f := servertest.Start(t, server.Config{SDF: servertest.World(fallingBall)})
	link := f.Entity("ball::body")
	before := component.Inertial.Of(f.View(), link)
	for _, inertial := range []*msgs.Inertial{{Mass: math.NaN()}, {Mass: 1, Pose: msgs.NewPose(spatial.At(math.Inf(1), 0, 0))}} {
		data, err := proto.Marshal(inertial)
		must(t, err)
		entity := &msgs.SerializedEntity{Id: uint64(link), Components: []*msgs.SerializedComponent{
			{Type: state.TypeID("Inertial"), Component: data}, {Type: state.TypeID("Name"), Component: []byte("renamed")},
		}}
		request := &msgs.WorldControlState{State: &msgs.SerializedState{Entities: []*msgs.SerializedEntity{entity}}}
		if f.Request("/world/w/control/state", request).GetData() || component.Inertial.Of(f.View(), link) != before {
			t.Errorf("%v was accepted", inertial)
		}
		if name := component.Name.Of(f.View(), link); name != "body" {
			t.Errorf("a refused request renamed the link to %q", name)
		}
		f.Expect(fmt.Sprintf("Inertial of entity %d: a value is not a finite number", link))
	}
}

func TestMaterialColorMatchesTheFirstOrAll(t *testing.T) {
	const link = `<link name="l"><visual name="v"><geometry><sphere><radius>1</radius></sphere></geometry></visual></link>`
	f := servertest.Start(t, server.Config{SDF: servertest.World(`<model name="a">` + link + `</model><model name="b">` + link + `</model>`)})
	f.Publish("/world/w/material_color", `entity {name: "l::v"} diffuse {g: 1} entity_match: ALL`)
	f.Publish("/world/w/material_color", `entity {name: "v"} diffuse {r: 1}`)
	f.Request("/world/w/visual_config", &msgs.Visual{Id: uint32(f.Entity("b::l::v")), Material: &msgs.Material{Emissive: &msgs.Color{B: 1}}})
	a, b := component.Material.Of(f.View(), f.Entity("a::l::v")), component.Material.Of(f.View(), f.Entity("b::l::v"))
	if a.Diffuse.R != 1 || a.Diffuse.G != 0 || b.Diffuse.G != 1 || b.Diffuse.R != 0 || b.Emissive.B != 1 {
		t.Errorf("the materials are %+v and %+v", a, b)
	}
	f.Expect()
}
