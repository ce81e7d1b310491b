package visualizations

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/pergola-sim/pergola/app/internal/plugintest"
	"github.com/pergola-sim/pergola/render/overlay"
	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/spatial"
)

const arm = `<model name="arm">
	<link name="a"><collision name="c"><geometry><sphere><radius>1</radius></sphere></geometry></collision>
		<visual name="v"><geometry><sphere><radius>1</radius></sphere></geometry></visual></link>
	<link name="b"><collision name="c"><geometry><sphere><radius>0.2</radius></sphere></geometry></collision>
		<inertial><pose>0 0 1 0 0 0</pose><mass>12</mass><inertia><ixx>13</ixx><iyy>10</iyy><izz>5</izz></inertia></inertial></link>
	<joint name="j" type="revolute"><parent>a</parent><child>b</child><axis><xyz>0 1 0</xyz></axis></joint></model>
	<model name="wall"><static>true</static><link name="l"/></model>`

func TestEachServiceSwitchesItsShapes(t *testing.T) {
	f := plugintest.New(t, arm)
	scene := f.ShareScene()
	f.Load(Register, "")
	link := f.Entity("arm::b")
	toggle := func(kind, name string) bool {
		return plugintest.Ask[*msgs.Boolean](f, "/gui/view/"+kind, &msgs.StringMsg{Data: name}).GetData()
	}
	has := func(form overlay.Form) bool {
		return slices.ContainsFunc(scene.Shapes(), func(shape overlay.Shape) bool { return reflect.DeepEqual(shape.Form, form) })
	}
	ball := func(radius float64) overlay.Form {
		return overlay.Solid{Geometry: sdf.Geometry{Shape: sdf.Sphere, Radius: radius}}
	}
	size := sizeOf(scene.Host.Entities(), link)
	for kind, form := range map[string]overlay.Form{
		"collisions": ball(0.2), "wireframes": overlay.Wireframe{}, "transparent": overlay.SeeThrough{},
		"inertia": overlay.Solid{Geometry: sdf.Geometry{Shape: sdf.Box, Size: spatial.V(1, 2, 3)}},
		"com":     overlay.Dots{Points: []spatial.Vec3{{Z: 1}}, Size: 12},
		"joints":  overlay.Arrow{To: spatial.V(0, 1.2*size, 0), Width: 3},
		"frames":  overlay.Arrow{To: spatial.V(0, 0, size), Width: 1.5},
	} {
		if !toggle(kind, "arm") || !has(form) {
			t.Errorf("%s shows %+v", kind, scene.Shapes())
		}
		if toggle(kind, "arm"); len(scene.Shapes()) > 0 {
			t.Errorf("%s leaves %+v", kind, scene.Shapes())
		}
	}

	f.Command("Collisions").Run()
	if toggle("collisions", "arm::b"); !has(ball(1)) || has(ball(0.2)) || !f.Command("Collisions").Now().Checked {
		t.Errorf("all the world but one link shows %+v", scene.Shapes())
	}
	plugintest.Ask[*msgs.Boolean](f, "/world/test/create", &msgs.EntityFactory{From: &msgs.EntityFactory_Sdf{Sdf: `<sdf version="1.11"><model name="new">
		<link name="l"><collision name="c"><geometry><sphere><radius>7</radius></sphere></geometry></collision></link></model></sdf>`}})
	f.Until("a new model's collision", func() bool { return has(ball(7)) })

	if toggle("com", "ghost") || !toggle("com", "wall") || len(f.Problems) != 1 || !slices.Equal(f.Notices, []string{"wall has no links that can move."}) {
		t.Errorf("the user is told %v and %v", f.Problems, f.Notices)
	}
}

func TestADeclaredFrameRidesOnItsLink(t *testing.T) {
	f := plugintest.New(t, `<frame name="dock"><pose>4 0 0 0 0 0</pose></frame>
		<model name="arm"><pose>0 9 0 0 0 0</pose><link name="a"/>
			<model name="hand"><pose>0 0 1 0 0 0</pose><link name="palm"><pose>0 0 2 0 0 0</pose></link></model>
			<frame name="tip" attached_to="hand"><pose relative_to="a">1 0 5 0 0 0</pose></frame></model>`)
	scene := f.ShareScene()
	f.Load(Register, "")
	palm := f.Entity("arm::hand::palm")
	f.Command("Frames").Run()
	for name, want := range map[string]overlay.Shape{
		"tip":  {Entity: palm, Pose: spatial.At(1, 0, 2)},
		"dock": {Entity: component.WorldEntity(scene.Host.Entities()), Pose: spatial.At(4, 0, 0)},
	} {
		if !slices.ContainsFunc(scene.Shapes(), func(shape overlay.Shape) bool {
			text, _ := shape.Form.(overlay.Text)
			return text.Text == name && shape.Entity == want.Entity && shape.Pose == want.Pose
		}) {
			t.Errorf("%s is not at %v on entity %d: %+v", name, want.Pose, want.Entity, scene.Shapes())
		}
	}
}

func TestPrincipalAxesGiveTheInertiaBack(t *testing.T) {
	n := rand.New(rand.NewPCG(1, 2)).Float64
	for trial := range 300 {
		moments := spatial.V(n(), n(), n())
		if trial%3 == 0 {
			moments.Y = moments.X
		}
		want := spatial.Diagonal(moments).Rotated(spatial.RPY(7*n(), 7*n(), 7*n()))
		found, rotation := principalAxes(want)
		miss := spatial.Diagonal(found).Rotated(rotation).Add(want.Scale(-1))
		if !(miss.X.Length()+miss.Y.Length()+miss.Z.Length() < 1e-9) {
			t.Fatalf("%v is missed by %v", want, miss)
		}
	}
}

func TestAnEntityWithAnOldIDIsShownPlain(t *testing.T) {
	f := plugintest.New(t, "")
	scene := f.ShareScene()
	f.Load(Register, "")
	f.HandOnIDs(func(ecs.Entity) {
		if plugintest.Ask[*msgs.Boolean](f, "/gui/view/wireframes", &msgs.StringMsg{Data: "first"}); len(scene.Shapes()) != 1 {
			t.Fatalf("the first crate shows %+v", scene.Shapes())
		}
	})
	if len(scene.Shapes()) > 0 {
		t.Errorf("its heir shows %+v", scene.Shapes())
	}
}
