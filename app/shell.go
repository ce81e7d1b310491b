package app

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"sync"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/dialog"

	"github.com/pergola-sim/pergola/app/internal/chrome"
	"github.com/pergola-sim/pergola/app/internal/host"
	"github.com/pergola-sim/pergola/app/internal/loader"
	"github.com/pergola-sim/pergola/app/internal/minimalscene"
	"github.com/pergola-sim/pergola/app/internal/recovery"
	"github.com/pergola-sim/pergola/app/plugin"
	"github.com/pergola-sim/pergola/app/plugins/systems"
	"github.com/pergola-sim/pergola/guiconfig"
	"github.com/pergola-sim/pergola/server/fuel"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/widgets"
)

// shell is the window. It belongs to the UI thread, except where noted.
type shell struct {
	options Options
	// ctx ends as the window closes. Other goroutines reach the UI thread only until then.
	ctx     context.Context
	cancel  context.CancelFunc
	closing sync.Once

	application fyne.App
	window      fyne.Window
	chrome      *chrome.Chrome
	settings    guiconfig.Window
	start       *startScreen
	askingToGo  bool
	// chooser is the dialog that asks for a file to open, while it is shown.
	chooser *dialog.FileDialog
	// chosenTheme is the user's, until the configuration names another than it did.
	chosenTheme guiconfig.Theme
	// tellingOfProblems says that a ProblemsChanged is on its way.
	tellingOfProblems bool
	// held are the keys that are down and are not being typed.
	held map[fyne.KeyName]bool

	registry loader.Registry
	renderer *minimalscene.Renderer
	fuel     *fuel.Client

	// world is nil until one has loaded. Opening is the one that is being loaded.
	world, opening *world
	// started holds the outcome of each world that has run, in order.
	started []*outcome
	refused bool

	backup        backup
	soughtRemains bool

	// background is work on files, for which a closed window waits.
	background sync.WaitGroup
	// configAccess keeps the window's own changes to gui.config in order with its reloads.
	configAccess sync.Mutex
	configWrites host.Sequence
	printing     sync.Mutex
}

func newShell(ctx context.Context, application fyne.App, options Options) *shell {
	s := &shell{options: options, application: application, held: map[fyne.KeyName]bool{}}
	s.ctx, s.cancel = context.WithCancel(ctx)
	s.renderer = minimalscene.Start(s.ctx)
	s.renderer.Engines = s.renderEngines()
	s.fuel = fuel.NewClient(fuel.Options{
		Download: options.Server.Download, Getenv: s.Getenv, Progress: s.downloading,
		Report: func(p problem.Problem) { host.Do(s.ctx, func() { s.Report(p) }) },
	})
	s.backup.keeper, s.backup.trouble = recovery.Open(s.Getenv)
	s.registry.SearchLibraries(s.Getenv, s.Report)
	registerBuiltIns(&s.registry.Registry, s.renderer)
	if options.Register != nil {
		options.Register(&s.registry.Registry)
	}

	// What is wrong with the file is reported when it is read again, with the world.
	config, _ := guiconfig.Load(s.configSource(nil))
	s.setStyle(config.Window.Style)
	s.window = application.NewWindow(appName)
	s.start = s.newStartScreen()
	s.chrome = chrome.New(s.window, logo(), s.commands, s.pluginMenu, s.start.Layer)
	status := s.chrome.Status
	status.OnProblems, status.OnSystems, status.OnChange = s.toggleProblems, func() { s.togglePanel(systems.Filename) }, s.problemsChanged
	s.AdditionsChanged()
	s.settings.Style = config.Window.Style
	s.applySettings(config.Window)
	s.window.SetCloseIntercept(s.askToQuit)
	return s
}

