package app

import (
	"context"
	"errors"
	"path/filepath"
	"time"

	"fyne.io/fyne/v2/widget"

	"github.com/pergola-sim/pergola/app/internal/host"
	"github.com/pergola-sim/pergola/app/internal/loader"
	"github.com/pergola-sim/pergola/app/internal/recovery"
	"github.com/pergola-sim/pergola/guiconfig"
	"github.com/pergola-sim/pergola/server"
	"github.com/pergola-sim/pergola/server/problem"
)

// stopDeadline is how long a closed window waits for its server.
const stopDeadline = 10 * time.Second

// world is a simulation and the plugins that show it.
type world struct {
	name string
	// config describes the world's server, unless that is in another process.
	config server.Config
	remote bool
	// ctx ends when the world is closed, or given up before it has loaded.
	ctx    context.Context
	cancel context.CancelFunc
	// news brings the server's problems and changes to the UI thread, in order.
	news *mailbox

	hub    *host.Hub
	loader *loader.Loader
	// guiProblems and serverProblems are what was last found in the two config files.
	guiProblems, serverProblems problem.List
	// configFile is the gui.config in use, and guiFile the file of the world's <gui>. Either may be empty.
	configFile, guiFile string
	// wroteConfig says that the next change to gui.config is the window's own.
	wroteConfig bool
	// files are those that the world was read from.
	files *worldFiles
	// savedAs is the file that the window last saved the world to.
	savedAs      string
	askingToSave bool
	// waived is the revision at which the user last gave the edits up, or nil.
	waived *uint64
	backup backupTurn
	// restored is what an earlier window left, if the world came of that. Settled says that it is no longer needed.
	restored *recovery.Remains
	settled  bool
	// reloads says that the world takes the place of an earlier state of itself.
	reloads bool
	// stopService, if it is set before ctx ends, is called to stop a server in another process.
	stopService string
}

// outcome is how a world's run ended. Stopped is closed once err is set and the simulation is closed, its log with it.
type outcome struct {
	err     error
	stopped chan struct{}
}

func (w *world) close() {
	w.hub.Close()
	w.cancel()
}

// openFirst opens what the options ask for.
func (s *shell) openFirst() {
	if s.options.Remote {
		s.connect("Waiting for a server", problem.Place{}.Notef("the window shows the first Pergola server that it finds").
			Advise("start one with `pergola sim -s`, with the same GZ_PARTITION"))
		return
	}
	s.open(s.options.Server)
}

// open loads a world in the background. The one that is shown stays until that has worked.
func (s *shell) open(config server.Config) {
	w := &world{name: "Empty world", config: config}
	if config.File != "" {
		w.name = filepath.Base(config.File)
	} else if config.Playback != "" {
		w.name = logName(config.Playback)
	}
	s.openWorld(w)
}

// again returns a world that is opened as this one was.
func (w *world) again() *world {
	next := &world{name: w.name, config: w.config, reloads: w.reloads}
	if w.savedAs == "" {
		next.restored, next.settled = w.restored, w.settled
	}
	return next
}

func (s *shell) openWorld(w *world) {
	if w.config.Record != nil && len(s.started) > 0 {
		again := *w.config.Record
		again.Overwrite, w.config.Record = false, &again // A reload must not delete what has just been recorded.
	}
	s.begin(w)
	s.chrome.SetTitle("Opening " + w.name + "…")
	s.chrome.Downloads.SetCancel(s.giveUp)
}

// openFile opens another world or a log.
func (s *shell) openFile(file string) { s.unlessUnsaved(func() { s.open(s.configFor(file)) }) }

// configFor opens a file paused, with the settings that suit any world.
func (s *shell) configFor(file string) server.Config {
	config := s.options.Server
	config.File, config.SDF, config.Plugins, config.Running, config.InitialSimTime = file, "", nil, false, 0
	if config.Record, config.Playback = nil, ""; isLog(file) {
		config.File, config.Playback = "", file
	}
	return config
}

// connect waits in the background for a server in another process, and says so.
func (s *shell) connect(title string, detail problem.Problem) {
	s.begin(&world{name: "The server's world", remote: true})
	s.chrome.SetTitle("Waiting for a server…")
	s.chrome.Sheet.Show(title, problem.List{detail})
	s.print(detail)
}

func (s *shell) begin(w *world) {
	if s.opening != nil {
		s.opening.cancel()
	}
	w.ctx, w.cancel = context.WithCancel(s.ctx)
	s.opening, w.news = w, newMailbox()
	s.chrome.Sheet.Hide()
	replaced := s.started[:max(0, len(s.started)-1)] // The last is the one that is shown.
	go s.load(w, replaced)
}

