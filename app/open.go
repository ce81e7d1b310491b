package app

import (
	"context"
	"errors"
	"path/filepath"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"github.com/pergola-sim/pergola/app/internal/host"
	"github.com/pergola-sim/pergola/app/internal/loader"
	"github.com/pergola-sim/pergola/guiconfig"
	"github.com/pergola-sim/pergola/render"
	"github.com/pergola-sim/pergola/server"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/system"
)

// stopDeadline is how long a closed window waits for its server.
const stopDeadline = 10 * time.Second

// world is a server and the plugins that show it.
type world struct {
	name   string
	config server.Config
	// ctx ends when the world is closed, or another is asked for before it has loaded.
	ctx    context.Context
	cancel context.CancelFunc
	// news brings the server's problems and changes to the UI thread, in order.
	news *mailbox

	server *server.Server
	hub    *host.Hub
	loader *loader.Loader
	// systemsKnown is set by the server's first word on its systems, which is no reload.
	systemsKnown bool
	// guiProblems and serverProblems are what was last found in the two config files.
	guiProblems, serverProblems problem.List
}

func (w *world) close() {
	w.hub.Close()
	w.cancel()
}

// open loads a world in the background. The one that is shown stays until that has worked.
func (s *shell) open(config server.Config) {
	if s.opening != nil {
		s.opening.cancel()
	}
	w := &world{name: "Empty world", config: config, news: newMailbox()}
	if config.File != "" {
		w.name = filepath.Base(config.File)
	}
	w.ctx, w.cancel = context.WithCancel(s.ctx)
	s.opening = w
	s.chrome.Sheet.Hide()
	s.chrome.SetTitle("Opening " + w.name + "…")
	go s.load(w)
}

// openFile opens another world, paused, with the settings that suit any world.
func (s *shell) openFile(file string) {
	config := s.options.Server
	config.File, config.SDF, config.Plugins, config.Running, config.InitialSimTime = file, "", nil, false, 0
	s.open(config)
}

// load is a world's goroutine: it loads the world, hands it to the window, and runs it.
func (s *shell) load(w *world) {
	srv, err := server.New(s.serverConfig(w))
	if err != nil {
		problems := problem.From(err, problem.Place{File: w.config.File})
		problem.Reporter(s.print).All(problems)
		host.Do(w.ctx, func() { s.refuse(w, problems) })
		return
	}
	outcome := make(chan error, 1)
	defer close(outcome)
	defer srv.Close()
	w.server = srv

	config, problems, followConfig := s.watchConfig(w, s.configSource(srv.World()))
	drives := make(chan func(context.Context, *server.Server) error, 1)
	host.Do(w.ctx, func() {
		drives <- s.nextDrive()
		s.started = append(s.started, outcome)
		s.adopt(w, config, problems)
	})
	select {
	case <-w.ctx.Done():
	case drive := <-drives:
		go followConfig()
		outcome <- drive(w.ctx, srv)
		host.Do(w.ctx, s.quit)
	}
}

func (s *shell) serverConfig(w *world) server.Config {
	config := w.config
	config.Register = func(registry *system.Registry) {
		render.RegisterWithWindow(fyne.DoAndWait)(registry)
		if w.config.Register != nil {
			w.config.Register(registry)
		}
	}
	config.Report = func(p problem.Problem) {
		s.print(p)
		w.news.offer(func() { s.show(p) })
	}
	config.OnSystems = func(change server.SystemsChange) {
		if w.config.OnSystems != nil {
			w.config.OnSystems(change)
		}
		w.news.send(func() { s.systemsChanged(w, change) })
	}
	return config
}

func (s *shell) configSource(world *sdf.World) guiconfig.Source {
	return guiconfig.Source{File: s.options.GUIConfig, World: world, Getenv: s.options.Server.Getenv}
}

func (s *shell) nextDrive() func(context.Context, *server.Server) error {
	if len(s.started) == 0 && s.options.Drive != nil {
		return s.options.Drive
	}
	return func(ctx context.Context, srv *server.Server) error { return srv.Run(ctx, 0) }
}

// adopt puts a loaded world in the window, in place of the last.
func (s *shell) adopt(w *world, config *guiconfig.Config, problems problem.List) {
	if s.world != nil {
		s.world.close()
	}
	s.world, s.opening = w, nil
	s.showTitle()
	s.chrome.Status.Clear()
	s.chrome.Notices.Clear()

	w.hub = host.New(w.ctx, s, w.server)
	w.loader = loader.New(&s.registry, w.hub, s.chrome.Dock, s.Report)
	w.news.deliver()
	go w.news.forward(w.ctx)

	w.guiProblems = problems
	problem.Reporter(s.Report).All(problems)
	s.applySettings(config.Window)
	w.loader.Apply(config)
}

// refuse says why a world did not load.
func (s *shell) refuse(w *world, problems problem.List) {
	w.cancel()
	s.opening, s.refused = nil, true
	s.showTitle()
	if s.world == nil {
		s.chrome.Status.Clear()
		for _, p := range problems {
			s.chrome.Status.Add(p)
		}
	}
	again := widget.NewButton("Try again", func() { s.open(w.config) })
	again.Importance = widget.HighImportance
	s.chrome.Sheet.Show(w.name+" cannot be opened", problems, widget.NewButton("Open another…", s.chooseWorld), again)
}

func (s *shell) showTitle() {
	if s.world == nil {
		s.chrome.SetTitle("No world")
		return
	}
	s.chrome.SetTitle(s.world.name)
	s.window.SetTitle(s.world.name + " – " + appName)
}

// result waits for the worlds to stop, once the window has closed.
func (s *shell) result() error {
	if s.refused && len(s.started) == 0 {
		return ErrNoWorld
	}
	var errs []error
	deadline := time.After(stopDeadline)
	for _, outcome := range s.started {
		for stopped := false; !stopped; {
			select {
			case err, more := <-outcome:
				errs, stopped = append(errs, err), !more
			case <-deadline:
				return problem.Place{}.Errorf("the simulation did not stop within %v of the window's closing", stopDeadline)
			}
		}
	}
	return errors.Join(errs...)
}
