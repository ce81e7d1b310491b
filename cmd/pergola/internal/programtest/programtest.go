// Package programtest gives tests the real program, and a screen to show it on.
package programtest

import (
	"bufio"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// Root is the top of the checkout, as seen from a test in a folder beside this one.
const Root = "../../../.."

// Build makes the program at a path, as `make build` does.
func Build(path string) error {
	if err := LookAtSources(); err != nil {
		return err
	}
	if output, err := exec.Command("go", "build", "-trimpath", "-tags", "migrated_fynedo", "-ldflags=-w", "-o", path, "../..").CombinedOutput(); err != nil {
		return fmt.Errorf("%w\n%s", err, output)
	}
	return nil
}

// LookAtSources makes `go test` run the tests again when the program changes.
// Its cache knows of the files that a test looks at, but not those that a child does.
func LookAtSources() error {
	return filepath.WalkDir(Root, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && (entry.Name() == ".git" || entry.Name() == "build") {
			return filepath.SkipDir
		}
		if err == nil && entry.Type().IsRegular() {
			_, _ = os.Stat(path) // One that has just gone is no source.
		}
		return err
	})
}

// Need skips the test unless some tools are installed.
func Need(t testing.TB, tools ...string) {
	t.Helper()
	for _, tool := range tools {
		if _, err := exec.LookPath(tool); err != nil {
			t.Skipf("%s is not installed; `make test` installs it", tool)
		}
	}
}

// Display starts an X server that lasts as long as the test, and returns its number.
func Display(t testing.TB, options ...string) string {
	t.Helper()
	Need(t, "Xvfb")
	always := []string{"-displayfd", "1", "-screen", "0", "1200x800x24", "-dpi", "96", "-nocursor", "-nolisten", "tcp", "-noreset"}
	server := exec.Command("Xvfb", append(always, options...)...)
	announcement, err := server.StdoutPipe()
	if err == nil {
		err = server.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = server.Process.Signal(os.Interrupt)
		_ = server.Wait()
	})
	number, err := bufio.NewReader(announcement).ReadString('\n')
	if err != nil {
		t.Fatal(err)
	}
	return strings.TrimSpace(number)
}
