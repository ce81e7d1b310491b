package app_test

import (
	"bufio"
	"context"
	"fmt"
	"image"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"

	"github.com/pergola-sim/pergola/app"
	"github.com/pergola-sim/pergola/app/plugin"
	"github.com/pergola-sim/pergola/server"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/xmlfile"
)

const faultVariable = "PERGOLA_TEST_FAULT"

// TestMain becomes a program with a faulty plugin when it is asked to, as a real window needs the main goroutine.
func TestMain(m *testing.M) {
	if fault := os.Getenv(faultVariable); fault != "" {
		runWithFault(fault)
		return
	}
	m.Run()
}

func raster(painted func()) *canvas.Raster {
	return canvas.NewRaster(func(int, int) image.Image {
		painted()
		return image.NewRGBA(image.Rect(0, 0, 1, 1))
	})
}

// fickle is a layout that fails once it has been painted.
type fickle struct{ painted bool }

func (*fickle) Layout([]fyne.CanvasObject, fyne.Size) {}
func (f *fickle) MinSize([]fyne.CanvasObject) fyne.Size {
	if f.painted {
		panic("oops")
	}
	return fyne.Size{}
}

// runWithFault ends only when the window has been painted again after the plugin was switched off.
func runWithFault(fault string) {
	ctx, stop := context.WithCancel(context.Background())
	defer stop()
	load := func(plugin.Host, *xmlfile.Reader) (fyne.CanvasObject, error) {
		switch fault {
		case "paint":
			return raster(func() { panic("oops") }), nil
		case "display":
			return raster(func() { fmt.Println("painted") }), nil
		}
		layout := &fickle{}
		faulty := container.New(layout)
		return container.NewStack(faulty, raster(func() {
			layout.painted = true
			canvas.Refresh(faulty)
		})), nil
	}
	report := func(p problem.Problem) {
		if fmt.Println(p); strings.Contains(p.Message, "switched off") {
			go fyne.Do(func() { fyne.CurrentApp().Driver().AllWindows()[0].SetContent(raster(stop)) })
		}
	}
	fmt.Println("Run returned", app.Run(ctx, app.Options{
		Register: func(registry *plugin.Registry) { registry.Add(plugin.Definition{Filename: "Faulty", Load: load}) },
		Server: server.Config{Report: report, SDF: `<sdf version="1.11"><world name="w"><gui><plugin filename="Faulty"/></gui>
			<gz:policies><include_gui_default_plugins>false</include_gui_default_plugins></gz:policies></world></sdf>`},
	}))
	if lifecycle, ok := fyne.CurrentApp().Lifecycle().(interface{ OnStopped() func() }); !ok || lifecycle.OnStopped() != nil {
		panic("Fyne may have a hook to run as it stops, with which about one close in 300 hangs on a busy machine")
	}
}

// startScreen returns a display of the test's own, and a function that ends it.
func startScreen(t *testing.T) (display string, end func()) {
	t.Helper()
	screen := exec.Command("Xvfb", "-displayfd", "1", "-screen", "0", "1200x800x24", "-nolisten", "tcp", "-noreset")
	announcement, err := screen.StdoutPipe()
	if err != nil || screen.Start() != nil {
		t.Skip("Xvfb is not installed; `make test` installs it")
	}
	end = sync.OnceFunc(func() {
		_ = screen.Process.Signal(os.Interrupt)
		_ = screen.Wait()
	})
	t.Cleanup(end)
	number, err := bufio.NewReader(announcement).ReadString('\n')
	if err != nil {
		t.Fatal(err)
	}
	return ":" + strings.TrimSpace(number), end
}

func programWith(t *testing.T, fault, display string) *exec.Cmd {
	t.Helper()
	ctx, stop := context.WithTimeout(t.Context(), 90*time.Second)
	t.Cleanup(stop)
	program := exec.CommandContext(ctx, os.Args[0])
	program.Env = []string{faultVariable + "=" + fault, "DISPLAY=" + display, "HOME=" + t.TempDir(), "PERGOLA_OFFLINE=1"}
	return program
}

func TestAPanicWhileFynePaintsOrLaysOutEndsOnlyItsPlugin(t *testing.T) {
	display, _ := startScreen(t)
	for _, fault := range []string{"paint", "layout"} {
		output, err := programWith(t, fault, display).CombinedOutput()
		if err != nil || !strings.Contains(string(output), "Faulty: GUI plugin switched off after a panic: oops") || !strings.Contains(string(output), "Run returned <nil>") {
			t.Errorf("%s: %v\n%s", fault, err, output)
		}
	}
}

func TestTheLossOfTheDisplayEndsTheProgramWithAnError(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("the window uses X only on Linux")
	}
	display, endScreen := startScreen(t)
	program, said := programWith(t, "display", display), &strings.Builder{}
	program.Stderr = said
	output, err := program.StdoutPipe()
	if err != nil || program.Start() != nil {
		t.Fatal("the program does not start", err)
	}
	for lines := bufio.NewScanner(output); lines.Scan(); {
		if lines.Text() == "painted" {
			endScreen()
		}
	}
	if err := program.Wait(); program.ProcessState.ExitCode() != 1 || !strings.Contains(said.String(), "the display "+display+" has gone") {
		t.Errorf("%v\n%s", err, said)
	}
}
