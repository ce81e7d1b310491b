package plugintool

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
)

func TestAWorkFileIsRenewedOnlyIfItHoldsNothingOfTheUsers(t *testing.T) {
	tool, stale := &Tool{Source: "/new", Log: t.Output()}, workFileMark+workFile(".", "/old")
	for content, renewed := range map[string]bool{
		stale:                     true,
		stale + "use ../shared\n": false,
		stale + "replace example.com/a => ../a\n": false,
		workFile(".", "/old"):                     false,
	} {
		folder, want := t.TempDir(), content
		if renewed {
			want = workFileMark + workFile(".", "/new")
		}
		file := filepath.Join(folder, "go.work")
		if err := errors.Join(os.WriteFile(file, []byte(content), 0o600),
			os.WriteFile(filepath.Join(folder, "go.mod"), []byte(moduleFile("example.com/p")), 0o600)); err != nil {
			t.Fatal(err)
		}
		tool.refreshWorkFile(folder)
		if got, err := os.ReadFile(file); string(got) != want {
			t.Errorf("%q became %q, %v; want %q", content, got, err, want)
		}
	}
}
