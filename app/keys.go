package app

import (
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"github.com/pergola-sim/pergola/app/internal/host"
	"github.com/pergola-sim/pergola/app/plugin"
	"github.com/pergola-sim/pergola/widgets"
)

var (
	// textKeys stay with a text field when Ctrl is held.
	textKeys = []fyne.KeyName{
		fyne.KeyA, fyne.KeyC, fyne.KeyV, fyne.KeyX, fyne.KeyY, fyne.KeyZ,
		fyne.KeyLeft, fyne.KeyRight, fyne.KeyHome, fyne.KeyEnd, fyne.KeyBackspace, fyne.KeyDelete,
	}
	// navigationKeys stay with any widget that has the focus.
	navigationKeys = []fyne.KeyName{fyne.KeyUp, fyne.KeyDown, fyne.KeyLeft, fyne.KeyRight, fyne.KeyTab, fyne.KeyReturn}
)

// keyDown sees a key before any widget does, and reports whether the window has used it.
func (s *shell) keyDown(pressed plugin.Shortcut) (taken bool) {
	canvas := s.window.Canvas()
	widgets.DismissTooltip(canvas)
	s.dropLostFocus()
	if pressed.Key == fyne.KeyEscape && s.closeDialog() {
		return true
	}
	focused := canvas.Focused()
	if pressed.Key == fyne.KeyUnknown || canvas.Overlays().Top() != nil || keeps(focused, pressed) {
		return false
	}
	s.held[pressed.Key] = true
	if field, typing := focused.(*widgets.NumberField); typing && pressed.Key == fyne.KeyEscape {
		field.CancelTyping() // Losing the focus would enter the number.
		return true
	}
	if pressed.Key == fyne.KeyEscape {
		canvas.Unfocus()
		if s.chrome.Sheet.Visible() || s.start.Visible() {
			s.chrome.Sheet.Hide()
			s.start.Hide()
			return true
		}
	}
	wanted := pressed.Modifier&^fyne.KeyModifierShift == 0 && s.world != nil && s.world.hub.WantsKey(pressed.Key)
	// The letter that backs a robot up must not also choose a tool.
	driving := wanted && len(pressed.Key) == 1 && pressed.Key >= fyne.KeyA && pressed.Key <= fyne.KeyZ
	for _, command := range s.commandsWith(nil) {
		if !driving && command.Shortcut == pressed && command.Run != nil && !command.Now().Disabled {
			command.Run()
			taken = true
			break
		}
	}
	if wanted && s.world != nil { // A command may have closed the world.
		s.start.Hide()
		s.world.hub.PressKey(pressed.Key)
		taken = true
	}
	if taken && pressed.Modifier == 0 && canvas.Focused() == focused {
		canvas.Unfocus() // It would still be sent the key's character.
	}
	return taken
}

// closeDialog gives up a question or the choice of a file or a folder, wherever the focus is in it.
func (s *shell) closeDialog() (closed bool) {
	overlays := s.window.Canvas().Overlays().List()
	if len(overlays) == 0 {
		return false
	}
	question, asks := overlays[0].(*widgets.Dialog)
	browser, browses := overlays[len(overlays)-1].(*widget.PopUp)
	switch {
	case asks && len(overlays) == 1:
		question.Close()
	case asks && browses:
		browser.Hide()
	case s.chooser != nil && len(overlays) == 1:
		s.chooser.Hide()
		s.chooser = nil
	default:
		return false
	}
	return true
}

// dropLostFocus takes the focus from a widget whose card has been closed or collapsed. Fyne
// leaves it there, but gives such a widget no position.
func (s *shell) dropLostFocus() {
	canvas := s.window.Canvas()
	if object, ok := canvas.Focused().(fyne.CanvasObject); ok && canvas.Overlays().Top() == nil {
		if at := s.application.Driver().AbsolutePositionForObject(object); at.X <= 0 && at.Y <= 0 {
			canvas.Unfocus()
		}
	}
}

func (s *shell) keyUp(key fyne.KeyName) {
	if s.held[key] && s.world != nil {
		s.world.hub.ReleaseKey(key)
	}
	delete(s.held, key)
}

// keeps reports whether a key belongs to the widget that has the focus.
func keeps(focused fyne.Focusable, pressed plugin.Shortcut) bool {
	_, typing := focused.(interface{ SelectedText() string })
	switch plain := pressed.Modifier&^fyne.KeyModifierShift == 0; {
	case focused == nil || pressed.Key == fyne.KeyEscape || pressed.Key == fyne.KeyF1:
		return false
	case plain:
		return typing || slices.Contains(navigationKeys, pressed.Key)
	}
	return typing && slices.Contains(textKeys, pressed.Key)
}

// guard runs work in which Fyne calls plugins' code, and switches off one that panics.
func (s *shell) guard(work func()) {
	panicked := host.Survive(work, func() *host.Hub {
		if s.world == nil {
			return nil
		}
		return s.world.hub
	})
	if overlays := s.window.Canvas().Overlays(); panicked {
		for _, overlay := range slices.Backward(slices.Clone(overlays.List())) { // A dialog may be the plugin's.
			overlays.Remove(overlay)
		}
		s.window.Content().Refresh()
	}
}
