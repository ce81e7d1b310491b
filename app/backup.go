package app

import (
	"path/filepath"
	"time"

	"github.com/pergola-sim/pergola/app/internal/host"
	"github.com/pergola-sim/pergola/app/internal/recovery"
	"github.com/pergola-sim/pergola/server/problem"
)

// backupRest is how many times the length of one copy passes before the next, so
// that a run of edits in a large world does not keep a core busy.
const backupRest = 4

// backup keeps a copy of the world on disk while it has unsaved edits, since nothing can be written during a crash.
type backup struct {
	// keeper is nil if its folder could not be made, and then trouble says why.
	keeper  *recovery.Keeper
	trouble error
	// revision orders the writes, which are made off the UI thread.
	revision uint64
	// held says that a copy is on disk or on its way there.
	held bool
}

// backupTurn is one world's part in the backup.
type backupTurn struct {
	// busy lasts through a copy and the rest after it. Stale says that an edit has come meanwhile.
	busy, stale bool
	complained  bool
}

// backUp brings the copy into line with the world. A server in another process outlives the window, and needs none.
func (s *shell) backUp(w *world) {
	switch {
	case w != s.world || w.remote:
	case !w.hub.History().Unsaved:
		s.dropBackup()
	case s.backup.keeper == nil:
		s.backupFailed(w, s.backup.trouble)
	case w.backup.busy:
		w.backup.stale = true
	default:
		s.copyWorld(w)
	}
}

func (s *shell) copyWorld(w *world) {
	w.backup.busy, w.backup.stale = true, false
	s.backup.revision++
	s.backup.held = true
	keeper, revision, began := s.backup.keeper, s.backup.revision, time.Now()
	label := recovery.Label{Title: w.name, Origin: w.origin()}
	w.hub.Text(keeper.WorldPath(), func(text host.Saved) {
		s.background.Go(func() {
			err := text.Err
			if err == nil {
				err = keeper.Keep(revision, text.Content, label)
			}
			host.Do(w.ctx, func() { s.copied(w, err, time.Since(began)) })
		})
	})
}

func (s *shell) copied(w *world, err error, took time.Duration) {
	if err != nil {
		s.backupFailed(w, err)
	} else {
		s.settleRestored(w)
	}
	time.AfterFunc(backupRest*took, func() {
		host.Do(w.ctx, func() {
			if w.backup.busy = false; w.backup.stale {
				s.backUp(w)
			}
		})
	})
}

func (s *shell) backupFailed(w *world, cause error) {
	if !w.backup.complained {
		w.backup.complained = true
		s.Report(problem.Place{}.Warningf("unsaved edits would not outlive a crash: %v", cause).Advise("save the world"))
	}
}

// dropBackup is for edits that have been saved or given up.
func (s *shell) dropBackup() {
	if !s.backup.held {
		return
	}
	s.backup.revision++
	s.backup.held = false
	keeper, revision := s.backup.keeper, s.backup.revision
	s.background.Go(func() {
		if err := keeper.Drop(revision); err != nil {
			s.print(problem.Place{File: keeper.WorldPath()}.Warningf("the next start will offer this outdated copy: %v", err))
		}
	})
}

// closeBackup is called once the window has closed and its background work is done.
func (s *shell) closeBackup() {
	if s.backup.keeper == nil {
		return
	}
	if kept := s.backup.keeper.Close(); kept != "" {
		s.print(problem.Place{File: kept}.Warningf("the window closed with unsaved edits, which are kept here").
			Advise("the next start offers them"))
	}
}

// origin returns the user's file that the world stands for, or "" if it has none.
func (w *world) origin() string {
	switch {
	case w.savedAs != "":
		path, _ := filepath.Abs(w.savedAs) // With no working directory, there is nothing to suggest.
		return path
	case w.restored != nil:
		return w.restored.Origin
	}
	w.files.mutex.Lock()
	defer w.files.mutex.Unlock()
	return w.files.opened
}
