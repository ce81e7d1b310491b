package app

import (
	"fmt"
	"image/color"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"
	"fyne.io/fyne/v2/theme"

	"github.com/pergola-sim/pergola/app/plugin"
	"github.com/pergola-sim/pergola/server"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/xmlfile"
	"github.com/pergola-sim/pergola/widgets"
)

// wantStockCards checks the default window's first and last cards, and what follows them.
func (s *fixture) wantStockCards(more string) {
	s.t.Helper()
	if got := s.cardTitles(); !strings.HasPrefix(got, "3D View, World control, World stats, Shapes, Lights") || !strings.HasSuffix(got, "Inspector, Entity tree"+more) {
		s.t.Errorf("the cards are %q", got)
	}
}

// probe is a user's plugin that shows its <text> and how many have been loaded. F1 makes it panic.
func probe(registry *plugin.Registry) {
	loads := 0
	registry.Add(plugin.Definition{Filename: "Probe", Many: true, Load: func(host plugin.Host, parameters *xmlfile.Reader) (fyne.CanvasObject, error) {
		loads++
		host.OnKey(fyne.KeyF1, func() { panic("oops") })
		return widgets.NewText(fmt.Sprint(parameters.String("text", "new"), " #", loads)), nil
	}})
}

func probeEntry(title, text, properties string) string {
	return `<plugin filename="Probe"><gz-gui><title>` + title + `</title>` + properties + `</gz-gui><text>` + text + "</text></plugin>\n"
}

func TestAStockStartIsClean(t *testing.T) {
	s := newFixture(t)
	s.start(Options{})
	s.wantStockCards("")
	s.untilShown("Physics  ·  UserCommands  ·  SceneBroadcaster", "No problems", "ground_plane")
	if printed := s.terminal(); printed.Has(problem.Warning) || strings.Contains(printed.Error(), "not loaded") {
		t.Errorf("want every default plugin to load in silence, got:\n%v", printed)
	}
}

func TestPluginsThatCannotLoadAreWarnedOf(t *testing.T) {
	s := newFixture(t)
	path := s.save("my.config", `<plugin filename="EntityTree"/>
		<plugin filename="EntityTre"/>
		<plugin filename="EntityTree"/>
		<plugin filename="Lights"><gz-gui><property key="state" type="string">floating</property>
			<anchors target="Nowhere"><line own="top" target="top"/></anchors></gz-gui></plugin>
		<plugin filename="Shapes"><gz-gui><delete_later>true</delete_later></gz-gui></plugin>
		<plugin filename="WorldControl"><gz-gui><property key="visible" type="bool">false</property></gz-gui></plugin>`)
	s.start(Options{GUIConfig: path})
	s.wantCards("Entity tree, Lights")
	if !s.shell.world.hub.WantsKey(fyne.KeySpace) {
		t.Error("a plugin whose card is invisible does not run")
	}
	test.Tap(s.Button(s.shell.window.Content(), "Show the problems"))
	s.untilShown("3 warnings", `"EntityTre" not loaded`, "my.config:2", "only one|", "my.config:3", `title "Nowhere"`)
	if notices := s.shell.chrome.Notices.Messages(); len(notices) > 0 {
		t.Errorf("warnings intrude as %v", notices)
	}
	test.Tap(s.Button(s.shell.window.Content(), "Show the problems"))
	s.wantCards("Entity tree, Lights")

	s.save("my.config", `<plugin filename="EntityTre"/><plugin filename="Lights"/><plugin filename="WorldStats"><speed/></plugin>`)
	s.untilShown("Added WorldStats", "2 warnings")
	s.save("my.config", `<plugin filename="WorldStats"/>`)
	s.untilShown("No problems")
}

func TestOfAPluginListedTwiceTheOneThatStaysRuns(t *testing.T) {
	s := newFixture(t)
	const second = `<plugin filename="Lights"><gz-gui><title>Second</title></gz-gui></plugin>`
	s.save(guiConfig, `<plugin filename="Lights"/>`+second)
	s.start(Options{})
	s.wantCards("Lights")
	s.save(guiConfig, second)
	s.untilShown("gui.config reloaded")
	if s.wantCards("Second"); s.shell.Reported().Has(problem.Warning) {
		t.Error(s.shell.Reported())
	}
}

func TestAWorldsGUIJoinsTheDefaultPluginsOrReplacesThem(t *testing.T) {
	for _, include := range []bool{true, false} {
		s := newFixture(t)
		s.start(Options{Register: probe, Server: server.Config{SDF: worldOf("w", fmt.Sprintf(
			`<gz:policies><include_gui_default_plugins>%v</include_gui_default_plugins></gz:policies><gui>%s</gui>`, include, probeEntry("Mine", "", "")))}})
		if include {
			s.wantStockCards(", Mine")
		} else {
			s.wantCards("Mine")
		}
	}
}

