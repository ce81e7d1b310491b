package filewatch

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"
	"time"

	"go.uber.org/goleak"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

const (
	// never turns polling off, so that a test passes only through the system's events.
	never    = time.Hour
	deadline = 30 * time.Second
	missing  = "(missing)"
)

// scene is a temporary folder, and what a watched file in it held at each call of changed.
type scene struct {
	t        *testing.T
	root     string
	contents chan string
}

func newScene(t *testing.T) *scene {
	t.Helper()
	return &scene{t: t, root: t.TempDir(), contents: make(chan string, 100)}
}

func (s *scene) path(name string) string { return filepath.Join(s.root, name) }

func (s *scene) must(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

func (s *scene) write(name, content string) {
	s.t.Helper()
	s.must(os.MkdirAll(filepath.Dir(s.path(name)), 0o755))
	s.must(os.WriteFile(s.path(name), []byte(content), 0o644))
}

func (s *scene) rename(from, to string) {
	s.t.Helper()
	s.must(os.Rename(s.path(from), s.path(to)))
}

// link makes or replaces a symbolic link in one step.
func (s *scene) link(name, target string) {
	s.t.Helper()
	s.must(os.Symlink(target, s.path(name+".new")))
	s.rename(name+".new", name)
}

func (s *scene) watch(name string, poll time.Duration) *Watcher {
	s.t.Helper()
	w, err := watch([]string{s.path("unused"), s.path(name)}, func() {
		data, err := os.ReadFile(s.path(name))
		if err != nil {
			data = []byte(missing)
		}
		s.contents <- string(data)
	}, poll)
	s.must(err)
	s.t.Cleanup(w.Close)
	return w
}

// await waits for a call at which the file held want.
func (s *scene) await(want string) {
	s.t.Helper()
	for timeout := time.After(deadline); ; {
		select {
		case got := <-s.contents:
			if got == want {
				return
			}
		case <-timeout:
			s.t.Fatalf("never told of %q", want)
		}
	}
}

func TestEveryWayOfSaving(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	s.write("config", "0")
	s.watch("config", never)

	s.write("config", "1")
	s.await("1")
	for _, content := range []string{"renamed over", "renamed over again"} {
		s.write("config.tmp", content)
		s.rename("config.tmp", "config")
		s.await(content)
	}
	s.rename("config", "config~")
	s.write("config", "after a backup")
	s.await("after a backup")
	s.must(os.Remove(s.path("config")))
	s.await(missing)
	s.write("config", "back")
	s.await("back")
}

func TestFoldersThatComeAndGo(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	s.watch("a/b/c/config", never)
	s.write("a/b/c/config", "made")
	s.await("made")
	s.must(os.RemoveAll(s.path("a")))
	s.await(missing)
	s.write("a/b/c/config", "made again")
	s.await("made again")

	s.must(os.RemoveAll(s.path("a/b/c")))
	s.write("a/b/c/config", "replaced at once")
	s.await("replaced at once")
	s.write("a/b/c/config", "still watched")
	s.await("still watched")
}

func TestSymbolicLinksAreFollowedWhereverTheyGo(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	s.write("dotfiles/v1/real", "0")
	s.write("dotfiles/v2/real", "second folder")
	s.write("home/other", "other file")
	s.link("dotfiles/current", "v1")
	s.link("home/config", "../dotfiles/current/real")
	s.watch("home/config", never)

	s.write("dotfiles/v1/real", "target edited")
	s.await("target edited")
	s.link("dotfiles/current", s.path("dotfiles/v2"))
	s.await("second folder")
	s.write("dotfiles/v2/real", "new target edited")
	s.await("new target edited")
	s.link("home/config", "config")
	s.await(missing)
	s.link("home/config", "other")
	s.await("other file")
}

func TestPollingSeesWhatSendsNoEvent(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	s.write("a/b/c/config", "0")
	s.write("other/b/c/config", "swapped in")
	s.watch("a/b/c/config", 10*time.Millisecond)
	s.rename("a", "old")
	s.rename("other", "a")
	s.await("swapped in")
}

func TestABurstSettlesIntoOneCallAndNeighboursAreIgnored(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	s.write("config", "before")
	s.watch("config", never)
	s.write("neighbour", "noise")
	select {
	case got := <-s.contents:
		t.Fatalf("told of %q when only a neighbour changed", got)
	case <-time.After(2 * settleTime):
	}

	start := time.Now()
	for range 50 {
		s.write("config", "partial")
	}
	s.write("config", "whole")
	calls := 1
	for <-s.contents != "whole" {
		calls++
	}
	// A loaded machine may stall the burst, so the bound follows the time that it took.
	if most := int(time.Since(start) / settleTime); calls > most {
		t.Errorf("%d calls, want at most %d", calls, most)
	}
}

func TestCloseReleasesDescriptors(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("descriptors are counted through /proc")
	}
	s := newScene(t)
	open := func() int {
		entries, err := os.ReadDir("/proc/self/fd")
		s.must(err)
		return len(entries)
	}
	s.watch("config", never).Close() // The runtime opens its poller on first use.
	before := open()
	w := s.watch("a/b/config", never)
	s.write("a/b/config", "made")
	s.await("made")
	w.Close()
	if after := open(); after != before {
		t.Errorf("%d descriptors after Close, want %d", after, before)
	}
}
