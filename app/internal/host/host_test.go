package host_test

import (
	"context"
	"errors"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"github.com/pergola-sim/pergola/app/internal/host"
	"github.com/pergola-sim/pergola/app/internal/plugintest"
	"github.com/pergola-sim/pergola/app/internal/uitest"
	"github.com/pergola-sim/pergola/app/plugin"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/transport"
	"github.com/pergola-sim/pergola/server/xmlfile"
)

func offer(load plugin.LoadFunc) func(*plugin.Registry) {
	return func(registry *plugin.Registry) { registry.Add(plugin.Definition{Filename: "Mine", Load: load}) }
}

type faultyLayout struct{}

func (faultyLayout) Layout([]fyne.CanvasObject, fyne.Size) { panic("oops") }
func (faultyLayout) MinSize([]fyne.CanvasObject) fyne.Size { return fyne.NewSize(1, 1) }

func TestAPluginThatPanicsIsSwitchedOffAndReported(t *testing.T) {
	fail := func() { panic("oops") }
	for name, arrange := range map[string]func(plugin.Host){
		"as it loads":  func(plugin.Host) { fail() },
		"on a key":     func(h plugin.Host) { h.OnKey(fyne.KeySpace, fail) },
		"on an event":  func(h plugin.Host) { plugin.On(h, func(plugin.Spawning) { fail() }) },
		"on its own":   func(h plugin.Host) { h.Go(func(context.Context) { fail() }) },
		"in work sent": func(h plugin.Host) { h.Do(fail) },
		"on a message": func(h plugin.Host) {
			_, _ = transport.Subscribe(h.Node(), "/stats", func(*msgs.WorldStatistics) { fail() })
		},
	} {
		t.Run(name, func(t *testing.T) {
			f, closed, others := plugintest.New(t, ""), 0, 0
			f.Load(offer(func(h plugin.Host, _ *xmlfile.Reader) (fyne.CanvasObject, error) {
				h.OnClose(func() { closed++ })
				arrange(h)
				return nil, nil
			}), "")
			f.Host().OnKey(fyne.KeySpace, func() { others++ })
			for range 2 {
				f.Hub.PressKey(fyne.KeySpace)
				f.Hub.Emit(plugin.Spawning{})
			}
			f.UntilReported("gui.config:1: error: Mine: GUI plugin switched off after a panic")
			if told := f.Problems[0].Message; !strings.Contains(told, "oops") || len(f.Problems) != 2 || closed != 1 || others != 2 {
				t.Errorf("closed %d times, the other plugin got %d keys, and the problems are:\n%v", closed, others, f.Problems)
			}
		})
	}
}

func TestAPanicInALayoutOrAWidgetIsBlamedOnItsPlugin(t *testing.T) {
	f := plugintest.New(t, "")
	if f.Load(offer(func(plugin.Host, *xmlfile.Reader) (fyne.CanvasObject, error) {
		return &fyne.Container{Layout: faultyLayout{}}, nil
	}), "") != nil {
		t.Error("a plugin whose layout panics was loaded")
	}

	bystander := f.Host()
	bystander.OnKey(fyne.KeySpace, func() {})
	var failed *host.Instance
	f.Hub.OnPanic = func(instance *host.Instance) { failed = instance }
	mine := f.Load(offer(func(plugin.Host, *xmlfile.Reader) (fyne.CanvasObject, error) { return container.NewStack(), nil }), "")
	if host.Survive(func() { panic("in a button") }, func() *host.Hub { return f.Hub }); failed != mine || !f.Hub.WantsKey(fyne.KeySpace) {
		t.Errorf("the wrong plugin was switched off: %v", f.Problems)
	}
}

func TestParametersAndRefusalsAreReportedWithTheirLines(t *testing.T) {
	f := plugintest.New(t, "")
	f.Load(offer(func(_ plugin.Host, parameters *xmlfile.Reader) (fyne.CanvasObject, error) {
		parameters.Int("count", 1)
		parameters.String("topic", "")
		return nil, nil
	}), "<gz-gui/><count>many</count>\n<topik>a</topik>")
	refused := f.Load(offer(func(plugin.Host, *xmlfile.Reader) (fyne.CanvasObject, error) { return nil, errors.New("no luck") }), "")
	if len(f.Problems) != 3 || refused != nil {
		t.Fatalf("the problems are:\n%v", f.Problems)
	}
	for i, want := range []string{"gui.config:2: error", "gui.config:3: warning", "gui.config:1: error: Mine: GUI plugin not loaded: no luck"} {
		if got := f.Problems[i].Error(); !strings.HasPrefix(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestNothingOfAPluginOutlastsIt(t *testing.T) {
	f, ended := plugintest.New(t, ""), make(chan struct{})
	instance := f.Load(offer(func(h plugin.Host, _ *xmlfile.Reader) (fyne.CanvasObject, error) {
		h.ShareScene(&plugintest.Scene{})
		h.Hint("click")
		h.OnKey(fyne.KeySpace, func() {})
		h.Do(func() { t.Error("work was done after the end") })
		plugin.On(h, func(plugin.Spawning) {})
		h.Go(func(ctx context.Context) {
			<-ctx.Done()
			close(ended)
		})
		return nil, transport.Serve(h.Node(), "/mine", func(*msgs.Empty, func(*msgs.Empty)) {})
	}), "")
	other, changes, flushed := f.Host(), 0, false
	plugin.On(other, func(plugin.SceneChanged) { changes++ })

	instance.Close()
	<-ended
	other.Do(func() { flushed = true })
	f.Until("the queue to empty", func() bool { return flushed })
	if other.Scene() != nil || changes != 1 || f.StandingHint != "" || f.Hub.WantsKey(fyne.KeySpace) ||
		other.Emit(plugin.Spawning{}) || f.Server.Bus().HasService("/mine") {
		t.Error("the scene, hint, key, listener or service is still there")
	}
}

func TestAPumpOutlivesAPanicInItsWork(t *testing.T) {
	application, signals, calls := uitest.NewApp(t), make(chan struct{}, 2), 0
	signals <- struct{}{}
	signals <- struct{}{}
	go host.Pump(t.Context(), signals, func() {
		if calls++; calls == 1 {
			panic("a plugin's layout, which the work has refreshed")
		}
	})
	func() {
		defer func() { _ = recover() }() // As the window does, which then enters its loop again.
		application.Until("the panic", func() bool { return false })
	}()
	application.Until("the second call", func() bool { return calls == 2 })
}
