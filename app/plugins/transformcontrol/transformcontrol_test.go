package transformcontrol

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"fyne.io/fyne/v2"

	"github.com/pergola-sim/pergola/app/internal/plugintest"
	"github.com/pergola-sim/pergola/app/plugin"
	"github.com/pergola-sim/pergola/render/overlay"
	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/widgets"
)

func TestArmsAndTilesFollowThePointerInBothProjections(t *testing.T) {
	for _, orthoWidth := range []float64{0, 12} {
		b := newBench(t, thing("box", "0 0 0.5 0 0 0", cube), "Move", "box")
		camera := b.lens.Camera()
		camera.OrthoWidth = orthoWidth
		b.lens.SetCamera(camera)

		from := b.handle(spatial.V(0, 0, 0.5), y, 70)
		b.hold(0, from, from.Add(y), from.AddScaled(y, -1.23))
		b.wantReadout("Y -1.23 m")
		b.release()
		b.untilAt("box", spatial.V(0, -1.23, 0.5), worldAxes)
		b.wantSteps(1, "Move box")

		from = b.handle(spatial.V(0, -1.23, 0.5), x.Add(y), 40)
		b.hold(ctrl, from, from.Add(spatial.V(1.1, 2.1, 0)))
		b.release()
		b.untilAt("box", spatial.V(1, 1, 0.5), worldAxes)
		b.wantSteps(2, "Move box")
	}
}

func TestTheGizmoKeepsItsSizeAndLightsWhatIsUnderThePointer(t *testing.T) {
	b := newBench(t, thing("near", "2.5 2 2.5 0 0 0", cube)+thing("far", "-40 -32 -40 0 0 0", cube), "Move")
	for _, name := range []string{"near", "far"} {
		b.host.Select(b.entity(name))
		centre := b.pose(name).Position
		b.lens.Mouse(widgets.Hover, b.handle(centre, z, 80), 0)
		arrows := plugintest.ShapesOf[overlay.Arrow](b.lens.Scene)
		if len(arrows) != 3 || arrows[0].Color != overlay.Red || arrows[2].Color != overlay.Yellow {
			t.Fatalf("the arrows are %v", arrows)
		}
		// Both boxes are in the middle of the picture, where the camera looks down by this angle.
		sin, cos := math.Sincos(math.Atan2(5, math.Hypot(5, 4)))
		_, base, _ := b.lens.Project(centre)
		if _, tip, _ := b.lens.Project(arrows[2].Form.(overlay.Arrow).To); math.Abs(base-tip-armEnd*cos/(1-sin*armEnd/500)) > 1e-6 {
			t.Errorf("on the %s box the Z arrow is %v pixels tall", name, base-tip)
		}
	}
}

func TestAKeyKeepsADragToALocalOrAWorldAxis(t *testing.T) {
	b := newBench(t, thing("box", "0 0 0 0 0 0.6", cube), "Move", "box")
	turned := spatial.RPY(0, 0, 0.6)
	far := turned.Rotate(x).Scale(-4)
	b.Hub.PressKey(fyne.KeyX)
	b.hold(ctrl, far, far.Scale(0.5))
	b.release()
	b.untilAt("box", turned.Rotate(x).Scale(2), turned)
	b.Hub.ReleaseKey(fyne.KeyX)

	b.Command("Use the world's axes").Run()
	centre := b.pose("box").Position
	b.hold(0, centre, centre.Add(y))
	b.Hub.PressKey(fyne.KeyY) // in the middle of a free drag
	b.release()
	b.untilAt("box", centre.Add(y), turned)
}

func TestSeveralTurnTogetherAboutTheirMiddleAsOneStep(t *testing.T) {
	b := newBench(t, thing("a", "1 0 0 0 0 0", cube)+thing("b", "-1 0 0 0 0 0", cube), "Rotate", "a", "link", "b")
	on := func(degrees float64) spatial.Vec3 {
		return b.handle(spatial.Vec3{}, spatial.RPY(0, 0, degrees*degree).Rotate(x), ringRadius)
	}
	b.hold(ctrl, on(45), on(150), on(250), on(311))
	b.wantReadout("Z +270°")
	b.release()
	b.untilAt("a", y.Neg(), spatial.RPY(0, 0, -math.Pi/2))
	b.untilAt("b", y, spatial.RPY(0, 0, -math.Pi/2))
	b.wantSteps(1, "Rotate 2 entities")
}

