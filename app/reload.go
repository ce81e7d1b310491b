package app

import (
	"slices"

	"github.com/pergola-sim/pergola/app/internal/chrome"
	"github.com/pergola-sim/pergola/app/internal/host"
	"github.com/pergola-sim/pergola/guiconfig"
	"github.com/pergola-sim/pergola/server"
	"github.com/pergola-sim/pergola/server/filewatch"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/widgets"
)

// watchConfig reads gui.config again whenever it is saved, until the world closes.
// It runs on a goroutine of its own.
func (s *shell) watchConfig(w *world, source guiconfig.Source, files []string) {
	if len(files) == 0 {
		return
	}
	watcher, err := filewatch.Watch(files, func() {
		config, problems := guiconfig.Reload(source)
		host.Do(w.ctx, func() { s.guiConfigSaved(w, files[0], config, problems) })
	})
	if err != nil {
		host.Do(w.ctx, func() {
			s.Report(problem.Place{File: files[0]}.Warningf("changes to this file will not be noticed: %v", err).
				Advise("start again after editing it"))
		})
		return
	}
	<-w.ctx.Done()
	watcher.Close()
}

// guiConfigSaved applies a saved file. Config is nil if the file was rejected.
func (s *shell) guiConfigSaved(w *world, file string, config *guiconfig.Config, problems problem.List) {
	reload := chrome.Reload{File: file, Problems: without(problems, w.guiProblems)}
	if config == nil {
		reload.Problems = problems
	}
	s.chrome.Status.Forget(without(w.guiProblems, problems))
	problem.Reporter(s.Report).All(reload.Problems)
	w.guiProblems = problems

	if config != nil {
		s.applySettings(config.Window)
		outcome := w.loader.Apply(config)
		reload.Added, reload.Removed, reload.Changed, reload.Refused = outcome.Added, outcome.Removed, outcome.Changed, outcome.Refused
		s.print(problem.Place{File: file}.Notef("reloaded. %s", reload.Summary()))
	}
	s.announce(reload)
}

func (s *shell) systemsChanged(w *world, change server.SystemsChange) {
	s.chrome.Status.SetSystems(change)
	w.hub.SetSystems(change)
	if w.systemsKnown {
		s.chrome.Status.Forget(without(w.serverProblems, change.Rejected))
		s.announce(chrome.ServerReload(change))
	}
	w.systemsKnown, w.serverProblems = true, change.Rejected
}

// announce takes the place of the notice that an error in the file has left.
func (s *shell) announce(reload chrome.Reload) {
	if message := reload.Message(); message.Level == widgets.Error {
		s.chrome.Notices.Pin(reload.File, message)
	} else {
		s.chrome.Notices.Post(reload.File, message)
	}
}

func without(problems, others problem.List) problem.List {
	return slices.DeleteFunc(slices.Clone(problems), func(p problem.Problem) bool { return slices.Contains(others, p) })
}