func TestAReloadKeepsWhatItCan(t *testing.T) {
	s := newFixture(t)
	s.save(guiConfig, probeEntry("Kept", "a", "")+probeEntry("Moved", "b", "")+probeEntry("Edited", "c", "")+`<plugin filename="Lights"/>`)
	s.start(Options{Register: probe})
	s.choosePlugin("Probe")
	kept := s.cards()["Kept"]
	kept.SetFloating(true)

	s.save(guiConfig, `<plugin filename="Shapes"/><plugin filename="Unheard"/><!-- a comment -->`+probeEntry("Kept", "a", "")+
		probeEntry("Moved", "b", `<property key="state" type="string">floating</property>`)+probeEntry("Edited", "d", ""))
	s.untilShown("Added Shapes. Removed Lights. Changed Probe. Could not load Unheard.", "a #1", "b #2", "d #5", "new #4")
	s.wantCards("Shapes, Kept, Moved, Edited, Probe")
	if cards := s.cards(); cards["Kept"] != kept || !kept.Options().Floating || !cards["Moved"].Options().Floating {
		t.Error("a card is not where the user or the file put it")
	}
}

func TestABadSaveChangesNothingUntilItIsMended(t *testing.T) {
	s := newFixture(t)
	good := probeEntry("Kept", "a", "")
	path := s.save(guiConfig, good)
	s.start(Options{Register: probe})
	for _, c := range []struct {
		spoil func()
		place string
	}{
		{func() { s.save(guiConfig, good+"<plugin filename=") }, path + ":2"},
		{func() { s.save(guiConfig, "") }, path},
		{func() { _ = os.Remove(path) }, path},
	} {
		c.spoil()
		s.untilShown("gui.config was rejected: nothing has changed", c.place, "1 error")
		s.save(guiConfig, good)
		s.untilShown("gui.config reloaded", "No problems", "a #1")
	}
}

func TestTheWindowFollowsItsSettings(t *testing.T) {
	s := newFixture(t)
	s.save(guiConfig, `<window><width>700</width><height>500</height></window><plugin filename="Lights"/>`)
	s.start(Options{})
	if size := s.shell.window.Canvas().Size(); size != fyne.NewSize(700, 500) {
		t.Errorf("the size is %v", size)
	}
	s.save(guiConfig, `<window><width>900</width><height>500</height>
		<style material_theme="Dark" material_primary="#102030" plugin_toolbar_color_dark="#405060"/>
		<menus><drawer visible="false"/><plugins from_paths="false"><show>Shapes</show></plugins></menus></window><plugin filename="Lights"/>`)
	s.untilShown("gui.config reloaded")
	background, _, _, _ := theme.Color(theme.ColorNameBackground).RGBA()
	if background > 0x4000 || theme.Color(theme.ColorNamePrimary) != (color.NRGBA{0x10, 0x20, 0x30, 0xff}) ||
		theme.Color(theme.ColorNameHeaderBackground) != (color.NRGBA{0x40, 0x50, 0x60, 0xff}) {
		t.Error("the style is not followed")
	}
	if size := s.shell.window.Canvas().Size(); size.Width != 900 || s.shell.chrome.Menus.Visible() || len(s.shell.pluginMenu()) != 1 {
		t.Errorf("the size is %v, or the menus are not followed", size)
	}
}

func TestAPluginThatPanicsLosesItsCardAndCanBeLoadedAgain(t *testing.T) {
	s := newFixture(t)
	s.save(guiConfig, probeEntry("Mine", "a", "")+`<plugin filename="Lights"/>`)
	s.start(Options{Register: probe})
	s.shell.keyDown(plugin.Shortcut{Key: fyne.KeyF1})
	s.untilShown("switched off after a panic: oops")
	s.wantCards("Lights")
	s.choosePlugin("Probe")
	s.wantCards("Mine, Lights")
}

func TestAHomeThatCannotBeWrittenStillGivesAWindow(t *testing.T) {
	s := newFixture(t)
	s.save(".gz", "a file in the folder's way, which stops root too")
	s.start(Options{})
	s.wantStockCards("")
	s.untilShown("warning")
}

func TestGazebosOwnWindowsOpenWithoutErrors(t *testing.T) {
	prefix := os.Getenv("GAZEBO_PREFIX")
	if prefix == "" {
		t.Skip("GAZEBO_PREFIX is not set")
	}
	share := filepath.Join(prefix, "share", "gz", "gz-sim9")
	s := newFixture(t)
	s.start(Options{GUIConfig: filepath.Join(share, "gui", "gui.config")})
	if s.wantStockCards(""); s.terminal().Has(problem.Warning) {
		t.Error(s.terminal())
	}

	s.shell.options.GUIConfig = ""
	worlds, _ := filepath.Glob(filepath.Join(share, "worlds", "*.sdf"))
	tried := 0
	for _, path := range worlds {
		document, err := xmlfile.Read(path)
		if err != nil || document.Roots()[0].Child("world").Child("gui") == nil {
			continue
		}
		tried++
		s.shell.open(server.Config{SDF: worldOf("w", document.Roots()[0].Child("world").Child("gui").String()), Getenv: s.shell.options.Server.Getenv})
		s.untilOpened()
		for _, p := range s.shell.chrome.Status.Problems() {
			if t.Logf("%s: %v", filepath.Base(path), p); p.Severity == problem.Error {
				t.Fail()
			}
		}
	}
	if tried < 30 {
		t.Errorf("only %d worlds have a <gui>", tried)
	}
}
