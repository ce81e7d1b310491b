package recovery

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

const crashVariable = "RECOVERY_TEST_CRASH"

func TestMain(m *testing.M) {
	if os.Getenv(crashVariable) != "" {
		keeper, _ := Open(os.Getenv)
		_ = keeper.CatchCrashes("1.2.3")
		if world := os.Getenv(crashVariable); world != "no world" {
			_ = keeper.Keep(1, []byte(world), Label{Title: "b.sdf", Origin: "/a/b.sdf"})
		}
		go panic("on another goroutine")
		select {}
	}
	m.Run()
}

type home struct {
	*testing.T
	folder string
}

func newHome(t *testing.T) home { return home{t, t.TempDir()} }

func (h home) must(err error) {
	h.Helper()
	if err != nil {
		h.Fatal(err)
	}
}

func (h home) open() *Keeper {
	h.Helper()
	time.Sleep(time.Millisecond) // Real windows differ by their process ids.
	keeper, err := Open(func(string) string { return h.folder })
	h.must(err)
	h.Cleanup(func() { keeper.Close() })
	return keeper
}

func (h home) crash(world string) {
	h.Helper()
	program, err := os.Executable()
	h.must(err)
	child := exec.Command(program)
	child.Env = append(os.Environ(), "HOME="+h.folder, "USERPROFILE="+h.folder, crashVariable+"="+world)
	if child.Run() == nil {
		h.Fatal("the child did not crash")
	}
}

func (h home) files(pattern string) []string {
	found, err := filepath.Glob(filepath.Join(h.folder, ".gz/sim/9", rootName, pattern))
	h.must(err)
	return found
}

func (h home) read(path string) string {
	h.Helper()
	text, err := os.ReadFile(path)
	h.must(err)
	return string(text)
}

func TestACrashLeavesItsReportAndTheWorldUntilTheyAreSettled(t *testing.T) {
	h := newHome(t)
	h.crash("<sdf/>")
	first, second := h.open(), h.open()
	left := first.Find()
	if left == nil || left.Cause != "panic: on another goroutine" || left.Origin != "/a/b.sdf" || h.read(left.World) != "<sdf/>" {
		t.Fatalf("found %+v", left)
	}
	if report := h.read(left.Report); !strings.HasPrefix(report, "Pergola 1.2.3") || !strings.Contains(report, "recovery.TestMain") {
		t.Errorf("the report is:\n%s", report)
	}
	if second.Find() != nil {
		t.Error("two windows are offered the same world")
	}
	left.Release()
	if left = second.Find(); left == nil {
		t.Fatal("what was put off is not offered again")
	}
	h.must(left.Settle())
	if first.Find() != nil || exists(left.World) || !exists(left.Report) {
		t.Errorf("settling left %q", h.files("*/*"))
	}
}

func TestOnlyTheLatestReportsStay(t *testing.T) {
	h := newHome(t)
	keeper := h.open()
	mine := filepath.Join(filepath.Dir(keeper.folder), "my notes")
	h.must(os.Mkdir(mine, 0o755))
	for range keptReports + 2 {
		h.crash("no world")
		h.must(keeper.Find().Settle())
	}
	if keeper.Find() != nil || len(h.files("*/"+reportName)) != keptReports || !exists(mine) {
		t.Errorf("the folder holds %q", h.files("*"))
	}
}

func TestAWindowThatLivesIsLeftAloneAndOneThatClosesLeavesOnlyUnsavedWork(t *testing.T) {
	h := newHome(t)
	saved, unsaved, next := h.open(), h.open(), h.open()
	h.must(unsaved.Keep(1, []byte("edited"), Label{}))
	h.must(saved.Keep(1, []byte("edited"), Label{}))
	h.must(saved.Drop(3))
	h.must(saved.Keep(2, []byte("overtaken"), Label{}))
	if next.Find() != nil {
		t.Fatal("the world of a living window is offered")
	}
	if kept := saved.Close(); kept != "" {
		t.Errorf("%s was kept, with %q", kept, h.read(kept))
	}
	kept := unsaved.Close()
	left := next.Find()
	if left == nil || left.World != kept || left.Report != "" {
		t.Fatalf("kept %q, and found %+v", kept, left)
	}
	h.must(left.Settle())
	if next.Close(); len(h.files("*")) != 0 {
		t.Errorf("the folder still holds %q", h.files("*"))
	}
}
