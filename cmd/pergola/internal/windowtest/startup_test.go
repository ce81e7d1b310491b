package windowtest

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func (d *desktop) openBrokenWorld() (path string, sheet screen) {
	d.Helper()
	path = filepath.Join(d.home, "targets.sdf")
	d.save(path, strings.Replace(targets, "2.0708 0", "2.0708", 1))
	d.start(path)
	d.waitForStderr("targets.sdf:2: error")
	return path, d.waitFor("the error", func(s screen) bool { return s.shows(errorInk, view) && s.shows(primary, view) })
}

func TestALoadErrorIsShownAndTheWorldCanBeTriedAgain(t *testing.T) {
	d := newDesktop(t)
	path, sheet := d.openBrokenWorld()
	d.save(path, targets)
	d.click(middle(sheet.outline(primary, view)))
	d.waitForGrid()
	d.waitFor("the mended world", redAt(project(redDisc)))
	d.press("ctrl+q")
	d.wantExit(0)
}

func TestClosingAfterALoadErrorIsAFailure(t *testing.T) {
	d := newDesktop(t)
	d.openBrokenWorld()
	d.focus()
	d.press("ctrl+q")
	d.wantExit(1)
	if lines := strings.Count(d.stderr(), "\n"); lines != 1 {
		t.Errorf("stderr should hold the error once, and holds:\n%s", d.stderr())
	}
}

func TestTheFileMenuOpensAnExample(t *testing.T) {
	d := newDesktop(t)
	d.open()
	d.click(fileMenu)
	d.xdotool("key", "Down", "Down", "Right", "Return")
	d.waitFor("the colours of the demo world", func(s screen) bool { return s.shows(red, stage) })
}

func TestAStockRunIsSilentAndCtrlCEndsItCleanly(t *testing.T) {
	d := newDesktop(t)
	d.open("sim", "-r", "--dump-poses", "poses.json", "demo")
	d.must(d.process.Process.Signal(os.Interrupt))
	d.wantExit(0)
	if poses := d.read(filepath.Join(d.home, "poses.json")); d.stderr() != "" || !strings.Contains(poses, `"links"`) {
		t.Errorf("stderr:\n%s\nposes:\n%s", d.stderr(), poses)
	}
}

func TestTheWindowClosesAfterItsIterations(t *testing.T) {
	d := newDesktop(t)
	d.start("sim", "-r", "--iterations", "100", "--dump-poses", "poses.json")
	d.wantExit(0)
	if poses := strings.Join(strings.Fields(d.read(filepath.Join(d.home, "poses.json"))), ""); !strings.Contains(poses, `"iterations":100,`) {
		t.Errorf("the poses are %s", poses)
	}
}

func TestWithNoDisplayOrNoOpenGLTheErrorSaysWhatToDo(t *testing.T) {
	for name, c := range map[string]struct {
		serverOptions, env []string
		want               string
	}{
		"no display": {env: []string{"DISPLAY="}, want: "DISPLAY is not set; use `pergola sim -s`"},
		"no OpenGL":  {serverOptions: []string{"-extension", "GLX"}, want: "libgl1-mesa-dri"},
	} {
		t.Run(name, func(t *testing.T) {
			d := newDesktop(t, c.serverOptions...)
			d.env = append(d.env, c.env...)
			d.start()
			d.wantExit(1)
			if said := d.stderr(); !strings.Contains(said, c.want) || strings.Count(said, "\n") != 1 {
				t.Errorf("want one line with %q, got:\n%s", c.want, said)
			}
		})
	}
}
