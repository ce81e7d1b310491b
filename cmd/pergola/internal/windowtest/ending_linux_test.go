package windowtest

import (
	"image"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

func (d *desktop) leftBehind(name string) []string {
	found, err := filepath.Glob(filepath.Join(d.configPath("pergola_recovery"), "*", name))
	d.must(err)
	return found
}

// processes lists those that have inherited the desktop's home.
func (d *desktop) processes() (found []string) {
	environments, err := filepath.Glob("/proc/[0-9]*/environ")
	d.must(err)
	for _, path := range environments {
		if variables, _ := os.ReadFile(path); strings.Contains(string(variables), "HOME="+d.home+"\x00") {
			found = append(found, filepath.Dir(path))
		}
	}
	return found
}

func TestAfterACrashTheNextStartOffersTheUnsavedWorld(t *testing.T) {
	d := newDesktop(t)
	d.open()
	d.insertBox(leftSpot)
	d.waitUntil("the backup", func() bool { return len(d.leftBehind("world.sdf")) == 1 })
	d.must(d.process.Process.Signal(syscall.SIGABRT)) // as when a driver gives up
	d.wantExit(2)
	if report := d.read(d.leftBehind("report.txt")[0]); !strings.Contains(report, "SIGABRT") || !strings.Contains(report, "app.Run") {
		t.Errorf("the report is:\n%s", report)
	}

	d.start("demo")
	d.waitFor("the offer", func(s screen) bool { return s.shows(primary, image.Rect(640, 420, 900, 520)) })
	d.focus()
	d.press("Return")
	d.waitFor("the box, where it was", boxAt(orange, leftSpot, inTheAir))
	d.quitWithoutSaving()
	d.wantExit(0)
	if worlds := d.leftBehind("*.sdf"); len(worlds) > 0 {
		t.Errorf("what was given up is still kept: %q", worlds)
	}
}

func TestEachSignalClosesTheLogAndLeavesNoProcess(t *testing.T) {
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP} {
		for _, mode := range []string{"-r", "-sr"} {
			t.Run(signal.String()+mode, func(t *testing.T) {
				d := newDesktop(t)
				log := filepath.Join(d.home, "log")
				d.start("sim", mode, "-v", "--record-path", log, "--log-compress", "demo")
				d.waitForStderr("recording has started")
				if len(d.processes()) == 0 {
					t.Fatal("its processes cannot be told")
				}
				d.must(d.process.Process.Signal(signal))
				d.wantExit(0)
				if left := d.processes(); len(left) > 0 {
					t.Errorf("%q live on", left)
				}
				// The zip is made only once the log has been closed.
				if _, err := os.Stat(log + ".zip"); err != nil {
					t.Errorf("%v; stderr:\n%s", err, d.stderr())
				}
				if left := d.leftBehind("*"); len(left) > 0 {
					t.Errorf("it left %q", left)
				}
			})
		}
	}
}
