package inspector

import (
	"math"
	"strings"
	"testing"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"

	"github.com/pergola-sim/pergola/app/internal/plugintest"
	"github.com/pergola-sim/pergola/app/internal/uitest"
	"github.com/pergola-sim/pergola/app/plugin"
	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/widgets"
)

const others = `<light name="lamp" type="spot"><intensity>0.3</intensity></light>
	<model name="door"><link name="post"/><link name="leaf"/>
	<joint name="hinge" type="revolute"><parent>post</parent><child>leaf</child>
	<axis><xyz>0 0 1</xyz><limit><lower>0</lower><upper>2</upper></limit></axis></joint></model>`

type bench struct {
	*plugintest.Fixture
	t       *testing.T
	host    plugin.Host
	content fyne.CanvasObject
}

func newBench(t *testing.T) bench {
	t.Helper()
	f := plugintest.New(t, plugintest.Crate("crate", 1)+others)
	b := bench{f, t, f.Host(), f.Load(Register, "").Content}
	f.UntilShown("Gravity")
	return b
}

func (b bench) show(name string) ecs.Entity {
	e := b.Entity(name)
	b.host.Select(e)
	return e
}

// control returns the controls of a type in the first line with a label.
func control[T fyne.CanvasObject](b bench, label string) []T {
	b.t.Helper()
	for _, line := range uitest.Find[*fyne.Container](b.content) {
		if _, isLine := line.Layout.(lineLayout); isLine && strings.HasPrefix(uitest.Words(line), label+"|") {
			return uitest.Find[T](line)
		}
	}
	b.t.Fatalf("there is no %q in %s", label, uitest.Words(b.content))
	return nil
}

func (b bench) begin(label string, n int, text string) *widgets.NumberField {
	field := control[*widgets.NumberField](b, label)[n]
	test.Tap(field)
	for _, r := range text {
		field.TypedRune(r)
	}
	return field
}

func (b bench) enter(label string, n int, text string) {
	b.begin(label, n, text).TypedKey(&fyne.KeyEvent{Name: fyne.KeyReturn})
}

func TestEachRowEditsTheWorld(t *testing.T) {
	b := newBench(t)
	view, world := b.host.Entities(), component.WorldEntity(b.host.Entities())
	b.enter("Gravity", 2, "-1,62")
	b.enter("Step size", 0, "4e-3")
	b.enter("Speed", 0, "0")
	b.Until("the physics", func() bool {
		return component.Gravity.Of(view, world).Z == -1.62 && component.Physics.Of(view, world) == sdf.Physics{StepSize: 4 * time.Millisecond}
	})

	crate, link := b.show("crate"), b.Entity("crate::body")
	b.enter("Rotation °", 2, "90")
	b.enter("Position", 2, "3") // before the window has heard of the rotation
	b.enter("Mass", 0, "6")
	b.enter("Size", 0, "2")
	test.Tap(control[*widgets.Toggle](b, "Static")[0])
	control[*widgets.ColorField](b, "Colour")[0].OnChanged(widgets.RGB{0.1, 0.2, 0.3}, widgets.Settled)
	b.Until("the crate", func() bool {
		return math.Abs(component.Pose.Of(view, crate).Rotation.Angle()-math.Pi/2) < 1e-12 && component.Inertial.Of(view, link).Mass == 12 &&
			component.Static.Has(view, crate) && component.Material.Of(view, b.Entity("crate::body::paint")).Diffuse == sdf.Color{R: 0.1, G: 0.2, B: 0.3, A: 1}
	})
	b.Tap("Cylinder")
	b.UntilShown("Radius|0.5|m|Length|1|m|")

	lamp := b.show("lamp")
	b.enter("Outer angle", 0, "45")
	b.show("door")
	b.enter("hinge", 0, "1.5")
	b.Until("the lamp and the door", func() bool {
		light := component.Light.Of(view, lamp)
		return math.Abs(light.Spot.OuterAngle-math.Pi/4) < 1e-6 && light.Intensity == 0.3 &&
			math.Abs(component.Pose.Of(view, b.Entity("door::leaf")).Rotation.Angle()-1.5) < 1e-9
	})
	b.Until("a step for each", func() bool { return b.host.History().UndoSteps == 12 })
	if len(b.Problems) > 0 {
		t.Error(b.Problems)
	}
}

func TestLiveValuesLeaveTypingAlone(t *testing.T) {
	b := newBench(t)
	crate := b.show("crate")
	field := b.begin("Position", 0, "7.")
	b.host.Apply("Move", plugin.Move(crate, spatial.At(4, 5, 6)))
	b.UntilShown("Position|7.|Y|5|Z|6|")
	field.TypedRune('5')
	b.show("lamp") // Going on to something else enters it.
	b.Until("the crate", func() bool { return component.Pose.Of(b.host.Entities(), crate).Position == spatial.V(7.5, 5, 6) })

	b.show("crate")
	b.begin("Position", 1, "99").TypedKey(&fyne.KeyEvent{Name: fyne.KeyEscape})
	b.UntilShown("Position|X|7.5|Y|5|Z|6|")
}

func TestBadValuesAreRefusedInPlace(t *testing.T) {
	b := newBench(t)
	b.show("crate")
	b.enter("Mass", 0, "NaN")
	b.UntilShown("“NaN” is not a number")
	b.Window().Canvas().Unfocus()
	b.enter("Mass", 0, "-2")
	b.UntilShown(`Mass|1|kg|"crate" cannot weigh -2 kg`)
	if b.host.History().UndoSteps != 0 || len(b.Problems) > 0 {
		t.Errorf("the history is %v, with %v", b.host.History(), b.Problems)
	}
	b.enter("Mass", 0, "2")
	b.UntilShown("Mass|2|kg|Inertia")
}

func TestADragIsOneStepAndStaysWithinTheLimits(t *testing.T) {
	b := newBench(t)
	b.show("door")
	field, hinge := control[*widgets.NumberField](b, "hinge")[0], b.Entity("door::hinge")
	for _, want := range []float64{0.9, 1.8, 2} {
		field.Dragged(&fyne.DragEvent{Dragged: fyne.NewDelta(90, 0)})
		b.Until("the preview", func() bool { return component.JointState.Of(b.host.Entities(), hinge).Position[0] == want })
	}
	field.DragEnd()
	b.Until("the step", func() bool { return b.host.History().UndoSteps == 1 })
	b.host.Undo()
	b.UntilShown("hinge|0|rad")
}
