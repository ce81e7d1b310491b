package app

import (
	"context"
	"slices"
	"strings"

	"github.com/pergola-sim/pergola/app/internal/chrome"
	"github.com/pergola-sim/pergola/app/internal/host"
	"github.com/pergola-sim/pergola/guiconfig"
	"github.com/pergola-sim/pergola/server"
	"github.com/pergola-sim/pergola/server/filewatch"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/widgets"
)

func (s *shell) configSource(world *sdf.World) guiconfig.Source {
	return guiconfig.Source{File: s.options.GUIConfig, World: world, Playback: s.playsLog(world), Getenv: s.Getenv}
}

// watchConfig returns the world's configuration, and a function that reloads it
// whenever it is saved, until the world closes.
func (s *shell) watchConfig(w *world, source guiconfig.Source) (*guiconfig.Config, problem.List, func()) {
	config, problems := guiconfig.Load(source)
	files, saved := config.Files, make(chan struct{}, 1)
	if len(files) == 0 {
		return config, problems, func() {}
	}
	watcher, err := filewatch.Watch(files, func() {
		select {
		case saved <- struct{}{}:
		default:
		}
	})
	if err != nil {
		problems.Add(problem.Place{File: files[0]}.Warningf("changes to this file will not be noticed: %v", err).
			Advise("start again after editing it"))
		return config, problems, func() {}
	}
	context.AfterFunc(w.ctx, watcher.Close)
	config, problems = guiconfig.Load(source) // It may have been saved before the watch began.
	return config, problems, func() {
		for {
			select {
			case <-w.ctx.Done():
				return
			case <-saved:
				s.configAccess.Lock()
				config, problems := guiconfig.Reload(source)
				host.Do(w.ctx, func() { s.guiConfigSaved(w, files[0], config, problems) })
				s.configAccess.Unlock()
			}
		}
	}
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
		s.start.wanted = config.QuickStart
		outcome := w.loader.Apply(config)
		reload.Added, reload.Removed, reload.Changed, reload.Refused = outcome.Added, outcome.Removed, outcome.Changed, outcome.Refused
	}
	if own := w.wroteConfig && config != nil && reload.Summary() == ""; !own {
		s.announce(reload)
	}
	w.wroteConfig = false
}

func (s *shell) systemsChanged(w *world, change server.SystemsChange) {
	s.chrome.Status.SetSystems(change)
	w.hub.SetSystems(change)
	s.chrome.Status.Forget(curedBy(change.Added, s.chrome.Status.Problems()))
	if !change.Reloaded {
		w.serverProblems.Add(change.Rejected...)
		return
	}
	s.chrome.Status.Forget(without(w.serverProblems, change.Rejected))
	w.serverProblems = change.Rejected
	s.announce(chrome.ServerReload(change))
}

// curedBy returns the problems whose advice was to add one of some systems.
func curedBy(added []server.SystemInfo, problems problem.List) problem.List {
	return slices.DeleteFunc(problems, func(p problem.Problem) bool {
		return !strings.HasPrefix(p.Advice, "add ") ||
			!slices.ContainsFunc(added, func(system server.SystemInfo) bool { return strings.Contains(p.Advice, system.Filename) })
	})
}

// announce takes the place of the notice that an error in the file has left.
func (s *shell) announce(reload chrome.Reload) {
	message := reload.Message()
	if message.Level == widgets.Error {
		s.chrome.Notices.Pin(reload.File, message)
	} else {
		s.chrome.Notices.Post(reload.File, message)
	}
	s.print(problem.Place{File: reload.File}.Notef("%s", strings.TrimSpace(message.Title+". "+reload.Summary())))
}

func without(problems, others problem.List) problem.List {
	return slices.DeleteFunc(slices.Clone(problems), func(p problem.Problem) bool { return slices.Contains(others, p) })
}
