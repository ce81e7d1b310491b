// Package app is Pergola's window: a shell that opens worlds and fills itself
// with the GUI plugins that its configuration names.
package app

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"syscall"

	"fyne.io/fyne/v2"
	fyneapp "fyne.io/fyne/v2/app"

	"github.com/pergola-sim/pergola/app/internal/loader"
	_ "github.com/pergola-sim/pergola/app/internal/locale" // It must run before Fyne starts.
	"github.com/pergola-sim/pergola/app/internal/native"
	"github.com/pergola-sim/pergola/app/plugin"
	"github.com/pergola-sim/pergola/assets"
	"github.com/pergola-sim/pergola/server"
	"github.com/pergola-sim/pergola/server/library"
	"github.com/pergola-sim/pergola/server/problem"
)

const (
	appID   = "io.github.pergola_sim.Pergola"
	appName = "Pergola"
)

// ErrNoWorld means that the window was closed after its world had been refused.
// The reasons have been reported.
var ErrNoWorld = errors.New("no world was loaded")

// Options says what the window opens.
type Options struct {
	// Server describes the first world. Its Report also gets the window's problems.
	Server server.Config
	// Remote shows a server that runs in another process, in place of a first world.
	Remote bool
	// GUIConfig is a file to use in place of the world's <gui> and the home gui.config.
	GUIConfig string
	// RenderEngine, unless it is empty, draws the 3D view in place of the one that the configuration names.
	RenderEngine string
	// Register offers the program's own GUI plugins, beside the built-in ones.
	Register func(*plugin.Registry)
	Version  string
	// Drive runs the first world in place of [server.Server.Run]. If it returns
	// before its context ends, the window closes.
	Drive func(context.Context, *server.Server) error
}

// Run shows the window until it is closed or ctx ends. It must be called on the
// main goroutine, and only once. It leaves the standard logger silenced, and takes
// over [runtime/debug.SetCrashOutput].
func Run(ctx context.Context, options Options) error {
	if err := native.Connect(); err != nil {
		return err
	}
	// Fyne quits by itself on these signals, and then nothing may be sent to it.
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	defer stop()

	var application fyne.App
	logged, _ := native.Quietly(func() { application = newApplication(options.Version) })
	s := newShell(ctx, application, options)
	if logged != "" {
		s.print(problem.Place{}.Notef("%s", logged))
	}
	if keeper := s.backup.keeper; keeper != nil {
		if err := keeper.CatchCrashes(options.Version); err != nil {
			s.print(problem.Place{}.Warningf("a crash would leave no report: %v", err))
		}
	}
	s.openFirst() // The world loads, and the renderer starts, while the window does.

	window, err := native.Show(s.window)
	if err != nil {
		s.close()
		s.closeBackup()
		return err
	}
	dozer := startDozer(s.ctx)
	s.chrome.OnPaint = dozer.rouse
	window.Intercept(native.Hooks{KeyDown: s.keyDown, KeyUp: s.keyUp, Press: s.pressed, Guard: func(handleInput func()) {
		dozer.rouse()
		s.guard(handleInput)
	}})
	s.window.SetOnDropped(s.dropped)
	defer context.AfterFunc(ctx, func() {
		fyne.Do(func() {
			if native.IsRunning() { // If Fyne was first to quit, this is not the UI thread, and there are no windows.
				s.quit()
			}
		})
		signal.Reset(os.Interrupt, syscall.SIGTERM) // Fyne would swallow a second one, which must end a stuck program.
	})()
	native.Run(application, s.guard)
	s.close()
	err = s.result()
	s.closeBackup()
	return err
}

// ListPlugins says where a window would seek GUI plugins, and what it would find.
func ListPlugins(getenv func(string) string) library.Listing {
	var registry loader.Registry
	registry.SearchLibraries(getenv, nil)
	registerBuiltIns(&registry.Registry, nil)
	return registry.Catalog()
}

func newApplication(version string) fyne.App {
	fyneapp.SetMetadata(fyne.AppMetadata{
		ID: appID, Name: appName, Version: version, Icon: logo(), Migrations: map[string]bool{"fyneDo": true},
	})
	return fyneapp.NewWithID(appID)
}

func logo() fyne.Resource { return fyne.NewStaticResource("pergola.png", assets.Icon()) }
