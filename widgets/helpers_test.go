package widgets

import (
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/test"
)

// showing returns a window of 1000 by 600 with nothing in it but content.
func showing(t *testing.T, content func() fyne.CanvasObject) fyne.Window {
	t.Helper()
	test.NewTempApp(t).Settings().SetTheme(LightTheme())
	window := test.NewTempWindow(t, content())
	window.SetPadded(false)
	window.Resize(fyne.NewSize(1000, 600))
	return window
}

func dockOf(t *testing.T, options ...CardOptions) (*Dock, []*Card, fyne.Canvas) {
	t.Helper()
	var dock *Dock
	window := showing(t, func() fyne.CanvasObject {
		dock = NewDock()
		return dock
	})
	cards := make([]*Card, len(options))
	for i := range options {
		cards[i] = NewCard(canvas.NewRectangle(rgb(0x336699)), options[i])
	}
	dock.SetCards(cards)
	return dock, cards, window.Canvas()
}

func wantBox(t *testing.T, what string, object fyne.CanvasObject, want box) {
	t.Helper()
	at, size := object.Position(), object.Size()
	if got := (box{at.X, at.Y, size.Width, size.Height}); got != want {
		t.Errorf("%s is at %v, want %v", what, got, want)
	}
}

func tap(surface fyne.Canvas, object fyne.CanvasObject) {
	at := fyne.CurrentApp().Driver().AbsolutePositionForObject(object)
	test.TapCanvas(surface, at.AddXY(object.Size().Width/2, object.Size().Height/2))
}
