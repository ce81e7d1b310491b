package homefile_test

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/pergola-sim/pergola/server/homefile"
)

func TestReplaceKeepsLinksAndPermissionsAndLeavesNoDraft(t *testing.T) {
	folder := t.TempDir()
	target, link := filepath.Join(folder, "deep", "target"), filepath.Join(folder, "link")
	if err := errors.Join(homefile.Replace(target, []byte("old")), os.Chmod(target, 0o600), os.Symlink(target, link),
		homefile.Replace(link, []byte("new"))); err != nil {
		t.Fatal(err)
	}
	content, _ := os.ReadFile(target)
	info, _ := os.Stat(target)
	beside, _ := os.ReadDir(filepath.Dir(target))
	if string(content) != "new" || info.Mode().Perm() != 0o600 || len(beside) != 1 {
		t.Errorf("the file holds %q with mode %v, among %d", content, info.Mode(), len(beside))
	}

	err := errors.Join(os.Chmod(target, 0o400), homefile.Replace(target, nil))
	if content, _ = os.ReadFile(target); !errors.Is(err, fs.ErrPermission) || string(content) != "new" {
		t.Errorf("a read-only file gave %v, and holds %q", err, content)
	}
	if homefile.Replace(folder, nil) == nil {
		t.Error("a folder was replaced")
	}
}