func TestARingThatIsSeenEdgeOnStillTurns(t *testing.T) {
	yaw := math.Atan2(4, 5) // Its Y ring is edge on to the camera.
	b := newBench(t, thing("box", fmt.Sprint("0 0 0 0 0 ", yaw), cube), "Rotate", "box")
	nearest := spatial.V(5, 4, 5).Normalized()
	down := spatial.RPY(0, 0, yaw).Rotate(y).Cross(nearest)
	from := b.handle(spatial.Vec3{}, down, 10)
	b.hold(ctrl, from, b.handle(from, down, ringRadius*30*degree))
	b.release()
	b.untilAt("box", spatial.Vec3{}, spatial.RPY(0, 30*degree, yaw))
}

func TestEscapeCancelsADragAndThenLeavesTheMode(t *testing.T) {
	b := newBench(t, thing("box", "0 0 0 0 0 0", cube), "Move", "box")
	from := b.handle(spatial.Vec3{}, z, 60)
	b.hold(0, from, from.Add(z))
	b.untilAt("box", z, worldAxes)
	b.Hub.PressKey(fyne.KeyEscape)
	b.lens.Mouse(widgets.Drag, from.Add(z).Add(z), 0)
	b.release()
	b.untilAt("box", spatial.Vec3{}, worldAxes)
	b.Until("the selection to stay", func() bool { return len(b.host.Selection()) == 1 })

	b.hold(0, from, from.Add(z), from) // A drag that comes back is no step either.
	b.release()
	b.wantSteps(0, "")
	if b.Hub.PressKey(fyne.KeyEscape); !b.Command("Select").Now().Checked || len(b.lens.Shapes()) > 0 || b.StandingHint != "" {
		t.Errorf("a second Esc leaves %v and the hint %q", b.lens.Shapes(), b.StandingHint)
	}
}

func TestWhatIsHeldDoesNotFallWhileTheWorldRuns(t *testing.T) {
	ground := strings.Replace(thing("ground", "0 0 0 0 0 0", "<plane/>"), "<pose>", "<static>1</static><pose>", 1)
	b := newBench(t, ground+thing("box", "0 0 0.5 0 0 0", cube), "Move", "box")
	from := b.handle(spatial.V(0, 0, 0.5), z, 60)
	b.hold(ctrl, from, from.AddScaled(z, 2))
	var now time.Duration
	plugin.On(b.host, func(change plugin.EntitiesChanged) { now = change.SimTime })
	b.play()
	b.Until("the box aloft, when it would have landed", func() bool { return now > time.Second && b.pose("box").Position.Z > 2.4 })
	b.release()
	b.Until("the box to land", func() bool { return b.pose("box").Position.Z < 0.6 })
	b.wantSteps(1, "Move box")
}

