package app

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"
	"fyne.io/fyne/v2/widget"

	"github.com/pergola-sim/pergola/app/internal/uitest"
	"github.com/pergola-sim/pergola/app/plugin"
	"github.com/pergola-sim/pergola/assets"
	"github.com/pergola-sim/pergola/server"
	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/xmlfile"
	"github.com/pergola-sim/pergola/widgets"
)

// startBare opens a world in a window whose only plugins are those given, and returns a host to look through.
func (s *fixture) startBare(file, plugins string) (host *plugin.Host) {
	s.t.Helper()
	host = new(plugin.Host)
	s.save(guiConfig, `<window><width>1200</width></window><plugin filename="Spy"/>`+plugins)
	s.start(Options{Server: server.Config{File: file}, Register: func(registry *plugin.Registry) {
		probe(registry)
		registry.Add(plugin.Definition{Filename: "Spy", Load: func(h plugin.Host, _ *xmlfile.Reader) (fyne.CanvasObject, error) {
			*host = h
			return nil, nil
		}})
	}})
	return host
}

func (s *fixture) command(label string) {
	s.t.Helper()
	commands := s.shell.commands()
	at := slices.IndexFunc(commands, func(c plugin.Command) bool { return c.Label == label })
	if at < 0 {
		s.t.Fatalf("there is no command %q", label)
	}
	commands[at].Run()
}

func (s *fixture) chooseRow(card, text string) {
	s.t.Helper()
	s.Until("the row "+text, func() bool {
		rows := uitest.Find[*widgets.Rows](s.cards()[card])[0]
		at := slices.IndexFunc(rows.All(), func(row widgets.Row) bool { return strings.HasPrefix(row.Text, text) })
		if at >= 0 {
			rows.OnChosen(at)
		}
		return at >= 0
	})
}

func TestAClickOnAProblemSelectsItsEntityAndShowsItsLine(t *testing.T) {
	s := newFixture(t)
	host := *s.startBare(s.save("w.sdf", worldOf("w", "<model name='m'>\n<link name='l'>\n<gravty>0</gravty></link></model>")), "")
	s.Until("the entities", func() bool { return host.Entities().Len() > 1 })
	test.Tap(s.Button(s.shell.window.Content(), "Show the problems"))
	s.chooseRow("Problems", "<gravty>")
	s.untilShown("> 3  <gravty>0</gravty>", "Open the file")
	if selection := host.Selection(); len(selection) != 1 || !strings.HasPrefix(component.ScopedName(host.Entities(), selection[0]), "m") {
		t.Errorf("the selection is %v", selection)
	}
	test.Tap(s.Button(s.shell.window.Content(), "Clear the list"))
	s.untilShown("Whatever is refused")
}

func TestSystemsShowsSourcesAndTimesAndOpensItsConfig(t *testing.T) {
	s := newFixture(t)
	path := s.save(serverConfig, string(assets.ServerConfig()))
	s.startBare(s.save("w.sdf", worldOf("w", `<plugin filename="gz-sim-apply-link-wrench-system" name="gz::sim::systems::ApplyLinkWrench"/>`)), `<plugin filename="WorldControl"/>`)
	test.Tap(s.Button(s.shell.window.Content(), "Show the systems"))
	s.untilShown("From the SDF: w.sdf|", "From the home server.config|", "4 loaded. Play")
	s.shell.keyDown(plugin.Shortcut{Key: fyne.KeySpace})
	s.untilShown("A step takes", "s|")
	if runtime.GOOS != "linux" {
		return
	}
	opener := s.save("bin/xdg-open", "#!/bin/sh\nprintf %s \"$1\" > \"$0.asked\"\nexit 3\n")
	if err := os.Chmod(opener, 0o755); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", filepath.Dir(opener))
	test.Tap(s.Button(s.shell.window.Content(), "Open "+path))
	s.untilShown("was not opened: xdg-open: exit status 3")
	if asked, _ := os.ReadFile(opener + ".asked"); string(asked) != path {
		t.Errorf("the desktop was asked to open %q", asked)
	}
}

