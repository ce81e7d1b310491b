package widgets

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/widget"
)

// keyCatcher holds the focus unseen, so that Return and Esc act in a dialog or a pop-up.
type keyCatcher struct {
	widget.BaseWidget
	accept, cancel func()
}

func newKeyCatcher(accept, cancel func()) *keyCatcher {
	k := &keyCatcher{accept: accept, cancel: cancel}
	k.ExtendBaseWidget(k)
	return k
}

func (*keyCatcher) FocusGained() {}

func (*keyCatcher) FocusLost() {}

func (*keyCatcher) TypedRune(rune) {}

func (k *keyCatcher) TypedKey(event *fyne.KeyEvent) {
	switch event.Name {
	case fyne.KeyReturn, fyne.KeyEnter:
		k.accept()
	case fyne.KeyEscape:
		k.cancel()
	default:
	}
}

func (*keyCatcher) CreateRenderer() fyne.WidgetRenderer {
	return widget.NewSimpleRenderer(&canvas.Rectangle{})
}
