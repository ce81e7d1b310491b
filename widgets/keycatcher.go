package widgets

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/widget"
)

// KeyCatcher holds the focus unseen, so that Return and Esc act in a dialog or a pop-up.
type KeyCatcher struct {
	widget.BaseWidget
	accept, cancel func()
}

// NewKeyCatcher returns a widget to put in the dialog and give the focus to.
func NewKeyCatcher(accept, cancel func()) *KeyCatcher {
	k := &KeyCatcher{accept: accept, cancel: cancel}
	k.ExtendBaseWidget(k)
	return k
}

// FocusGained implements fyne.Focusable.
func (*KeyCatcher) FocusGained() {}

// FocusLost implements fyne.Focusable.
func (*KeyCatcher) FocusLost() {}

// TypedRune implements fyne.Focusable.
func (*KeyCatcher) TypedRune(rune) {}

// TypedKey implements fyne.Focusable.
func (k *KeyCatcher) TypedKey(event *fyne.KeyEvent) {
	switch event.Name {
	case fyne.KeyReturn, fyne.KeyEnter:
		k.accept()
	case fyne.KeyEscape:
		k.cancel()
	default:
	}
}

// CreateRenderer implements fyne.Widget.
func (*KeyCatcher) CreateRenderer() fyne.WidgetRenderer {
	return widget.NewSimpleRenderer(&canvas.Rectangle{})
}