// load is a world's goroutine: it gets the simulation, hands it to the window, and runs it.
func (s *shell) load(w *world, replaced []*outcome) {
	if w.config.Playback != "" {
		awaitLogs(w.ctx, replaced)
	}
	asked := digestOf(w.config.File) // It may change during a long load.
	sim, err := s.reach(w)
	if err != nil {
		problems := problem.From(err, problem.Place{File: w.config.File})
		host.Do(w.ctx, func() { s.refuse(problems) })
		return
	}
	ended := &outcome{stopped: make(chan struct{})}
	defer close(ended.stopped)
	defer sim.Close()

	config, problems, followConfig := s.watchConfig(w, s.configSource(sim.World()))
	w.files = newWorldFiles(w.config.File, asked, sim.World())
	opened := w.files.opened
	if w.restored != nil { // Its file goes with the window.
		opened = ""
	}
	recent := s.noteRecent(opened)
	adoptedFirst := make(chan bool, 1)
	host.Do(w.ctx, func() {
		if s.hasUnwaived() {
			s.askAgain(w)
			return
		}
		adoptedFirst <- len(s.started) == 0
		s.started = append(s.started, ended)
		s.start.recent, s.start.wanted = recent, config.QuickStart
		s.adopt(w, sim, config, problems)
		s.greet(w)
		s.seekRemains()
	})
	select {
	case <-w.ctx.Done():
	case first := <-adoptedFirst:
		go followConfig()
		if !w.remote {
			go s.watchWorld(w)
		}
		ended.err = s.run(w, sim, first)
	}
}

// adopt puts the world that was being opened in the window, in place of the last.
func (s *shell) adopt(w *world, sim simulation, config *guiconfig.Config, problems problem.List) {
	var kept carried
	if s.world != nil {
		if w.reloads {
			kept = s.world.carry()
		}
		s.world.close()
		s.dropBackup()
		s.keepLook(config.Window, s.playsLog(sim.World()))
	}
	if s.world = w; w.remote {
		w.name = sim.World().Name
	}
	s.endOpening()
	s.chrome.Sheet.Hide()
	s.chrome.Status.Clear()
	s.chrome.Notices.Clear()

	w.hub = host.New(w.ctx, s, sim)
	w.hub.OnHistory = func() { s.historyChanged(w) }
	if w.restored != nil {
		w.hub.MarkUnsaved()
	}
	w.loader = loader.New(&s.registry, w.hub, s.chrome.Dock, s.Report, s.chrome.Status.Forget)
	w.news.deliver()
	go w.news.forward(w.ctx)

	w.guiProblems, w.guiFile = problems, sim.World().GUI.Place().File
	if len(config.Files) > 0 {
		w.configFile = config.Files[0]
	}
	problem.Reporter(s.Report).All(problems)
	s.applySettings(config.Window)
	w.loader.Apply(config)
	w.takeOver(kept)
	s.AdditionsChanged()
}

// askAgain is for edits that came while a world was loading, or after it was refused. It
// gives that world up, as the answer may be long in coming, and then opens it afresh.
func (s *shell) askAgain(w *world) {
	s.giveUp()
	if w.reloads {
		s.reloadWorld()
	} else {
		s.unlessUnsaved(func() { s.openWorld(w.again()) })
	}
}

// giveUp stops the opening of a world, and its downloads.
func (s *shell) giveUp() {
	if s.world == nil {
		s.refuse(problem.List{problem.Place{File: s.opening.config.File}.Errorf("the download was cancelled")})
		return
	}
	s.opening.cancel()
	s.endOpening()
}

// refuse says why the world that was being opened did not load.
func (s *shell) refuse(problems problem.List) {
	w := s.opening
	w.cancel()
	s.refused = true
	s.endOpening()
	problem.Reporter(s.print).All(problems)
	if s.world == nil {
		s.chrome.Status.Clear()
		for _, p := range problems {
			s.chrome.Status.Add(p)
		}
	}
	again := widget.NewButton("Try again", func() { s.openWorld(w.again()) })
	if again.Importance = widget.HighImportance; w.remote {
		again.OnTapped = s.openFirst
	}
	s.chrome.Sheet.Show(w.name+" cannot be opened", problems, widget.NewButton("Open another…", s.chooseWorld), again)
	s.seekRemains()
}

func (s *shell) endOpening() {
	s.opening = nil
	s.chrome.Downloads.SetCancel(nil)
	if s.world == nil {
		s.chrome.SetTitle("No world")
		return
	}
	s.showTitle()
}

// result waits for the worlds to stop, once the window has closed.
func (s *shell) result() error {
	if s.refused && len(s.started) == 0 {
		return ErrNoWorld
	}
	var errs []error
	deadline, written := time.After(stopDeadline), &outcome{stopped: make(chan struct{})}
	go func() {
		s.background.Wait()
		close(written.stopped)
	}()
	for _, ended := range append(s.started, written) {
		select {
		case <-ended.stopped:
			errs = append(errs, ended.err)
		case <-deadline:
			return problem.Place{}.Errorf("the simulation did not stop within %v of the window's closing", stopDeadline)
		}
	}
	return errors.Join(errs...)
}
