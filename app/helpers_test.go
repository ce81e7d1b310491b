package app

import (
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/pergola-sim/pergola/app/internal/uitest"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/widgets"
)

// fixture is a shell with no display, in a home folder of its own.
type fixture struct {
	*uitest.App
	t     *testing.T
	home  string
	shell *shell

	mutex   sync.Mutex
	printed problem.List
}

func newFixture(t *testing.T) *fixture {
	t.Helper()
	return &fixture{App: uitest.NewApp(t), t: t, home: t.TempDir()}
}

// start returns once the first world has loaded or been refused.
func (s *fixture) start(options Options) {
	s.t.Helper()
	s.launch(options)
	s.untilOpened()
}

func (s *fixture) launch(options Options) {
	options.Server.Getenv = func(name string) string { return map[string]string{"HOME": s.home}[name] }
	options.Server.Report = func(p problem.Problem) {
		s.mutex.Lock()
		defer s.mutex.Unlock()
		s.printed.Add(p)
	}
	s.shell = newShell(s.t.Context(), s.App, options)
	s.t.Cleanup(s.stop)
	s.shell.openFirst()
}

// stop ends the window as a signal does, with no questions.
func (s *fixture) stop() {
	s.shell.close()
	_ = s.shell.result()
	s.shell.closeBackup()
}

func (s *fixture) untilOpened() {
	s.t.Helper()
	s.Until("the world", func() bool { return s.shell.opening == nil })
}

func (s *fixture) terminal() problem.List {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return append(problem.List{}, s.printed...)
}

const (
	guiConfig    = ".gz/sim/9/gui.config"
	serverConfig = ".gz/sim/9/server.config"
)

func (s *fixture) save(name, text string) string {
	s.t.Helper()
	path := filepath.Join(s.home, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		s.t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		s.t.Fatal(err)
	}
	return path
}

func (s *fixture) words() string { return uitest.Words(s.shell.window.Content()) }

func (s *fixture) untilShown(phrases ...string) {
	s.t.Helper()
	for _, phrase := range phrases {
		s.Until("the words "+phrase, func() bool { return strings.Contains(s.words(), phrase) })
	}
}

func (s *fixture) cards() map[string]*widgets.Card {
	cards := map[string]*widgets.Card{}
	for _, card := range s.shell.chrome.Dock.Cards() {
		cards[card.Options().Title] = card
	}
	return cards
}

func (s *fixture) cardTitles() string {
	var titles []string
	for _, card := range s.shell.chrome.Dock.Cards() {
		titles = append(titles, card.Options().Title)
	}
	return strings.Join(titles, ", ")
}

func (s *fixture) wantCards(titles string) {
	s.t.Helper()
	if got := s.cardTitles(); got != titles {
		s.t.Errorf("the cards are %q, want %q", got, titles)
	}
}

func (s *fixture) choosePlugin(title string) {
	s.t.Helper()
	for _, item := range s.shell.pluginMenu() {
		if item.Title == title {
			item.Choose()
			return
		}
	}
	s.t.Fatalf("the menu has no %q", title)
}

func worldOf(name, content string) string {
	return `<sdf version="1.11"><world name="` + name + `">` + content + `</world></sdf>`
}
