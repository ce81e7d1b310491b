package app

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"
	"fyne.io/fyne/v2/widget"

	"github.com/pergola-sim/pergola/app/internal/uitest"
	"github.com/pergola-sim/pergola/app/plugin"
	"github.com/pergola-sim/pergola/server"
	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/server/xmlfile"
	"github.com/pergola-sim/pergola/widgets"
)

func (s *fixture) setGravity(z float64) {
	s.t.Helper()
	s.shell.world.hub.Load(plugin.Definition{Filename: "Test", Load: func(host plugin.Host, _ *xmlfile.Reader) (fyne.CanvasObject, error) {
		host.Apply("Set gravity", plugin.SetGravity(spatial.V(0, 0, z)))
		return nil, nil
	}}, nil, s.shell.Report)
	s.untilTitled(s.shell.world.name + " •")
}

func (s *fixture) untilTitled(title string) {
	s.t.Helper()
	s.Until("the title "+title, func() bool { return s.shell.window.Title() == title+" – Pergola" })
}

func (s *fixture) question() fyne.CanvasObject {
	s.t.Helper()
	s.Until("a question", func() bool { return s.shell.window.Canvas().Overlays().Top() != nil })
	return s.shell.window.Canvas().Overlays().Top()
}

func (s *fixture) answer(label string) {
	s.t.Helper()
	buttons := uitest.Find[*widget.Button](s.question())
	at := slices.IndexFunc(buttons, func(b *widget.Button) bool { return b.Text == label })
	if at < 0 {
		s.t.Fatalf("there is no %q in %s", label, uitest.Words(s.question()))
	}
	test.Tap(buttons[at])
}

func (s *fixture) wantInFile(path, text string) {
	s.t.Helper()
	if content, err := os.ReadFile(path); err != nil || !strings.Contains(string(content), text) {
		s.t.Fatalf("%s lacks %q: %v\n%s", path, text, err, content)
	}
}

func TestTheTitleAndTheKeysFollowEditsAndSaving(t *testing.T) {
	s := newFixture(t)
	file := s.save("a.sdf", worldOf("a", "<!-- kept -->"))
	s.start(Options{Server: server.Config{File: file}})
	s.setGravity(-1)
	s.shell.keyDown(plugin.Ctrl(fyne.KeyZ))
	s.untilTitled("a.sdf")
	s.shell.keyDown(plugin.Ctrl(fyne.KeyY))
	s.untilTitled("a.sdf •")
	s.shell.keyDown(plugin.Ctrl(fyne.KeyS))
	s.untilTitled("a.sdf")
	s.wantInFile(file, "<!-- kept -->\n  <gravity>0 0 -1</gravity>")

	// What another program has written since is not replaced unasked.
	s.save("a.sdf", worldOf("a", "<!-- theirs -->"))
	s.setGravity(-2)
	s.shell.keyDown(plugin.Ctrl(fyne.KeyS))
	uitest.Find[*widgets.SearchField](s.question())[0].SetText("b")
	s.answer("Save")
	s.untilTitled("b.sdf")
	s.wantInFile(file, "theirs")
	s.wantInFile(filepath.Join(s.home, "b.sdf"), "<gravity>0 0 -2</gravity>")
}

func TestOpeningAnotherWorldAsksFirst(t *testing.T) {
	s := newFixture(t)
	first, second := s.save("a.sdf", worldOf("a", "")), s.save("b.sdf", worldOf("b", ""))
	s.start(Options{Server: server.Config{File: first}})
	s.setGravity(-1)
	for _, leave := range []func(){s.shell.askToQuit, s.shell.reloadWorld, func() { s.shell.openFile(second) }} {
		leave()
		if s.answer("Cancel"); s.shell.opening != nil || s.shell.ctx.Err() != nil {
			t.Fatal("Cancel does not keep the world")
		}
	}
	s.shell.openFile(second)
	s.answer("Save")
	s.untilTitled("b.sdf")
	s.wantInFile(first, "0 0 -1")

	s.setGravity(-2)
	s.shell.openFile(first)
	s.answer("Don’t save")
	s.untilTitled("a.sdf")
	s.wantInFile(second, worldOf("b", ""))
}

func TestASaveThatFailsLosesNothing(t *testing.T) {
	s := newFixture(t)
	s.start(Options{})
	s.setGravity(-1)
	s.shell.write(s.shell.world, filepath.Join(s.save("plain file", ""), "a.sdf"), func() { t.Error("it went on as if it had saved") })
	s.Until("the reason", func() bool { return strings.Contains(s.terminal().Error(), "the world is not saved") })
	s.untilTitled("Empty world •")
}

func TestEditsMadeWhileAnotherWorldOpensAreAskedAbout(t *testing.T) {
	s := newFixture(t)
	first, second := s.save("a.sdf", worldOf("a", "")), s.save("b.sdf", worldOf("b", shortPose))
	s.start(Options{Server: server.Config{File: first}})
	s.setGravity(-1)
	s.shell.openFile(second)
	s.answer("Don’t save")
	s.untilShown("b.sdf cannot be opened")
	s.save("b.sdf", worldOf("b", ""))
	s.setGravity(-2)
	s.Until("the second edit", func() bool { return s.shell.world.hub.History().UndoSteps == 2 })

	buttons := uitest.Find[*widget.Button](s.shell.window.Content())
	test.Tap(buttons[slices.IndexFunc(buttons, func(b *widget.Button) bool { return b.Text == "Try again" })])
	if s.untilOpened(); s.shell.world.name != "a.sdf" {
		t.Fatal("the edit has gone with no question")
	}
	s.answer("Save")
	s.untilTitled("b.sdf")
	s.wantInFile(first, "0 0 -2")
}

func TestAFileThatChangesAsItLoadsIsNotTakenForTheOneShown(t *testing.T) {
	s, once := newFixture(t), sync.Once{}
	file := s.save("a.sdf", worldOf("a", ""))
	s.start(Options{Server: server.Config{File: file, OnSystems: func(server.SystemsChange) {
		once.Do(func() { s.save("a.sdf", worldOf("a", "<!-- theirs -->")) })
	}}})
	if _, changed := s.shell.world.files.survey(); !slices.Equal(changed, []string{file}) {
		t.Errorf("the changed files are %q, so saving would replace theirs unasked", changed)
	}
}
