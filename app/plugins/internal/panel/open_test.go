package panel

import (
	"path/filepath"
	"slices"
	"testing"
)

func TestTheEditorGetsAPathAndNothingToRun(t *testing.T) {
	folder := t.TempDir()
	t.Chdir(folder)
	for name, want := range map[string]string{
		"--help; $(it's) é.SDF": filepath.Join(folder, "--help; $(it's) é.SDF"),
		"launcher.desktop":      folder,
	} {
		if got := opener("linux", name).Args; !slices.Equal(got, []string{"xdg-open", want}) {
			t.Errorf("%q is opened with %q", name, got)
		}
	}
}
