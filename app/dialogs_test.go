package app

import (
	"path/filepath"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"

	"github.com/pergola-sim/pergola/app/internal/uitest"
	"github.com/pergola-sim/pergola/app/plugin"
	"github.com/pergola-sim/pergola/server"
	"github.com/pergola-sim/pergola/widgets"
)

func TestEscapeClosesEveryDialogWhereverTheFocusIs(t *testing.T) {
	s := newFixture(t)
	s.start(Options{Server: server.Config{File: s.save("a.sdf", worldOf("a", ""))}})
	s.shell.settings.Exit.Ask = true
	surface := s.shell.window.Canvas()
	for name, open := range map[string]func(){"open": s.shell.chooseWorld, "save": s.shell.saveLayoutAs, "quit": s.shell.askToQuit} {
		for range 2 {
			open()
			s.question()
			surface.Unfocus()
			if s.shell.keyDown(plugin.Shortcut{Key: fyne.KeyEscape}); surface.Overlays().Top() != nil || s.shell.ctx.Err() != nil {
				t.Fatalf("Esc did not simply close the dialog to %s", name)
			}
		}
	}
}

func TestEscapeLeavesTheFolderBrowserAndThenTheQuestion(t *testing.T) {
	s := newFixture(t)
	s.start(Options{})
	s.shell.saveLayoutAs()
	question := s.question()
	if test.Tap(uitest.Find[*widgets.Button](question)[0]); s.question() == question {
		t.Fatal("Browse opened nothing")
	}
	if s.shell.keyDown(plugin.Shortcut{Key: fyne.KeyEscape}); s.shell.window.Canvas().Overlays().Top() != question {
		t.Error("Esc did not lead back to the question")
	}
}

func TestWhatIsTypedReplacesTheSuggestedName(t *testing.T) {
	s := newFixture(t)
	t.Setenv("HOME", s.home)
	s.start(Options{Server: server.Config{File: s.save("worlds/a.sdf", worldOf("a", ""))}})
	for typed, want := range map[string]string{"mine": "worlds/mine.sdf", "~/top": "top.sdf"} {
		s.shell.saveAs(func() {})
		name := s.shell.window.Canvas().Focused()
		for _, letter := range typed {
			name.TypedRune(letter)
		}
		name.TypedKey(&fyne.KeyEvent{Name: fyne.KeyReturn})
		s.untilTitled(filepath.Base(want))
		s.wantInFile(filepath.Join(s.home, want), "<world")
		s.shell.world.config.File = filepath.Join(s.home, "worlds", "a.sdf")
	}
}

func TestAClickBesideAQuestionDoesNothing(t *testing.T) {
	s := newFixture(t)
	s.start(Options{})
	s.setGravity(-1)
	s.shell.askToQuit()
	question := s.question()
	if test.TapCanvas(s.shell.window.Canvas(), fyne.NewPos(66, 21)); s.question() != question {
		t.Error("the File menu opened over the question")
	}
}

func TestTheListOfShortcutsHasTheMouseAndEachActionOnce(t *testing.T) {
	s := newFixture(t)
	s.start(Options{})
	s.shell.keyDown(plugin.Shortcut{Key: fyne.KeyF1})
	s.untilShown("Orbit", "Ctrl+Shift+Z, Ctrl+Y")
	if count := strings.Count(s.words(), "Redo"); count != 1 {
		t.Errorf("Redo is listed %d times", count)
	}
}
