package transformcontrol

import (
	"fmt"
	"testing"

	"fyne.io/fyne/v2"

	"github.com/pergola-sim/pergola/app/internal/plugintest"
	"github.com/pergola-sim/pergola/app/plugin"
	"github.com/pergola-sim/pergola/render/overlay"
	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/widgets"
)

const (
	ctrl = fyne.KeyModifierControl
	cube = "<box><size>1 1 1</size></box>"
)

var x, y, z = unitAxes[0], unitAxes[1], unitAxes[2]

func thing(name, pose, geometry string) string {
	return fmt.Sprintf(`<model name=%q><pose>%s</pose><link name="link"><collision name="c"><geometry>%[3]s</geometry></collision>
		<visual name="v"><geometry>%[3]s</geometry></visual></link></model>`, name, pose, geometry)
}

type bench struct {
	*plugintest.Fixture
	t    *testing.T
	lens plugintest.Lens
	host plugin.Host
}

func newBench(t *testing.T, world, tool string, selected ...string) *bench {
	b := &bench{Fixture: plugintest.New(t, world), t: t}
	b.lens = b.ShareLens(spatial.V(5, 4, 5))
	b.host = b.lens.Host
	b.host.OnKey(fyne.KeyEscape, func() { b.host.Select() }) // as SelectEntities does
	b.Load(Register, "")
	for _, name := range selected {
		b.host.Select(append(b.host.Selection(), b.entity(name))...)
	}
	b.Command(tool).Run()
	return b
}

func (b *bench) entity(name string) ecs.Entity { return b.Entity(name) }

func (b *bench) pose(name string) spatial.Pose {
	return component.WorldPose(b.host.Entities(), b.entity(name))
}

// handle returns the point so many of the window's units from a centre.
func (b *bench) handle(centre, direction spatial.Vec3, units float64) spatial.Vec3 {
	return centre.AddScaled(direction, units*plugin.PixelSize(b.lens, centre))
}

// hold presses at one point and drags through the others.
func (b *bench) hold(keys fyne.KeyModifier, from spatial.Vec3, through ...spatial.Vec3) {
	b.lens.Mouse(widgets.Press, from, keys)
	for _, at := range through {
		b.lens.Mouse(widgets.Drag, at, keys)
	}
}

func (b *bench) release() { b.lens.Mouse(widgets.Release, spatial.Vec3{}, 0) }

func (b *bench) untilAt(name string, position spatial.Vec3, rotation spatial.Quat) {
	b.t.Helper()
	b.Until(fmt.Sprintf("%s at %v, turned by %v", name, position, rotation), func() bool {
		pose := b.pose(name)
		return pose.Position.Sub(position).Length() < 1e-9 && pose.Rotation.Mul(rotation.Inverse()).Angle() < 1e-9
	})
}

func (b *bench) wantSteps(count int, label string) {
	b.t.Helper()
	b.Until("the server's answers", func() bool { return !b.Hub.IsEditing() })
	if history := b.host.History(); history.UndoSteps != count || history.Undo != label || len(b.Problems) > 0 {
		b.t.Errorf("the history is %+v, want %d steps up to %q; problems: %v", history, count, label, b.Problems)
	}
}

func (b *bench) wantReadout(want string) {
	b.t.Helper()
	if labels := plugintest.ShapesOf[overlay.Text](b.lens.Scene); len(labels) != 1 || labels[0].Form.(overlay.Text).Text != want {
		b.t.Errorf("the read-out is %v, want %q", labels, want)
	}
}

func (b *bench) play() {
	plugintest.Ask[*msgs.Boolean](b.Fixture, "/world/test/control", &msgs.WorldControl{})
}
