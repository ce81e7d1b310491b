// Package uitest runs widgets with no display, with the test's goroutine as the UI thread.
package uitest

import (
	"slices"
	"strings"
	"testing"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"
	"fyne.io/fyne/v2/widget"

	_ "github.com/pergola-sim/pergola/app/internal/locale" // It keeps Fyne from complaining.
	"github.com/pergola-sim/pergola/widgets"
)

// patience bounds every wait. It is long, for loaded machines.
const patience = 60 * time.Second

// App is Fyne's test application, except that fyne.Do queues its work, as in a
// real window. The work is done while the test waits in Until.
type App struct {
	fyne.App
	t *testing.T
}

// queue is shared, so that work sent late never finds a test's queue gone.
var queue = make(chan func(), 1<<16)

type driver struct{ fyne.Driver }

func (driver) DoFromGoroutine(work func(), wait bool) {
	done := make(chan struct{})
	queue <- func() {
		work()
		close(done)
	}
	if wait {
		<-done
	}
}

// NewApp makes the current application for one test.
func NewApp(t *testing.T) *App {
	a := &App{App: test.NewApp(), t: t}
	a.Settings().SetTheme(widgets.LightTheme())
	fyne.SetCurrentApp(a)
	return a
}

// Driver implements fyne.App.
func (a *App) Driver() fyne.Driver { return driver{a.App.Driver()} }

// Until does the UI thread's work until a condition holds.
func (a *App) Until(what string, holds func() bool) {
	a.t.Helper()
	for deadline := time.Now().Add(patience); !holds(); {
		if time.Now().After(deadline) {
			a.t.Fatalf("waited in vain for %s", what)
		}
		select {
		case work := <-queue:
			work()
		case <-time.After(5 * time.Millisecond):
		}
	}
}

// Find returns the visible objects of one type under root, in drawing order.
func Find[T fyne.CanvasObject](root fyne.CanvasObject) (found []T) {
	if !root.Visible() {
		return nil
	}
	if match, matches := root.(T); matches {
		found = append(found, match)
	}
	var children []fyne.CanvasObject
	switch parent := root.(type) {
	case *fyne.Container:
		children = parent.Objects
	case fyne.Widget:
		children = test.WidgetRenderer(parent).Objects()
	}
	for _, child := range children {
		found = append(found, Find[T](child)...)
	}
	return found
}

// Words returns the visible text under root, each piece followed by a bar.
func Words(root fyne.CanvasObject) string {
	var words strings.Builder
	for _, object := range Find[fyne.Widget](root) {
		switch text := object.(type) {
		case *widgets.Text:
			words.WriteString(text.Text + "|")
		case *widget.RichText:
			words.WriteString(text.String() + "|")
		}
	}
	return words.String()
}

// Button returns the visible button under root whose tooltip begins so.
func (a *App) Button(root fyne.CanvasObject, tooltip string) *widgets.Button {
	a.t.Helper()
	buttons := Find[*widgets.Button](root)
	at := slices.IndexFunc(buttons, func(b *widgets.Button) bool { return strings.HasPrefix(b.Tooltip, tooltip) })
	if at < 0 {
		a.t.Fatalf("there is no button %q", tooltip)
	}
	return buttons[at]
}
