package app

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
)

var (
	openShortcut = &desktop.CustomShortcut{KeyName: fyne.KeyO, Modifier: fyne.KeyModifierShortcutDefault}
	quitShortcut = &desktop.CustomShortcut{KeyName: fyne.KeyQ, Modifier: fyne.KeyModifierShortcutDefault}
)

func (s *shell) bindKeys() {
	canvas := s.window.Canvas()
	canvas.AddShortcut(openShortcut, func(fyne.Shortcut) { s.chooseWorld() })
	canvas.AddShortcut(quitShortcut, func(fyne.Shortcut) { s.askToQuit() })
	if keyboard, ok := canvas.(desktop.Canvas); ok {
		keyboard.SetOnKeyDown(func(event *fyne.KeyEvent) { s.keyDown(event.Name) }) // Unlike a typed key, it does not repeat.
	}
}

// beforeKey takes the focus from a widget that would swallow one of the window's keys.
func (s *shell) beforeKey(key fyne.KeyName) {
	canvas := s.window.Canvas()
	_, typing := canvas.Focused().(interface{ SelectedText() string })
	wanted := key == fyne.KeyEscape || !typing && s.world != nil && s.world.hub.WantsKey(key)
	if wanted && canvas.Overlays().Top() == nil {
		canvas.Unfocus()
	}
}

func (s *shell) keyDown(key fyne.KeyName) {
	switch {
	case s.window.Canvas().Overlays().Top() != nil:
	case key == fyne.KeyEscape && s.chrome.Sheet.Visible():
		s.chrome.Sheet.Hide()
	case s.world != nil:
		s.world.hub.PressKey(key)
	}
}

func (s *shell) guardInput(handleInput func()) {
	if s.world == nil {
		handleInput()
		return
	}
	s.world.hub.Guard(handleInput)
}
