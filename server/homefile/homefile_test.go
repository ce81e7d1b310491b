package homefile

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

func TestPath(t *testing.T) {
	got, err := Path(func(string) string { return "home" }, "gui.config")
	if want := filepath.FromSlash("home/.gz/sim/9/gui.config"); got != want || err != nil {
		t.Errorf("Path = %q, %v; want %q", got, err, want)
	}
	if _, err := Path(func(string) string { return "" }, "gui.config"); err == nil {
		t.Error("no error with no home folder")
	}
}

func TestRacersAllSeeOneWholeFile(t *testing.T) {
	const size = 1 << 18
	path := filepath.Join(t.TempDir(), "a", "b", "config")
	seen := make([][]byte, 8)
	var racers sync.WaitGroup
	for i := range seen {
		racers.Go(func() {
			if err := Ensure(path, bytes.Repeat([]byte{byte(i)}, size)); err != nil {
				t.Error(err)
			}
			seen[i], _ = os.ReadFile(path)
		})
	}
	racers.Wait()
	for i, content := range seen {
		if len(content) != size || !bytes.Equal(content, seen[0]) {
			t.Errorf("racer %d saw %d bytes, or other bytes than the first", i, len(content))
		}
	}
	if entries, _ := os.ReadDir(filepath.Dir(path)); len(entries) != 1 {
		t.Errorf("the folder holds %v, want only the file", entries)
	}
}

func TestWhatIsThereIsKept(t *testing.T) {
	folder := t.TempDir()
	empty, link := filepath.Join(folder, "empty"), filepath.Join(folder, "link")
	if err := os.WriteFile(empty, nil, 0o644); err != nil {
		t.Fatal(err)
	}
	if err := os.Symlink("unmounted", link); err != nil {
		t.Skip(err)
	}
	for _, path := range []string{empty, link} {
		if err := Ensure(path, []byte("default")); err != nil {
			t.Error(err)
		}
		if content, _ := os.ReadFile(path); len(content) > 0 {
			t.Errorf("%s was overwritten", path)
		}
	}
}

func TestAFolderThatCannotBeMadeIsAnError(t *testing.T) {
	blocker := filepath.Join(t.TempDir(), ".gz")
	if err := os.WriteFile(blocker, nil, 0o644); err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(blocker, "sim", "config")
	if err := Ensure(path, nil); err == nil || !strings.Contains(err.Error(), path) {
		t.Errorf("error = %v, want one that names %s", err, path)
	}
}
