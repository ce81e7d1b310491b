package app

import (
	"path/filepath"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"github.com/pergola-sim/pergola/app/internal/host"
	"github.com/pergola-sim/pergola/app/plugin"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/widgets"
)

// unsavedMark follows the name of a world that has edits to save.
const unsavedMark = " •"

func (s *shell) canSave() bool {
	return s.world != nil && s.world.config.Playback == "" && (!s.world.remote || s.followsServer())
}

func (s *shell) saveCommands() []plugin.Command {
	key := plugin.Ctrl(fyne.KeyS)
	return []plugin.Command{
		{Menu: plugin.FileMenu, Section: "Save", Label: "Save the world", Shortcut: key, State: only(s.canSave), Run: func() { s.save(func() {}) }},
		{Menu: plugin.FileMenu, Section: "Save", Label: "Save the world as…", Shortcut: key.WithShift(), State: only(s.canSave), Run: func() { s.saveAs(func() {}) }},
	}
}

func (s *shell) showTitle() {
	name := s.world.name
	if s.world.hub != nil && s.world.hub.History().Unsaved {
		name += unsavedMark
	}
	s.chrome.SetTitle(name)
	s.window.SetTitle(name + " – " + appName)
}

func (s *shell) historyChanged(w *world) {
	if s.opening == nil {
		s.showTitle()
	}
	s.backUp(w)
}

// save writes the world to its own file, or asks for one, and calls then if that has worked.
func (s *shell) save(then func()) {
	w := s.world
	s.window.Canvas().Unfocus() // What is being typed is an edit too.
	switch {
	case w.savedAs != "":
		s.saveOver(w, w.savedAs, then)
	case w.remote, w.restored != nil: // Its file may be on another machine, or have changed since.
		s.saveAs(then)
	default:
		w.hub.Locate(func(file string) {
			if file == "" {
				s.saveAs(then)
			} else {
				s.saveOver(w, file, then)
			}
		})
	}
}

// saveOver asks before it replaces what another program has written.
func (s *shell) saveOver(w *world, file string, then func()) {
	go func() {
		_, changed := w.files.survey()
		host.Do(w.ctx, func() {
			if slices.Contains(changed, file) {
				widgets.AskWhereToSave(s.window, filepath.Base(file)+" has changed on disk", file, func(path string) { s.write(w, path, then) })
			} else {
				s.write(w, file, then)
			}
		})
	}()
}

func (s *shell) saveAs(then func()) {
	w := s.world
	s.window.Canvas().Unfocus()
	suggestion := w.config.File
	if w.restored != nil {
		suggestion = w.origin()
	}
	if extension := filepath.Ext(suggestion); suggestion == "" || strings.Contains(suggestion, "://") {
		suggestion = "world.sdf"
	} else if extension != ".sdf" && extension != ".world" {
		suggestion = strings.TrimSuffix(suggestion, extension) + ".sdf"
	}
	widgets.AskWhereToSave(s.window, "Save the world", suggestion, func(path string) { s.write(w, path, then) })
}

func (s *shell) write(w *world, path string, then func()) {
	w.hub.Save(path, func(saved host.Saved) {
		place := problem.Place{File: path}
		if saved.Err != nil {
			s.Report(place.Errorf("the world is not saved: %v", saved.Err).Advise("your edits are still here; mend this, or save under another name"))
			return
		}
		w.wrote(path, saved.Content)
		w.savedAs, w.name, w.config.File, w.config.SDF = path, filepath.Base(path), path, ""
		s.historyChanged(w)
		s.settleRestored(w)
		for _, warning := range saved.Warnings {
			s.Report(place.Warningf("%s", warning))
		}
		s.chrome.Notices.Withdraw(path)
		s.Notify("Saved "+w.name, strings.Join(append([]string{path}, saved.Warnings...), "\n"))
		then()
	})
}

func (s *shell) hasUnsaved() bool { return s.canSave() && s.world.hub.History().Unsaved }

// hasUnwaived reports whether the world has unsaved edits that the user has not agreed to lose.
func (s *shell) hasUnwaived() bool {
	return s.hasUnsaved() && (s.world.waived == nil || *s.world.waived != s.world.hub.Revision())
}

// unlessUnsaved calls proceed, which will close the world, once the user has saved or given up any edits.
func (s *shell) unlessUnsaved(proceed func()) {
	if !s.hasUnsaved() {
		proceed()
		return
	}
	if s.world.askingToSave {
		return
	}
	w := s.world
	w.askingToSave = true
	consequence := "Your edits will be lost if you do not save them."
	if w.remote {
		consequence = "Your edits last only as long as the server runs."
	}
	answer := func(label string, act func()) *widget.Button {
		return widget.NewButton(label, func() {
			if w == s.world {
				act()
			}
		})
	}
	save := answer("Save", func() { s.save(proceed) })
	save.Importance = widget.HighImportance
	waive := answer("Don’t save", func() {
		revision := w.hub.Revision()
		w.waived = &revision
		proceed()
	})
	question := widgets.NewDialog(s.window.Canvas(), "Save the changes to "+w.name+"?", widgets.NewText(consequence),
		waive, widget.NewButton("Cancel", nil), save)
	question.OnClosed = func() { w.askingToSave = false }
	question.Open()
}
