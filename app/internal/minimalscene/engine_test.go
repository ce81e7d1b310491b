package minimalscene

import (
	"bytes"
	"errors"
	"math"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"fyne.io/fyne/v2"

	"github.com/pergola-sim/pergola/app/internal/plugintest"
	"github.com/pergola-sim/pergola/app/internal/uitest"
	"github.com/pergola-sim/pergola/app/plugin"
	"github.com/pergola-sim/pergola/render/overlay"
	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/rendering"
	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/server/xmlfile"
	"github.com/pergola-sim/pergola/widgets"
)

// gauge paints every pixel with the number of models, the camera's height and its background's blue.
type gauge struct {
	options rendering.Options
	world   ecs.Store
	fault   string
	closed  atomic.Bool
}

func (g *gauge) Apply(delta *ecs.Delta) {
	if g.fault == "apply" {
		panic("no deltas today")
	}
	g.world.Apply(delta)
}

func (g *gauge) Render(c rendering.Camera) (rendering.Frame, error) {
	var models byte
	for range component.Model.All(&g.world) {
		models++
	}
	switch g.fault {
	case "render":
		panic("no pictures today")
	case "short":
		c.Width--
	}
	return rendering.Frame{Color: bytes.Repeat([]byte{models, byte(c.Pose.Position.Z), byte(255 * g.options.Background.B)}, c.Width*c.Height)}, nil
}

func (g *gauge) Close() {
	g.closed.Store(true)
	panic("not even this may end the program")
}

// loadGauge shows a world of one box through a gauge, and returns what unloads the plugin.
func loadGauge(t *testing.T, g *gauge) (f *plugintest.Fixture, view *scene, unload func()) {
	f = plugintest.New(t, `<model name="m"><static>true</static><link name="l">
		<visual name="v"><geometry><box><size>2 2 2</size></box></geometry></visual></link></model>`)
	renderer := &Renderer{Engines: Engines{Chosen: "gauge", Find: func(name string) (rendering.Factory, error) {
		return func(options rendering.Options) (rendering.Engine, error) {
			if g.options = options; g.fault == "factory" || name != "gauge" {
				return nil, errors.New("install a gauge")
			}
			return g, nil
		}, nil
	}}}
	instance := f.Load(renderer.Register, "<engine>ogre2</engine><background_color>0 0 1</background_color>")
	view = f.Host().Scene().(*scene)
	view.Follow(f.Server.Feed())
	view.viewport.OnResize(40, 30)
	return f, view, instance.Close
}

func TestAnotherEngineDrawsTheView(t *testing.T) {
	g := new(gauge)
	f, view, unload := loadGauge(t, g)
	shows := func(want ...byte) func() bool {
		return func() bool {
			return view.Picture() != nil && bytes.Equal(view.Picture().Pix, bytes.Repeat(want, 40*30))
		}
	}
	f.Until("the engine's picture", shows(1, 5, 255, 255))
	camera := view.Camera()
	camera.Pose = spatial.Pose{Position: spatial.V(0, 0, 9), Rotation: spatial.RPY(0, math.Pi/2, 0)}
	view.SetCamera(camera)
	f.Until("its picture from further up", shows(1, 9, 255, 255))
	if hit, found := view.Pick(20, 15); !found || math.Abs(hit.Point.Z-1) > 1e-6 {
		t.Errorf("picking gives %+v", hit)
	}
	if len(f.Problems) != 1 || !strings.Contains(f.Problems[0].Message, "markers are not loaded") {
		t.Errorf("the problems are:\n%v", f.Problems)
	}
	unload()
	f.Until("the engine to be closed", g.closed.Load)
}

func TestAFaultyEngineIsSwitchedOff(t *testing.T) {
	for fault, words := range map[string]string{
		"factory": "install a gauge", "apply": "no deltas today", "render": "no pictures today", "short": "gave 3510 bytes",
	} {
		t.Run(fault, func(t *testing.T) {
			f, _, _ := loadGauge(t, &gauge{fault: fault})
			f.UntilReported(words)
			f.UntilShown("cannot be drawn")
		})
	}
}

func TestACapturedPressReachesOnlyItsCaptor(t *testing.T) {
	f, view, _ := loadGauge(t, new(gauge))
	var heard, captured []widgets.PointerAction
	plugin.On(f.Host(), func(event plugin.ScenePointer) {
		if heard = append(heard, event.Action); len(heard) == 1 {
			view.Capture(func(pointer widgets.Pointer) { captured = append(captured, pointer.Action) })
			if view.Capture(func(widgets.Pointer) {}) {
				t.Error("a press was captured twice")
			}
		}
	})
	for _, action := range []widgets.PointerAction{widgets.Press, widgets.Drag, widgets.Scroll, widgets.Release, widgets.Press, widgets.Release} {
		view.viewport.OnPointer(widgets.Pointer{Action: action})
	}
	if !slices.Equal(captured, []widgets.PointerAction{widgets.Drag, widgets.Release}) ||
		!slices.Equal(heard, []widgets.PointerAction{widgets.Press, widgets.Scroll, widgets.Press, widgets.Release}) {
		t.Errorf("the captor had %v, and the others %v", captured, heard)
	}
}

func TestTheViewComesBackAfterAPictureThatCannotBeDrawn(t *testing.T) {
	f, view, _ := loadGauge(t, new(gauge))
	f.Until("a picture", func() bool { return view.Picture() != nil })
	good, bad := view.Camera(), view.Camera()
	bad.Pose.Position.X = math.NaN()
	for range 2 {
		view.SetCamera(bad)
		f.UntilShown("cannot be drawn")
		view.SetCamera(good)
		f.Until("the view", func() bool { return uitest.Words(view.content) == "" })
	}
	if !slices.Contains(view.content.Objects, fyne.CanvasObject(view.viewport)) || f.Problems.Has(problem.Error) {
		t.Errorf("the card holds %v, and the problems are:\n%v", view.content.Objects, f.Problems)
	}
}

func TestACaptorThatHasEndedDoesNoHarm(t *testing.T) {
	f, view, _ := loadGauge(t, new(gauge))
	calls := 0
	tool := f.Hub.Load(plugin.Definition{Filename: "Tool", Load: func(host plugin.Host, _ *xmlfile.Reader) (fyne.CanvasObject, error) {
		layer := plugin.NewLayer(host)
		view.Capture(func(widgets.Pointer) {
			calls++
			layer.Show(overlay.Shape{Form: overlay.Dots{}})
			panic("oops")
		})
		return nil, nil
	}}, nil, f.Report)
	tool.Close()
	for range 2 {
		func() {
			defer func() { _ = recover() }()
			view.viewport.OnPointer(widgets.Pointer{Action: widgets.Drag})
		}()
	}
	if calls != 1 || len(view.layers) > 0 {
		t.Errorf("it was called %d times, and has left %v in the view", calls, view.shapes)
	}
}
