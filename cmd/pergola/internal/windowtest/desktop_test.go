package windowtest

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/pergola-sim/pergola/cmd/pergola/internal/programtest"
)

// patience bounds every wait. It is long, for loaded machines.
const patience = 90 * time.Second

var buildFolder string

func TestMain(m *testing.M) {
	m.Run()
	if buildFolder != "" {
		os.RemoveAll(buildFolder)
	}
}

var program = sync.OnceValues(func() (path string, err error) {
	if buildFolder, err = os.MkdirTemp("", "pergola-windowtest"); err != nil {
		return "", err
	}
	path = filepath.Join(buildFolder, "pergola")
	return path, programtest.Build(path)
})

// desktop is an X server, a home folder and, once started, the program.
type desktop struct {
	testing.TB
	home, framebuffer string
	env               []string
	// binary, unless it is empty, is started in place of the ordinary build.
	binary string

	process *exec.Cmd
	exited  chan struct{}
	logPath string
}

func newDesktop(t testing.TB, serverOptions ...string) *desktop {
	t.Helper()
	programtest.Need(t, "xdotool")
	folder := t.TempDir()
	d := &desktop{TB: t, home: t.TempDir(), framebuffer: filepath.Join(folder, "Xvfb_screen0"), logPath: filepath.Join(folder, "stderr")}
	number := programtest.Display(t, append([]string{"-fbdir", folder}, serverOptions...)...)
	d.env = []string{
		"DISPLAY=:" + number, "HOME=" + d.home, "LC_ALL=C", "PERGOLA_OFFLINE=1",
		fmt.Sprintf("GZ_PARTITION=windowtest-%d-%s", os.Getpid(), number),
	}
	return d
}

func (d *desktop) must(err error) {
	d.Helper()
	if err != nil {
		d.Fatal(err)
	}
}

// beside returns a desktop for a second process, with the same screen, home and partition.
func (d *desktop) beside() *desktop {
	other := *d
	other.logPath = filepath.Join(d.TempDir(), "stderr")
	return &other
}

func (d *desktop) start(args ...string) {
	d.Helper()
	path, err := program()
	d.must(err)
	log, err := os.Create(d.logPath)
	d.must(err)
	defer log.Close()
	process, exited := exec.Command(cmp.Or(d.binary, path), args...), make(chan struct{})
	process.Env, process.Dir, process.Stderr = d.env, d.home, log
	d.must(process.Start())
	go func() {
		_ = process.Wait()
		close(exited)
	}()
	d.process, d.exited = process, exited
	d.Cleanup(func() {
		_ = process.Process.Kill()
		<-exited
	})
}

// open starts the program, waits for the ground's grid to be drawn, and closes the start screen.
func (d *desktop) open(args ...string) {
	d.Helper()
	d.start(args...)
	d.waitForGrid()
	if len(args) == 0 {
		d.press("Escape")
		d.waitFor("the start screen to go", func(s screen) bool { return !s.fills(white, startScreen) })
	}
}

func (d *desktop) waitForGrid() {
	d.Helper()
	d.waitFor("the 3D view", func(s screen) bool { return s.shows(primary, playButton) && s.edges(gridArea) > 100 })
	d.focus()
}

// focus does what a window manager would.
func (d *desktop) focus() {
	d.Helper()
	d.xdotool("search", "--sync", "--onlyvisible", "--name", "Pergola", "windowfocus", "--sync")
}

func (d *desktop) hasExited() bool {
	select {
	case <-d.exited:
		return true
	default:
		return false
	}
}

func (d *desktop) wantExit(status int) {
	d.Helper()
	d.waitUntil("the program's end", d.hasExited)
	if got := d.process.ProcessState.ExitCode(); got != status {
		d.Fatalf("exit status %d, want %d; stderr:\n%s", got, status, d.stderr())
	}
}

func (d *desktop) stderr() string {
	text, _ := os.ReadFile(d.logPath)
	return string(text)
}

func (d *desktop) waitForStderr(text string) {
	d.Helper()
	d.waitUntil(fmt.Sprintf("%q on stderr", text), func() bool { return strings.Contains(d.stderr(), text) })
}

func (d *desktop) waitUntil(what string, holds func() bool) {
	d.Helper()
	for deadline := time.Now().Add(patience); ; time.Sleep(30 * time.Millisecond) {
		over := d.hasExited() || time.Now().After(deadline)
		if holds() {
			return
		}
		if over {
			d.Fatalf("waited in vain for %s; the screen is in %s; stderr:\n%s", what, d.keepScreen(), d.stderr())
		}
	}
}

// waitFor returns the first screen that meets a condition.
func (d *desktop) waitFor(what string, holds func(screen) bool) (s screen) {
	d.Helper()
	d.waitUntil(what, func() bool {
		s = d.screen()
		return holds(s)
	})
	return s
}

func (d *desktop) xdotool(args ...any) {
	d.Helper()
	command := exec.Command("xdotool")
	for _, arg := range args {
		command.Args = append(command.Args, fmt.Sprint(arg))
	}
	command.Env = d.env
	if output, err := command.CombinedOutput(); err != nil {
		d.Fatalf("%v: %v\n%s", command.Args, err, output)
	}
}

func (d *desktop) configPath(name string) string {
	return filepath.Join(d.home, ".gz", "sim", "9", name)
}

func (d *desktop) read(path string) string {
	d.Helper()
	text, err := os.ReadFile(path)
	d.must(err)
	return string(text)
}

// save writes a file as editors do: beside it, and then by renaming.
func (d *desktop) save(path, text string) {
	d.Helper()
	d.must(os.MkdirAll(filepath.Dir(path), 0o755))
	d.must(os.WriteFile(path+"~", []byte(text), 0o644))
	d.must(os.Rename(path+"~", path))
}
