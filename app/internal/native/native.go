// Package native reaches under Fyne to GLFW, for what Fyne cannot do: fail with
// an error where there is no display or OpenGL, and see input before any widget.
package native

import (
	"bytes"
	"fmt"
	"log"
	"os"
	"strings"

	"fyne.io/fyne/v2"
	"github.com/go-gl/glfw/v3.3/glfw"

	"github.com/pergola-sim/pergola/server/problem"
)

// Connect opens the display, which Fyne would panic without.
func Connect() error {
	logged, ok := Quietly(func() {
		if err := glfw.Init(); err != nil {
			panic(err)
		}
		glfw.DefaultWindowHints() // Init only logs most failures; this panics after one.
	})
	if ok {
		return nil
	}
	cause := "DISPLAY is not set"
	if os.Getenv("DISPLAY") != "" {
		cause = causeIn(logged)
	}
	return problem.Place{}.Errorf("there is no display to open a window on: %s", cause).
		Advise("use `pergola sim -s` to run without a window")
}

// Window is the platform's window under one of Fyne's.
type Window struct{ glfw *glfw.Window }

// Show shows a window, or says why that cannot be done.
func Show(window fyne.Window) (Window, error) {
	var shown Window
	logged, _ := Quietly(func() {
		window.Show()
		// Fyne does not hand out its GLFW window, but makes it current here.
		if drawable, ok := window.(interface{ RunWithContext(func()) }); ok {
			drawable.RunWithContext(func() { shown.glfw = glfw.GetCurrentContext() })
		}
	})
	if shown.glfw == nil {
		return shown, problem.Place{}.Errorf("the window cannot be opened without OpenGL 2.1: %s", causeIn(logged)).
			Advise("install your graphics card's driver or Mesa (Debian and Ubuntu: libgl1-mesa-dri and libglx-mesa0; " +
				"Fedora: mesa-dri-drivers; Arch: mesa), or use `pergola sim -s` to run without a window")
	}
	return shown, nil
}

// Quietly runs work and returns what it wrote to the standard logger, where Fyne
// and GLFW put their errors. If work panics, ok is false.
func Quietly(work func()) (logged string, ok bool) {
	var text bytes.Buffer
	output, flags := log.Writer(), log.Flags()
	log.SetOutput(&text)
	log.SetFlags(0)
	defer func() {
		log.SetOutput(output)
		log.SetFlags(flags)
		if value := recover(); value != nil && text.Len() == 0 {
			fmt.Fprint(&text, value)
		}
		logged = text.String()
	}()
	work()
	return "", true
}

// causeIn picks the telling line out of what Fyne or GLFW logged.
func causeIn(logged string) string {
	if _, cause, found := strings.Cut(logged, "Cause: "); found {
		logged = cause
	}
	line, _, _ := strings.Cut(strings.TrimSpace(logged), "\n")
	return strings.TrimPrefix(line, "PlatformError: ")
}

// Intercept has beforeKey told of each key that goes down, before Fyne sends it
// to the focused widget, and runs Fyne's handling of all input inside guard.
func (w Window) Intercept(beforeKey func(fyne.KeyName), guard func(func())) {
	key, char := w.glfw.SetKeyCallback(nil), w.glfw.SetCharCallback(nil)
	button, move, scroll := w.glfw.SetMouseButtonCallback(nil), w.glfw.SetCursorPosCallback(nil), w.glfw.SetScrollCallback(nil)

	w.glfw.SetKeyCallback(func(window *glfw.Window, code glfw.Key, scancode int, action glfw.Action, modifiers glfw.ModifierKey) {
		if action == glfw.Press {
			beforeKey(keyName(code))
		}
		guard(func() { key(window, code, scancode, action, modifiers) })
	})
	w.glfw.SetMouseButtonCallback(func(window *glfw.Window, which glfw.MouseButton, action glfw.Action, modifiers glfw.ModifierKey) {
		guard(func() { button(window, which, action, modifiers) })
	})
	w.glfw.SetCharCallback(func(window *glfw.Window, typed rune) { guard(func() { char(window, typed) }) })
	w.glfw.SetCursorPosCallback(func(window *glfw.Window, x, y float64) { guard(func() { move(window, x, y) }) })
	w.glfw.SetScrollCallback(func(window *glfw.Window, x, y float64) { guard(func() { scroll(window, x, y) }) })
}

// keyName names the keys that plugins may take from a focused widget. The arrows,
// Tab and Return always stay with it.
func keyName(code glfw.Key) fyne.KeyName {
	switch {
	case code == glfw.KeySpace:
		return fyne.KeySpace
	case code == glfw.KeyEscape:
		return fyne.KeyEscape
	case code == glfw.KeyDelete:
		return fyne.KeyDelete
	case code > glfw.KeySpace && code < glfw.KeyEscape:
		return fyne.KeyName(strings.ToUpper(glfw.GetKeyName(code, 0)))
	}
	return fyne.KeyUnknown
}
