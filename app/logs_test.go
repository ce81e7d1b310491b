package app

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"fyne.io/fyne/v2/theme"

	"github.com/pergola-sim/pergola/app/plugin"
	"github.com/pergola-sim/pergola/server"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/statelog"
	"github.com/pergola-sim/pergola/server/system"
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

func TestOpeningALogKeepsTheWindowsSizeAndTheme(t *testing.T) {
	s := newFixture(t)
	s.save(guiConfig, `<window><width>1500</width><height>900</height><style material_theme="Dark"/></window><plugin filename="WorldStats"/>`)
	folder := filepath.Join(s.home, "log")
	s.start(Options{Server: server.Config{SDF: worldOf("w", ""), Record: &statelog.Options{Path: folder}}})
	s.untilShown("0:00")
	look := func() string {
		return fmt.Sprint(s.shell.window.Canvas().Size(), s.Settings().Theme().Color(theme.ColorNameBackground, 0))
	}
	before := look()
	s.shell.reloadWorld() // This ends the recording.
	s.untilOpened()
	s.shell.openFile(folder)
	if s.untilShown("LogPlayback"); look() != before {
		t.Errorf("the size and the background went from %s to %s", before, look())
	}
}

// laggard makes a world slow to stop.
type laggard struct{}

func (laggard) Configure(*system.Setup) error     { return nil }
func (laggard) PreUpdate(system.Step, *ecs.Store) { time.Sleep(300 * time.Millisecond) }

func TestALogOpensWhileItsWorldIsStillClosing(t *testing.T) {
	s := newFixture(t)
	folder := filepath.Join(s.home, "log")
	s.start(Options{Server: server.Config{
		SDF: worldOf("w", `<plugin filename="laggard" name="laggard"/>`), Running: true,
		Record: &statelog.Options{Path: folder, Compress: true}, // The zip file is the last thing that a world makes.
		Register: func(registry *system.Registry) {
			registry.AddSystem(system.Definition{Filename: "laggard", New: func() system.System { return laggard{} }})
		},
	}})
	s.Until("the recording", func() bool { return strings.Contains(s.terminal().Error(), "recording has started") })
	s.shell.openFile(s.save("other.sdf", worldOf("other", "")))
	s.untilOpened()
	s.shell.openFile(folder + ".zip")
	if s.untilOpened(); s.shell.world.config.Playback == "" || s.terminal().Has(problem.Warning) {
		t.Errorf("the log is not played whole:\n%v", s.terminal())
	}
}
