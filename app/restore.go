package app

import (
	"fmt"

	"fyne.io/fyne/v2/widget"

	"github.com/pergola-sim/pergola/app/internal/host"
	"github.com/pergola-sim/pergola/app/internal/recovery"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/widgets"
)

// seekRemains offers what an earlier window left, once the first world has loaded or been refused.
func (s *shell) seekRemains() {
	if s.soughtRemains || s.backup.keeper == nil {
		return
	}
	s.soughtRemains = true
	s.background.Go(func() {
		if left := s.backup.keeper.Find(); left != nil {
			host.Do(s.ctx, func() { s.offerRemains(left) })
		}
	})
}

func (s *shell) offerRemains(left *recovery.Remains) {
	title, crash := appName+" was stopped with unsaved edits", ""
	if left.Report != "" {
		title, crash = appName+" crashed the last time", fmt.Sprintf("%s\nThe report is in %s", left.Cause, left.Report)
	}
	if left.World == "" {
		s.chrome.Notices.Pin(left.Report, widgets.Message{Level: widgets.Warning, Title: title, Body: "No edits were unsaved.\n" + crash})
		s.settle(left)
		return
	}
	kept := fmt.Sprintf("%s has been kept as it was at %s.", left.Title, left.Edited.Format("15:04 on 2 January"))
	restore := widget.NewButton("Restore", func() { s.unlessUnsaved(func() { s.restore(left) }) })
	restore.Importance = widget.HighImportance
	widgets.NewDialog(s.window.Canvas(), title, widgets.NewMessageView(widgets.Message{Title: kept, Body: crash}),
		widget.NewButton("Discard", func() { s.settle(left) }), widget.NewButton("Later", left.Release), restore).Open()
}

// restore opens a copy. The remains stay until this window has a backup of its own.
func (s *shell) restore(left *recovery.Remains) {
	file, err := s.backup.keeper.Borrow(left)
	if err != nil {
		s.Report(problem.Place{File: left.World}.Errorf("the world cannot be restored: %v", err).Advise("open this file instead"))
		return
	}
	s.openWorld(&world{name: left.Title, config: s.configFor(file), restored: left})
}

// settleRestored is called once a restored world is safe elsewhere.
func (s *shell) settleRestored(w *world) {
	if w.restored != nil && !w.settled {
		w.settled = true
		s.settle(w.restored)
	}
}

func (s *shell) settle(left *recovery.Remains) {
	s.background.Go(func() {
		if err := left.Settle(); err != nil {
			s.print(problem.Place{}.Warningf("the next start will offer the same again: %v", err))
		}
	})
}
