package spawn

import (
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"github.com/pergola-sim/pergola/app/internal/plugintest"
	"github.com/pergola-sim/pergola/app/plugin"
	"github.com/pergola-sim/pergola/app/plugins/lights"
	"github.com/pergola-sim/pergola/app/plugins/shapes"
	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/widgets"
)

const onlyPhysics = `<gz:policies><include_server_config_plugins>false</include_server_config_plugins></gz:policies>
	<plugin filename="gz-sim-physics-system" name="gz::sim::systems::Physics"/>`

type bench struct {
	*plugintest.Fixture
	scene *plugintest.Scene
}

func newBench(t *testing.T, world string, toolbar func(*plugin.Registry)) bench {
	t.Helper()
	b := bench{plugintest.New(t, world), &plugintest.Scene{}}
	b.Host().ShareScene(b.scene)
	b.Load(Register, "")
	b.Load(toolbar, "")
	return b
}

func (b bench) take(tool string) {
	b.Tap(tool)
	b.Until("the tool", func() bool { return b.StandingHint != "" })
}

func (b bench) point(action widgets.PointerAction, x, y float64) {
	b.Hub.Emit(plugin.ScenePointer{Pointer: widgets.Pointer{Action: action, X: x, Y: y, Button: desktop.MouseButtonPrimary}})
}

func (b bench) untilAt(position spatial.Vec3) (found ecs.Entity) {
	b.Until("something to be inserted", func() bool {
		for entity, pose := range component.Pose.All(b.Entities()) {
			if pose.Position == position {
				found = entity
			}
		}
		return found != ecs.None
	})
	return found
}

func TestAShapeIsInsertedWhereItsGhostWas(t *testing.T) {
	b := newBench(t, "", shapes.Register)
	names := map[string]bool{}
	for _, x := range []float64{3, 7} {
		b.take("Box")
		b.point(widgets.Hover, x, 4)
		if at := b.scene.Ghost.Pose.Position; at != spatial.V(x, 4, 1.5) || !b.Button(b.Window().Content(), "Box").Active {
			t.Errorf("the ghost is at %v, or the button is not marked", at)
		}
		b.point(widgets.Click, x, 4)
		box := b.untilAt(spatial.V(x, 4, 1.5))
		names[component.Name.Of(b.Entities(), box)] = true
	}
	if len(names) != 2 || b.scene.Ghost != nil || b.StandingHint != "" || len(b.Problems) > 0 {
		t.Errorf("names %v, ghost %v, hint %q, problems %v", names, b.scene.Ghost, b.StandingHint, b.Problems)
	}
}

func TestEachLightCanBeInserted(t *testing.T) {
	b := newBench(t, "", lights.Register)
	for i, c := range []struct{ tool, kind string }{{"Point", "point"}, {"Directional", "directional"}, {"Spot", "spot"}} {
		b.take(c.tool)
		b.point(widgets.Click, float64(i), 1)
		light := b.untilAt(spatial.V(float64(i), 1, 2))
		if got := component.Light.Of(b.Entities(), light).Type; string(got) != c.kind {
			t.Errorf("%s inserts a light of type %q", c.tool, got)
		}
	}
}

func TestWaysToCancel(t *testing.T) {
	for name, cancel := range map[string]func(bench){
		"Esc":                   func(b bench) { b.Hub.PressKey(fyne.KeyEscape) },
		"the same button again": func(b bench) { b.Tap("Cone") },
		"a new view":            func(b bench) { b.Host().ShareScene(b.scene) },
	} {
		t.Run(name, func(t *testing.T) {
			b := newBench(t, "", shapes.Register)
			b.take("Cone")
			b.point(widgets.Hover, 1, 1)
			cancel(b)
			b.point(widgets.Hover, 2, 2)
			if b.scene.Ghost != nil || b.StandingHint != "" || b.Button(b.Window().Content(), "Cone").Active {
				t.Error("the ghost, the hint or the mark is still there")
			}
		})
	}
}

func TestAShapeStandsClearOfAWall(t *testing.T) {
	box := item{ghost: plugin.Ghost{Pose: spatial.At(0, 0, 0.5)}}
	if got := box.poseAt(plugin.Hit{Point: spatial.V(2, 0, 1), Normal: spatial.V(-1, 0, 0)}, false).Position; got != spatial.V(1.5, 0, 1.5) {
		t.Errorf("the box is at %v", got)
	}
}

func TestARefusalSaysWhy(t *testing.T) {
	b := newBench(t, onlyPhysics, shapes.Register)
	b.Tap("Sphere")
	b.UntilReported("the sphere cannot be inserted: the UserCommands system is not running")

	b.Hub.Emit(plugin.SpawnRequested{SDF: `<sdf version="1.11"><world name="w"/></sdf>`})
	b.UntilReported("not a world")
	b.Hub.Emit(plugin.SpawnRequested{SDF: "<sdf>\n<model></sdf>"})
	b.UntilReported("inserted SDF:2")

	b = newBench(t, "", shapes.Register)
	b.take("Box")
	b.point(widgets.Click, 1e20, 0)
	b.UntilReported(`the box cannot be inserted: the pose for "box" is over`)
}
