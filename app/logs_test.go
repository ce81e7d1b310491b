package app

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/pergola-sim/pergola/app/plugin"
	"github.com/pergola-sim/pergola/server"
	"github.com/pergola-sim/pergola/server/statelog"
)

func TestARecordedLogOpensFromTheMenuWithItsOwnConfiguration(t *testing.T) {
	s := newFixture(t)
	folder := filepath.Join(s.home, ".gz/sim/log/2031-02-03T04:05:06.789")
	s.start(Options{Server: server.Config{SDF: worldOf("w", ""), Record: &statelog.Options{Path: folder, Overwrite: true}}})
	s.untilShown("0:00")
	s.shell.reloadWorld()
	s.untilOpened()
	if _, err := os.Stat(folder + "(1)"); err != nil {
		t.Errorf("a reload records over the log: %v", err)
	}

	commands := s.shell.commands()
	at := slices.IndexFunc(commands, func(c plugin.Command) bool { return c.Label == "Log of 3 Feb 2031, 04:05:06" })
	if at < 0 {
		t.Fatal("the File menu does not offer the log")
	}
	commands[at].Run()
	s.untilOpened()
	if s.untilShown("LogPlayback", "Speed 1×"); strings.Contains(s.words(), "Without Physics") || s.shell.canSave() {
		t.Errorf("the window misses Physics, or offers to save the log as a world:\n%s", s.words())
	}
	s.save(".gz/sim/9/playback_gui.config", `<plugin filename="PlaybackScrubber"/>`)
	s.untilShown("playback_gui.config reloaded")
	s.wantCards("Playback scrubber")
}
