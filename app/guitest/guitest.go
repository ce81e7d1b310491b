// Package guitest loads a GUI plugin in its test, beside a paused, empty world and with no display.
package guitest

import (
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"
	"fyne.io/fyne/v2/widget"

	"github.com/pergola-sim/pergola/app/internal/plugintest"
	"github.com/pergola-sim/pergola/app/internal/uitest"
	"github.com/pergola-sim/pergola/app/plugin"
)

// Panel is a plugin that lasts as long as its test. The test stands for the UI
// thread: the plugin's callbacks run while it waits in Until or UntilShown.
type Panel struct {
	// Content is what the plugin's card shows, for Fyne's test package to work on.
	Content fyne.CanvasObject
	// Host acts as another plugin, to send events and messages or to change the world.
	Host plugin.Host

	t       *testing.T
	fixture *plugintest.Fixture
}

// Load starts the plugin that register offers, with parameters as they would stand in its <plugin>.
func Load(t *testing.T, register func(*plugin.Registry), parameters string) *Panel {
	t.Helper()
	fixture := plugintest.New(t, "")
	instance := fixture.Load(register, parameters)
	if instance == nil || len(fixture.Problems) > 0 {
		t.Fatalf("the plugin does not load cleanly:\n%v", fixture.Problems)
	}
	return &Panel{Content: instance.Content, Host: fixture.Host(), t: t, fixture: fixture}
}

// Until waits for a condition. If it never holds, the test fails and says what was awaited.
func (p *Panel) Until(what string, holds func() bool) {
	p.t.Helper()
	p.fixture.Until(what, holds)
}

// UntilShown waits for a label with some words in it.
func (p *Panel) UntilShown(words string) {
	p.t.Helper()
	p.fixture.UntilShown(words)
}

// Tap presses the button with a text, or the icon whose tooltip begins with it.
func (p *Panel) Tap(text string) {
	p.t.Helper()
	for _, button := range uitest.Find[*widget.Button](p.Content) {
		if button.Text == text {
			test.Tap(button)
			return
		}
	}
	p.fixture.Tap(text)
}
