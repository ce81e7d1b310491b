package native

import (
	"fmt"
	"strings"

	"fyne.io/fyne/v2"
	"github.com/go-gl/glfw/v3.3/glfw"

	"github.com/pergola-sim/pergola/app/plugin"
)

// Intercept offers each key that goes down to keyDown, and passes it to Fyne only
// if that does not take it. All handling of input runs inside guard.
func (w Window) Intercept(keyDown func(plugin.Shortcut) (taken bool), keyUp func(fyne.KeyName), guard func(func())) {
	key, char := w.glfw.SetKeyCallback(nil), w.glfw.SetCharCallback(nil)
	button, move, scroll := w.glfw.SetMouseButtonCallback(nil), w.glfw.SetCursorPosCallback(nil), w.glfw.SetScrollCallback(nil)

	taken := map[glfw.Key]bool{} // The repeats and the release go the way of the press.
	w.glfw.SetKeyCallback(func(window *glfw.Window, code glfw.Key, scancode int, action glfw.Action, modifiers glfw.ModifierKey) {
		guard(func() {
			switch action {
			case glfw.Press:
				taken[code] = keyDown(plugin.Shortcut{Key: keyName(code), Modifier: modifierOf(modifiers)})
			case glfw.Release:
				keyUp(keyName(code))
			}
			if !taken[code] {
				key(window, code, scancode, action, modifiers)
			}
		})
	})
	w.glfw.SetMouseButtonCallback(func(window *glfw.Window, which glfw.MouseButton, action glfw.Action, modifiers glfw.ModifierKey) {
		guard(func() { button(window, which, action, modifiers) })
	})
	w.glfw.SetCharCallback(func(window *glfw.Window, typed rune) { guard(func() { char(window, typed) }) })
	w.glfw.SetCursorPosCallback(func(window *glfw.Window, x, y float64) { guard(func() { move(window, x, y) }) })
	w.glfw.SetScrollCallback(func(window *glfw.Window, x, y float64) { guard(func() { scroll(window, x, y) }) })
}

var keyNames = map[glfw.Key]fyne.KeyName{
	glfw.KeySpace: fyne.KeySpace, glfw.KeyEscape: fyne.KeyEscape, glfw.KeyTab: fyne.KeyTab,
	glfw.KeyEnter: fyne.KeyReturn, glfw.KeyKPEnter: fyne.KeyReturn,
	glfw.KeyDelete: fyne.KeyDelete, glfw.KeyBackspace: fyne.KeyBackspace, glfw.KeyInsert: fyne.KeyInsert,
	glfw.KeyUp: fyne.KeyUp, glfw.KeyDown: fyne.KeyDown, glfw.KeyLeft: fyne.KeyLeft, glfw.KeyRight: fyne.KeyRight,
	glfw.KeyHome: fyne.KeyHome, glfw.KeyEnd: fyne.KeyEnd, glfw.KeyPageUp: fyne.KeyPageUp, glfw.KeyPageDown: fyne.KeyPageDown,
}

// keyName follows the keyboard's layout, but for a script other than Latin it goes by the key's place.
func keyName(code glfw.Key) fyne.KeyName {
	switch {
	case keyNames[code] != "":
		return keyNames[code]
	case code >= glfw.KeyF1 && code <= glfw.KeyF12:
		return fyne.KeyName(fmt.Sprint("F", int(code-glfw.KeyF1)+1))
	case code >= glfw.KeyKP0 && code <= glfw.KeyKP9:
		return fyne.KeyName(fmt.Sprint(int(code - glfw.KeyKP0)))
	case code > glfw.KeySpace && code <= glfw.KeyGraveAccent:
		if name := glfw.GetKeyName(code, 0); len(name) == 1 {
			return fyne.KeyName(strings.ToUpper(name))
		}
		return fyne.KeyName(rune(code))
	}
	return fyne.KeyUnknown
}

func modifierOf(held glfw.ModifierKey) (modifier fyne.KeyModifier) {
	for from, to := range map[glfw.ModifierKey]fyne.KeyModifier{
		glfw.ModShift: fyne.KeyModifierShift, glfw.ModControl: fyne.KeyModifierControl,
		glfw.ModAlt: fyne.KeyModifierAlt, glfw.ModSuper: fyne.KeyModifierSuper,
	} {
		if held&from != 0 {
			modifier |= to
		}
	}
	return modifier
}
