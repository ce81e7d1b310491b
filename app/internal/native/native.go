// Package native reaches under Fyne to GLFW, for what Fyne cannot do: fail with
// an error where there is no display or OpenGL, and see input before any widget.
package native

import (
	"bytes"
	"fmt"
	"log"
	"os"
	"runtime"
	"strings"

	"fyne.io/fyne/v2"
	"github.com/go-gl/glfw/v3.3/glfw"

	"github.com/pergola-sim/pergola/server/problem"
)

// Connect opens the display, which Fyne would panic without.
func Connect() error {
	endWithDisplay()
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
type Window struct {
	glfw   *glfw.Window
	canvas fyne.Canvas
}

// Show shows a window, or says why that cannot be done.
func Show(window fyne.Window) (Window, error) {
	if runtime.GOOS == "linux" { // Elsewhere OpenGL is seldom in software.
		quickenShaders()
	}
	shown := Window{canvas: window.Canvas()}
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
