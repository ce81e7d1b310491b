package usercommands_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"google.golang.org/protobuf/proto"

	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/internal/servertest"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/spatial"
)

// hall returns a world's file, beside those that it may include.
func hall(t *testing.T, children string) string {
	t.Helper()
	const hinge = `<link name="%[1]s"><pose>1 0 0 0 1 0</pose></link>
		<joint name="%[1]s_hinge" type="revolute"><parent>post</parent><child>%[1]s</child><axis><xyz>0 0 1</xyz></axis></joint>`
	folder := writeFiles(t, "1.11", map[string]string{
		"bulb.sdf":  `<light name="bulb" type="point"/>`,
		"crate.sdf": `<model name="crate"><link name="l"/></model>`,
		"stack.sdf": `<model name="stack"><model name="pallet"><link name="l"/></model>
			<include><uri>crate.sdf</uri><pose relative_to="pallet">0 0 1 0 0 0</pose></include></model>`,
		"train.sdf": `<model name="train"><frame name="hook"><pose>1 0 0 0 0 1</pose></frame>
			<model name="engine"><link name="l"/></model><model name="car"><link name="l"/></model>
			<model name="van"><link name="l"/></model><model name="spare"><link name="l"/></model>
			<joint name="first" type="fixed"><parent>__model__</parent><child>car</child></joint>
			<joint name="second" type="revolute"><parent>van</parent><child>hook</child></joint></model>`,
		"hall.sdf": `<world name="hall"><model name="a"><pose>1 0 0 0 0 1</pose><link name="l"/></model>
			<model name="b"><pose>0 2 0 1 0 0</pose><link name="l"><light name="lamp" type="point"/>
				<visual name="v"><geometry><box/></geometry></visual></link></model>` + children + `</world>`,
	})
	gate := writeFiles(t, "1.4", map[string]string{
		"flat.sdf": `<model name="flat"><link name="base"/><link name="arm::tip"/></model>`,
		"gate.sdf": `<model name="gate"><link name="post"/>` + fmt.Sprintf(hinge, "left") + fmt.Sprintf(hinge, "right") + `</model>`,
	})
	if err := os.CopyFS(folder, os.DirFS(gate)); err != nil {
		t.Fatal(err)
	}
	return filepath.Join(folder, "hall.sdf")
}

func TestWhatDependsOnAnEditedModelIsSavedAsItStands(t *testing.T) {
	const move, remove = `entity: "a", world_pose {position {y: 7}}`, `entity: "a", remove {}`
	const bulb = `<include><uri>bulb.sdf</uri><pose relative_to="a">0 0 2 0 0 0</pose></include>`
	const stack = `<include merge="true"><uri>stack.sdf</uri><pose relative_to="a"/></include>`
	for name, c := range map[string]struct{ children, edit, want string }{
		"an included light, after a move":     {bulb, move, `name="bulb"`},
		"an included light, after a deletion": {bulb, remove, `name="bulb"`},
		"a frame, if a light of its model's name goes": {
			`<light name="b" type="point"/><frame name="mark" attached_to="b"/>`, `entity: 8, remove {}`, `"mark"`,
		},
		"a joint's axis": {
			`<joint name="j" type="revolute"><parent>world</parent><child>b</child><axis><xyz expressed_in="a">1 0 0</xyz></axis></joint>`, remove, `"j"`,
		},
		"a joint's end": {
			`<frame name="end" attached_to="b"><pose relative_to="a"/></frame>
			<joint name="j" type="revolute"><parent>world</parent><child>end</child></joint>`, remove, `"j"`,
		},
		"a merged include, after a move":      {stack, move, "stack.sdf"},
		"a merged include, after a deletion":  {stack, remove, "stack.sdf"},
		"an include beside a merged model":    {stack, `entity: "pallet", world_pose {position {y: 7}}`, "crate.sdf"},
		"a static include in a merged model":  {stack, `entity: "crate", is_static: true`, "crate.sdf"},
		"a nested model that is written flat": {`<include><uri>flat.sdf</uri></include>`, `entity: "flat::arm::tip", mass: 3`, "flat.sdf"},
		"joints to a merged model's frame":    {`<include merge="true"><uri>train.sdf</uri></include>`, `entity: "spare", remove {}`, `"hook"`},
	} {
		t.Run(name, func(t *testing.T) {
			file := hall(t, c.children)
			s := open(t, file)
			s.edit(c.edit)
			_, text := s.saveAndReopen(file)
			expectAll(t, text, c.want)
		})
	}
}

