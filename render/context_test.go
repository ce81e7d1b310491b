package render_test

import (
	"errors"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/pergola-sim/pergola/render"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/rendering"
	"github.com/pergola-sim/pergola/server/system"
)

// noEGL leaves libglvnd without any EGL driver.
const noEGL = "__EGL_VENDOR_LIBRARY_FILENAMES=/nonexistent"

// inChild runs the test again in a process with more in its environment, which
// drivers read only once. It reports true in that process.
func inChild(t *testing.T, environment ...string) bool {
	needEGL(t)
	const marker = "PERGOLA_TEST_CHILD"
	if os.Getenv(marker) != "" {
		return true
	}
	child := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
	child.Env = append(append(os.Environ(), marker+"=1"), environment...)
	if output, err := child.CombinedOutput(); err != nil {
		t.Errorf("%v:\n%s", err, output)
	}
	return false
}

// startUIThread stands in for a toolkit's main thread.
func startUIThread() func(func()) {
	calls := make(chan func())
	go func() {
		runtime.LockOSThread()
		for call := range calls {
			call()
		}
	}()
	return func(call func()) {
		done := make(chan struct{})
		calls <- func() {
			defer close(done)
			call()
		}
		<-done
	}
}

func wantAdvice(t *testing.T, err error) {
	t.Helper()
	var p problem.Problem
	if !errors.As(err, &p) || !strings.Contains(p.Message, "OpenGL 3.3 is not available") || !strings.Contains(p.Advice, "libgl1-mesa-dri") {
		t.Errorf("got error %v, want one that says what to install", err)
	}
}

func TestWithoutOpenGLTheErrorSaysWhatToInstall(t *testing.T) {
	if !inChild(t, noEGL, "DISPLAY=", "WAYLAND_DISPLAY=") {
		return
	}
	var registry system.Registry
	render.RegisterWithWindow(func(func()) { t.Error("a headless engine asked for a window") })(&registry)
	factory, _ := registry.RenderEngine("g3n")
	_, err := factory(rendering.Options{Headless: true})
	wantAdvice(t, err)

	world, box := worldWithBox()
	s := newScreen(t, world, startUIThread())
	wantAdvice(t, s.awaitFailure())
	for deadline := time.Now().Add(patience); ; runtime.Gosched() {
		if hit, _ := s.Pick(100, 75); hit.Model == box.Model {
			return
		}
		if time.Now().After(deadline) {
			t.Fatal("picking does not work without OpenGL")
		}
	}
}

func TestHiddenWindowStandsInForEGL(t *testing.T) {
	if os.Getenv("DISPLAY") == "" {
		t.Skip("needs a display")
	}
	if inChild(t, noEGL) {
		world, _ := worldWithBox()
		newScreen(t, world, startUIThread()).await("the box", showing(100, 75, fullRed))
	}
}

func TestCloseDoesNotWaitForTheUIThread(t *testing.T) {
	if !inChild(t, noEGL) {
		return
	}
	asked := make(chan struct{})
	view := render.NewView(render.ViewConfig{
		Failed: func(err error) { t.Errorf("closing was reported as %v", err) },
		UIThread: func(func()) {
			close(asked)
			select {}
		},
	})
	<-asked
	view.Close()
}

// macOS stops at OpenGL 4.1, and so has no control over the range of clip space.
func TestOpenGL33IsEnough(t *testing.T) {
	if inChild(t, "MESA_GL_VERSION_OVERRIDE=3.3", "MESA_EXTENSION_OVERRIDE=-GL_ARB_clip_control") {
		t.Run("colours", TestColoursMatchGazebo)
		t.Run("depth", TestDepthOfEveryShapeIsWithinAMillimetre)
		t.Run("sky", TestSkyIsBehindEverythingAndTurnsWithTheWorld)
		t.Run("grid", TestGridIsCrispOnTheGroundAndHiddenByThings)
	}
}