func TestTheTopicViewerLeadsToAnEchoAndAPlot(t *testing.T) {
	s := newFixture(t)
	s.startBare(s.save("w.sdf", worldOf("w", "")), `<plugin filename="Lights"/>`)
	s.command("Topic viewer")
	s.chooseRow("Topic viewer", "/stats")
	s.chooseRow("Topic viewer", "Show its messages")
	s.chooseRow("Topic viewer", "iterations")
	s.untilShown("WorldStatistics  ·")
	if s.wantCards("Lights, Topic viewer, Topic echo, Plotting"); strings.Contains(s.words(), "Nothing is plotted") {
		t.Error("the field is not plotted")
	}
}

func TestTheSpeedFollowsItsKeysAndButtons(t *testing.T) {
	s := newFixture(t)
	host := *s.startBare(s.save("w.sdf", worldOf("w", "<physics><real_time_factor>0.7</real_time_factor></physics>")), `<plugin filename="WorldStats"/>`)
	untilFactor := func(want float64) {
		t.Helper()
		s.Until("the speed", func() bool {
			return component.Physics.Of(host.Entities(), component.WorldEntity(host.Entities())).RealTimeFactor == want
		})
	}
	s.untilShown("Speed 0.7×")
	for _, step := range []struct {
		key  fyne.KeyName
		want float64
	}{{fyne.KeyLeftBracket, 0.5}, {fyne.KeyLeftBracket, 0.25}, {fyne.KeyBackslash, 1}, {fyne.KeyRightBracket, 2}} {
		s.shell.keyDown(plugin.Shortcut{Key: step.key})
		untilFactor(step.want)
	}
	test.Tap(s.Button(s.shell.window.Content(), "Run as fast"))
	untilFactor(0)
	if s.choosePlugin("World statistics"); strings.Contains(s.words(), "Speed") {
		t.Error("the control outlasts its plugin")
	}
}

func TestKeysGoToCommandsUnlessTextIsBeingTyped(t *testing.T) {
	s := newFixture(t)
	host, log := *s.startBare(s.save("w.sdf", worldOf("w", "")), `<plugin filename="Publisher"/>`), ""
	note := func(word string) func() { return func() { log += word + " " } }
	host.AddCommand(plugin.Command{Menu: plugin.EditMenu, Label: "Mimic", Shortcut: plugin.Ctrl(fyne.KeyC), Run: note("copy")})
	host.AddCommand(plugin.Command{Label: "Jump", Shortcut: plugin.Ctrl(fyne.KeyJ), Run: note("jump")})
	host.OnKey(fyne.KeyJ, note("down"))
	host.OnKeyUp(fyne.KeyJ, note("up"))
	press := func(want string) {
		t.Helper()
		log = ""
		s.shell.keyDown(plugin.Ctrl(fyne.KeyC))
		s.shell.keyDown(plugin.Shortcut{Key: fyne.KeyJ})
		s.shell.keyUp(fyne.KeyJ)
		if s.shell.keyDown(plugin.Ctrl(fyne.KeyJ)); log != want {
			t.Errorf("got %q, want %q", log, want)
		}
		delete(s.shell.held, fyne.KeyJ)
	}
	press("copy down up jump ")
	s.shell.window.Canvas().Focus(uitest.Find[*widget.Entry](s.shell.window.Content())[0])
	press("jump ")
	s.choosePlugin("Lights")
	s.cards()["Publisher"].OnClose()
	press("copy down up jump ")

	s.command("Keyboard shortcuts")
	s.untilShown("Mimic|Ctrl+C|", "Jump|Ctrl+J|")
	s.choosePlugin("Spy")
	press("")
}

func TestAFewLettersAndReturnAddAPlugin(t *testing.T) {
	s := newFixture(t)
	s.startBare(s.save("w.sdf", worldOf("w", "")), "")
	test.Tap(s.shell.chrome.Plugins)
	search := uitest.Find[*widgets.SearchField](s.shell.window.Canvas().Overlays().Top())[0]
	test.Type(search, "PUBLI")
	search.TypedKey(&fyne.KeyEvent{Name: fyne.KeyReturn})
	s.wantCards("Publisher")
}