// applySettings follows what has changed in <window>, and so leaves a window
// that the user has resized alone.
func (s *shell) applySettings(settings guiconfig.Window) {
	if settings.Width != s.settings.Width || settings.Height != s.settings.Height {
		s.window.Resize(fyne.NewSize(float32(settings.Width), float32(settings.Height)))
	}
	if settings.SideWidth != s.settings.SideWidth || settings.BelowHeight != s.settings.BelowHeight {
		s.chrome.Dock.SetSizes(widgets.DockSizes{SideWidth: float32(settings.SideWidth), BelowHeight: float32(settings.BelowHeight)})
	}
	if settings.Style.Theme != s.settings.Style.Theme {
		s.chosenTheme = ""
	}
	if settings.Style != s.settings.Style {
		s.setStyle(settings.Style)
	}
	s.chrome.ShowMenus(settings.Menus.ShowDrawer, settings.Menus.ShowPlugins)
	s.settings = settings
}

// keepLook stops the settings of another world from resizing the window. A log has a
// configuration of its own, which is also kept from changing the theme.
func (s *shell) keepLook(next guiconfig.Window, isLog bool) {
	s.settings.Width, s.settings.Height = next.Width, next.Height
	if isLog {
		s.chosenTheme, s.settings.Style.Theme = s.theme(), next.Style.Theme
	}
}

func (s *shell) setStyle(style guiconfig.Style) {
	settings := s.application.Settings()
	style.Theme = cmp.Or(s.chosenTheme, style.Theme)
	settings.SetTheme(chrome.Theme(style, settings.ThemeVariant()))
}

// close ends the plugins, the renderer and the worlds. A second close does nothing.
func (s *shell) close() {
	s.closing.Do(func() {
		s.cancel()
		if s.world != nil {
			s.world.close()
		}
		s.renderer.Close()
	})
}

func (s *shell) quit() {
	s.close()
	s.application.Quit()
}

// print passes a problem to the terminal. Any goroutine may call it.
func (s *shell) print(p problem.Problem) {
	s.printing.Lock()
	defer s.printing.Unlock()
	if report := s.options.Server.Report; report != nil {
		report(p)
	} else if p.Severity >= problem.Warning {
		fmt.Fprintln(os.Stderr, p)
	}
}

// show lists a problem. An error also gets a notice, which stays if there is a file to mend.
func (s *shell) show(p problem.Problem) {
	s.chrome.Status.Add(p)
	switch {
	case p.Severity < problem.Error:
	case p.Place.File == "":
		s.chrome.Notices.Post(p.Message, chrome.Describe(p))
	default:
		s.chrome.Notices.Pin(p.Place.File, chrome.Describe(p))
	}
}

// problemsChanged tells the plugins soon, and once for many changes.
func (s *shell) problemsChanged() {
	if s.world != nil && !s.tellingOfProblems {
		s.tellingOfProblems = true
		go host.Do(s.ctx, func() {
			s.tellingOfProblems = false
			s.world.hub.Emit(plugin.ProblemsChanged{})
		})
	}
}

// downloading shows a download's progress. Any goroutine may call it.
func (s *shell) downloading(progress fuel.Progress) {
	host.Do(s.ctx, func() { s.chrome.Downloads.Update(progress) })
}

// Getenv implements host.Shell. Any goroutine may call it.
func (s *shell) Getenv(name string) string {
	if getenv := s.options.Server.Getenv; getenv != nil {
		return getenv(name)
	}
	return os.Getenv(name)
}

// Fuel implements host.Shell.
func (s *shell) Fuel() *fuel.Client { return s.fuel }

// Report implements host.Shell.
func (s *shell) Report(p problem.Problem) {
	s.print(p)
	s.show(p)
}

// Reported implements host.Shell.
func (s *shell) Reported() problem.List { return s.chrome.Status.Problems() }

// Forget implements host.Shell.
func (s *shell) Forget(mended problem.List) { s.chrome.Status.Forget(mended) }

// Notify implements host.Shell.
func (s *shell) Notify(title, detail string) {
	s.chrome.Notices.Post(title, widgets.Message{Title: title, Body: detail})
}

// Hint implements host.Shell.
func (s *shell) Hint(text string) { s.chrome.SetHint(text) }

// Window implements host.Shell.
func (s *shell) Window() fyne.Window { return s.window }
