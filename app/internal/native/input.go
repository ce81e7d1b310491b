package native

import (
	"fmt"
	"strings"

	"fyne.io/fyne/v2"
	"github.com/go-gl/glfw/v3.3/glfw"

	"github.com/pergola-sim/pergola/app/plugin"
)

// Hooks see input before any widget does.
type Hooks struct {
	// KeyDown keeps a key from Fyne by taking it.
	KeyDown func(plugin.Shortcut) (taken bool)
	KeyUp   func(fyne.KeyName)
	// Press is told where a mouse button goes down.
	Press func(fyne.Position)
	// Guard runs all handling of input.
	Guard func(handleInput func())
}

// Intercept puts hooks between the platform and Fyne.
func (w Window) Intercept(hooks Hooks) {
	guard := hooks.Guard
	key, char := w.glfw.SetKeyCallback(nil), w.glfw.SetCharCallback(nil)
	button, move, scroll := w.glfw.SetMouseButtonCallback(nil), w.glfw.SetCursorPosCallback(nil), w.glfw.SetScrollCallback(nil)

	taken := map[glfw.Key]bool{} // The repeats and the release go the way of the press.
	w.glfw.SetKeyCallback(func(window *glfw.Window, code glfw.Key, scancode int, action glfw.Action, modifiers glfw.ModifierKey) {
		guard(func() {
			switch action {
			case glfw.Press:
				taken[code] = hooks.KeyDown(plugin.Shortcut{Key: keyName(code), Modifier: modifierOf(modifiers)})
			case glfw.Release:
				hooks.KeyUp(keyName(code))
			}
			if !taken[code] {
				key(window, code, scancode, action, modifiers)
			}
		})
	})
	w.glfw.SetMouseButtonCallback(func(window *glfw.Window, which glfw.MouseButton, action glfw.Action, modifiers glfw.ModifierKey) {
		if action == glfw.Press {
			x, y := window.GetCursorPos()
			hooks.Press(fyne.NewPos(float32(x)/w.canvas.Scale(), float32(y)/w.canvas.Scale()))
		}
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