func TestAResizedShapeKeepsStanding(t *testing.T) {
	const tilt = 0.3
	slope := spatial.RPY(0, tilt, 0).Rotate(z)
	ramp := thing("ramp", fmt.Sprint(-slope.X/2, " 0 ", -slope.Z/2, " 0 ", tilt, " 0"), "<box><size>4 4 1</size></box>")
	for _, c := range []struct {
		world, readout string
		arm, want      spatial.Vec3
	}{
		{thing("it", "0 0 0.5 0 0 0", cube), "1 × 1 × 2 m", z, z},
		{thing("it", "0 0 0.5 0 0 0", cube), "2 × 1 × 1 m", x, z.Scale(0.5)},
		{thing("it", "0 0 1 0 0.3 0", cube), "2 × 1 × 1 m", x, z.Scale(1 + math.Sin(tilt)/2)},
		{thing("it", "0 0 0.2 0 1.5707963267948966 0", "<cylinder><radius>0.2</radius><length>1</length></cylinder>"), "0.8 × 0.8 × 1 m", y, z.Scale(0.4)},
		{thing("it", "0 0 0.5 0 0 0", "<capsule><radius>0.2</radius><length>0.6</length></capsule>"), "0.4 × 0.4 × 2 m", z, z},
		{ramp + thing("it", fmt.Sprint(slope.X/2, " 0 ", slope.Z/2, " 0 0 0"), "<sphere><radius>0.5</radius></sphere>"), "2 × 2 × 2 m", spatial.Vec3{}, slope},
	} {
		b := newBench(t, c.world, "Resize", "it")
		before := b.pose("it")
		arm := before.Rotation.Rotate(c.arm)
		to := b.handle(before.Position, arm, 2*armEnd)
		if c.arm == (spatial.Vec3{}) {
			to = b.handle(before.Position, b.lens.Camera().Pose.Rotation.Rotate(z), 100)
		}
		b.hold(ctrl, b.handle(before.Position, arm, armEnd), to)
		b.wantReadout(c.readout)
		b.release()
		b.wantSteps(1, "Resize it")
		b.untilAt("it", c.want, before.Rotation)

		view := b.host.Entities()
		link := component.CanonicalLink.Of(view, b.entity("it"))
		b.Until("the mass to grow", func() bool { return component.Inertial.Of(view, link).Mass > 1.99 })
		size := stancesOf(view, []subject{{b.entity("it"), b.pose("it")}})[0].size(spatial.V(1, 1, 1))
		if got := fmt.Sprintf("%.4g × %.4g × %.4g m", size.X, size.Y, size.Z); got != c.readout {
			t.Errorf("the collision measures %s, want %s", got, c.readout)
		}
	}
}

func TestALinkThatAJointHoldsMovesItsModel(t *testing.T) {
	b := newBench(t, `<model name="arm"><link name="base"/><link name="tip"><pose>1 0 0 0 0 0</pose></link>
		<joint name="j" type="fixed"><parent>base</parent><child>tip</child></joint></model>`, "Move", "tip")
	from := b.handle(spatial.Vec3{}, z, 60)
	b.hold(0, from, from.Add(z))
	b.release()
	b.untilAt("tip", x.Add(z), worldAxes)
	b.wantSteps(1, "Move arm")
}

func TestTheHandPullsABodyAndIsNoEdit(t *testing.T) {
	b := newBench(t, "<gravity>0 0 0</gravity>"+thing("box", "0 0 0 0 0 0", cube), "Drag by a spring")
	top := z.Scale(0.5)
	b.lens.Show(plugin.Hit{Visual: b.entity("v"), Model: b.entity("box"), Point: top})
	b.hold(fyne.KeyModifierShift, top, top.Add(y))
	b.Until("a word about the pause", func() bool { return strings.Contains(b.StandingHint, "paused") })
	b.play()
	b.Until("the held point to arrive", func() bool { return b.pose("box").Apply(top).Sub(top.Add(y)).Length() < 0.01 })
	if arrows := plugintest.ShapesOf[overlay.Arrow](b.lens.Scene); len(arrows) != 1 {
		t.Errorf("the arrows are %v", arrows)
	}
	if b.release(); len(b.lens.Shapes()) > 0 || !strings.HasPrefix(b.StandingHint, "Drag a body") {
		t.Errorf("letting go leaves %v and the hint %q", b.lens.Shapes(), b.StandingHint)
	}
	b.wantSteps(0, "")
}

func TestTheServiceSetsTheMode(t *testing.T) {
	b := newBench(t, "", "Select")
	for _, c := range [][2]string{{"translate", "Move"}, {"rotate", "Rotate"}, {"scale", "Resize"}, {"spin", "Resize"}, {"select", "Select"}} {
		reply := plugintest.Ask[*msgs.Boolean](b.Fixture, "/gui/transform_mode", &msgs.StringMsg{Data: c[0]})
		known := slices.ContainsFunc(tools[:], func(t tool) bool { return t.name == c[0] })
		if reply.GetData() != known || !b.Command(c[1]).Now().Checked {
			t.Errorf("%s is answered %v, and the mode is not %s", c[0], reply, c[1])
		}
	}
	b.UntilReported(`there is no mode "spin"`)
}
