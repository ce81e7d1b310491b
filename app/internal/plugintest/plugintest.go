// Package plugintest loads GUI plugins beside a running server, with no display.
package plugintest

import (
	"context"
	"os"
	"slices"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/test"

	"github.com/pergola-sim/pergola/app/internal/host"
	"github.com/pergola-sim/pergola/app/internal/uitest"
	"github.com/pergola-sim/pergola/app/plugin"
	"github.com/pergola-sim/pergola/server"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/fuel"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/state"
	"github.com/pergola-sim/pergola/server/xmlfile"
)

// Fixture is a paused world and a hub for plugins. It stands in for the window.
type Fixture struct {
	*uitest.App
	Server *server.Server
	Hub    *host.Hub
	// Download lets the plugins ask Fuel servers, which must then be the test's own.
	Download bool

	// What the plugins have told the window.
	Problems     problem.List
	Notices      []string
	StandingHint string

	t            *testing.T
	window       fyne.Window
	subscription *state.Subscription
	replica      ecs.Store
}

// New starts a world named "test" with the given content and the default systems.
func New(t *testing.T, worldContent string) *Fixture {
	t.Helper()
	t.Setenv("HOME", t.TempDir())
	for _, name := range []string{"GZ_SIM_SERVER_CONFIG_PATH", "GZ_SIM_RESOURCE_PATH", "SDF_PATH", "GZ_FUEL_CACHE_PATH", "PERGOLA_OFFLINE"} {
		t.Setenv(name, "")
	}
	f := &Fixture{App: uitest.NewApp(t), t: t}
	var systems server.SystemsChange
	srv, err := server.New(server.Config{
		SDF:       `<sdf version="1.11"><world name="test">` + worldContent + `</world></sdf>`,
		Report:    func(problem.Problem) {},
		OnSystems: func(change server.SystemsChange) { systems = change },
	})
	if err != nil {
		t.Fatal(err)
	}
	ctx, stop := context.WithCancel(context.Background())
	f.Server, f.Hub = srv, host.New(ctx, f, srv)
	f.Hub.SetSystems(systems)
	f.window = f.NewWindow("test")

	stopped := make(chan error)
	go func() { stopped <- srv.Run(ctx, 0) }()
	t.Cleanup(func() {
		f.Hub.Close()
		stop()
		if err := <-stopped; err != nil {
			t.Error(err)
		}
		srv.Close()
	})
	return f
}

// Load starts the plugin that register offers, with parameters as they would
// stand in its <plugin>, and shows it. It returns nil if the plugin was refused.
func (f *Fixture) Load(register func(*plugin.Registry), parameters string) *host.Instance {
	f.t.Helper()
	var registry plugin.Registry
	register(&registry)
	if len(registry.All()) == 0 {
		f.t.Fatal("Register adds no plugin")
	}
	instance := f.Hub.Load(registry.All()[0], f.element(parameters), f.Report)
	if instance != nil && instance.Content != nil {
		f.window.SetContent(container.NewStack(instance.Content))
		f.window.Resize(fyne.NewSize(400, 400))
	}
	return instance
}

func (f *Fixture) element(parameters string) *xmlfile.Element {
	f.t.Helper()
	document, err := xmlfile.Parse([]byte("<plugin>\n"+parameters+"</plugin>"), "gui.config")
	if err != nil {
		f.t.Fatal(err)
	}
	return document.Roots()[0]
}

// Host returns the host of a plugin that does nothing, for the test to act through.
func (f *Fixture) Host() (given plugin.Host) {
	f.Hub.Load(plugin.Definition{Filename: "Test", Load: func(h plugin.Host, _ *xmlfile.Reader) (fyne.CanvasObject, error) {
		given = h
		return nil, nil
	}}, nil, f.Report)
	return given
}

// Entities returns the world as the server last broadcast it.
func (f *Fixture) Entities() ecs.View {
	if f.subscription == nil {
		f.subscription = f.Server.Feed().Subscribe()
	}
	if update := f.subscription.Take(); update != nil {
		f.replica.Apply(update.Delta)
	}
	return f.replica.View()
}

// Tap presses the button of the plugin last loaded whose tooltip begins so.
func (f *Fixture) Tap(tooltip string) {
	f.t.Helper()
	test.Tap(f.Button(f.window.Content(), tooltip))
}

// UntilShown waits for the plugin last loaded to show some words, as [uitest.Words] gives them.
func (f *Fixture) UntilShown(words string) {
	f.t.Helper()
	f.Until("the words "+words, func() bool { return strings.Contains(uitest.Words(f.window.Content()), words) })
}

// UntilReported waits for a problem whose text holds some words.
func (f *Fixture) UntilReported(words string) {
	f.t.Helper()
	f.Until("a problem with "+words, func() bool { return strings.Contains(f.Problems.Error(), words) })
}

// Getenv implements host.Shell.
func (*Fixture) Getenv(name string) string { return os.Getenv(name) }

// Fuel implements host.Shell.
func (f *Fixture) Fuel() *fuel.Client { return fuel.NewClient(fuel.Options{Download: f.Download}) }

// Window implements host.Shell.
func (f *Fixture) Window() fyne.Window { return f.window }

// Report implements host.Shell.
func (f *Fixture) Report(p problem.Problem) { f.Problems.Add(p) }

// Reported implements host.Shell.
func (f *Fixture) Reported() problem.List { return slices.Clone(f.Problems) }

// Command returns the plugins' command of a label.
func (f *Fixture) Command(label string) plugin.Command {
	f.t.Helper()
	commands := f.Hub.Commands()
	at := slices.IndexFunc(commands, func(c plugin.Command) bool { return c.Label == label })
	if at < 0 {
		f.t.Fatalf("there is no command %q", label)
	}
	return commands[at]
}

// Notify implements host.Shell.
func (f *Fixture) Notify(_, detail string) { f.Notices = append(f.Notices, detail) }

// Hint implements host.Shell.
func (f *Fixture) Hint(text string) { f.StandingHint = text }
