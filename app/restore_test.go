package app

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"fyne.io/fyne/v2"

	"github.com/pergola-sim/pergola/app/internal/uitest"
	"github.com/pergola-sim/pergola/app/plugin"
	"github.com/pergola-sim/pergola/server"
	"github.com/pergola-sim/pergola/widgets"
)

func (s *fixture) backups() (texts []string) {
	files, _ := filepath.Glob(filepath.Join(s.home, ".gz/sim/9/pergola_recovery/*/world.sdf"))
	for _, file := range files {
		if text, err := os.ReadFile(file); err == nil {
			texts = append(texts, string(text))
		}
	}
	return texts
}

func (s *fixture) untilBackedUp(text string) {
	s.t.Helper()
	s.Until("one backup with "+text, func() bool {
		backups := s.backups()
		return len(backups) == 1 && strings.Contains(backups[0], text)
	})
}

func (s *fixture) untilNoBackup() {
	s.t.Helper()
	s.Until("the backup to go", func() bool { return len(s.backups()) == 0 })
}

// interruptEdits leaves an edit unsaved, and starts another window.
func (s *fixture) interruptEdits(file string) {
	s.t.Helper()
	s.start(Options{Server: server.Config{File: file}})
	s.setGravity(-1)
	s.untilBackedUp("0 0 -1")
	s.stop()
	s.start(Options{})
}

func TestTheBackupFollowsEditsAndGoesWhenTheyAreUndoneSavedOrGivenUp(t *testing.T) {
	s := newFixture(t)
	file := s.save("a.sdf", worldOf("a", ""))
	s.start(Options{Server: server.Config{File: file}})
	for _, end := range []func(){
		func() { s.shell.keyDown(plugin.Ctrl(fyne.KeyZ)); s.shell.keyDown(plugin.Ctrl(fyne.KeyZ)) },
		func() { s.shell.keyDown(plugin.Ctrl(fyne.KeyS)) },
		func() { s.shell.reloadWorld(); s.answer("Don’t save") },
	} {
		s.setGravity(-1)
		s.setGravity(-2)
		s.untilBackedUp("0 0 -2")
		end()
		s.untilNoBackup()
		s.untilTitled("a.sdf")
	}
	s.setGravity(-3)
	s.untilBackedUp("0 0 -3")
	s.shell.askToQuit()
	s.answer("Don’t save")
	if s.stop(); len(s.backups()) > 0 {
		t.Error("edits that were given up are kept")
	}
}

func TestEditsThatWereInterruptedAreRestoredAndSavedToTheirOwnFile(t *testing.T) {
	s := newFixture(t)
	s.save("worlds/part.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
	file := s.save("worlds/a.sdf", worldOf("a", `<!-- kept --><model name="m"><static>true</static><link name="l"><visual name="v">
		<geometry><mesh><uri>part.obj</uri></mesh></geometry></visual></link></model>`))
	s.interruptEdits(file)
	if said := s.terminal().Error(); !strings.Contains(said, "closed with unsaved edits") {
		t.Errorf("the terminal has: %s", said)
	}
	if words := uitest.Words(s.question()); !strings.Contains(words, "a.sdf has been kept") {
		t.Errorf("the offer is: %s", words)
	}
	s.answer("Restore")
	s.untilTitled("a.sdf •")
	s.Until("the remains to be taken over", func() bool { return s.shell.world.settled })
	s.untilBackedUp("0 0 -1")
	if folder := s.shell.worldFolder(); folder != filepath.Dir(file) {
		t.Errorf("a layout would be saved in %s", folder)
	}

	s.shell.keyDown(plugin.Ctrl(fyne.KeyS))
	if name := uitest.Find[*widgets.SearchField](s.question())[0].Text; !strings.HasSuffix(name, "a.sdf") {
		t.Errorf("the suggested name is %q", name)
	}
	s.answer("Replace")
	s.untilTitled("a.sdf")
	s.untilNoBackup()
	for _, text := range []string{"<!-- kept -->", "<gravity>0 0 -1</gravity>", "<uri>part.obj</uri>"} {
		s.wantInFile(file, text)
	}
}

func TestARestoredExampleKeepsItsName(t *testing.T) {
	s := newFixture(t)
	s.interruptEdits("empty")
	s.answer("Restore")
	s.untilTitled("empty •")
}

func TestAnOfferComesAgainUntilItIsDiscarded(t *testing.T) {
	s := newFixture(t)
	s.interruptEdits("")
	s.answer("Later")
	s.stop()
	s.start(Options{Server: server.Config{File: "missing.sdf"}})
	s.answer("Discard")
	s.untilNoBackup()
}