func TestTheAxesOfAnOldModelHoldThroughTwoSaves(t *testing.T) {
	file := hall(t, `<include><uri>gate.sdf</uri></include>`)
	s := open(t, file)
	for _, joint := range []string{"left_hinge", "right_hinge"} {
		s.edit(`entity: "gate::` + joint + `", joint_position: 0.5`)
		s, _ = s.saveAndReopen(file)
	}
}

func TestWhatGazebosServicesChangeIsSaved(t *testing.T) {
	red := &msgs.Color{R: 1, A: 1}
	for name, c := range map[string]struct {
		service string
		request proto.Message
	}{
		"a light's type":  {"light_config", &msgs.Light{Name: "sun", Type: msgs.Light_SPOT, Intensity: 2}},
		"a model's light": {"light_config", &msgs.Light{Name: "b::l::lamp", Diffuse: red, Pose: msgs.NewPose(spatial.At(0, 0, 1))}},
		"an included light": {"light_config", &msgs.Light{
			Name: "bulb", Type: msgs.Light_SPOT, Intensity: 1, Range: 10, AttenuationConstant: 1, AttenuationLinear: 1, VisualizeVisual: true,
		}},
		"a visual":  {"visual_config", &msgs.Visual{Name: "b::l::v", Transparency: 0.5, Material: &msgs.Material{Diffuse: red, Shininess: 4}}},
		"the globe": {"set_spherical_coordinates", &msgs.SphericalCoordinates{SurfaceModel: msgs.SphericalCoordinates_MOON_SCS, LatitudeDeg: 3, HeadingDeg: 4}},
	} {
		t.Run(name, func(t *testing.T) {
			file := hall(t, `<light name="sun" type="point"/><include><uri>bulb.sdf</uri></include>`)
			s := open(t, file)
			if !ask[*msgs.Boolean](s, c.service, c.request).GetData() {
				t.Fatal(s.Problems())
			}
			before := component.Globe.Of(s.View(), 1)
			reopened, _ := s.saveAndReopen(file)
			if after := component.Globe.Of(reopened.View(), 1); after != before {
				t.Errorf("the globe is %v, want %v", after, before)
			}
		})
	}
}

func TestAJointIsNotSavedInTheStepThatRemovesItsModel(t *testing.T) {
	s := open(t, hall(t, `<joint name="j" type="fixed"><parent>a</parent><child>b</child></joint>`))
	s.Request("/world/hall/remove", &msgs.Entity{Name: "a"})
	reply := servertest.Ask[*msgs.StringMsg](s.Fixture, "/world/hall/generate_world_sdf", &msgs.SdfGeneratorConfig{})
	expectAll(t, reply.GetData(), `name="b"`, "not <joint")
}

func TestANestedModelThatIsWrittenFlatIsSavedByItsLinks(t *testing.T) {
	file := hall(t, `<include><uri>flat.sdf</uri></include>`)
	s := open(t, file)
	s.edit(`entity: "flat::arm", world_pose {position {y: 7}}`, `entity: "flat::arm", is_static: true`)
	text, remarks := s.generate(file)
	if err := os.WriteFile(file, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
	expectAll(t, remarks, "warning: flat::arm: <static> is not saved", "not error")
	if got := open(t, file).Pose("flat::arm::tip"); got != spatial.At(0, 7, 0) {
		t.Errorf("the tip is at %v", got)
	}
}
