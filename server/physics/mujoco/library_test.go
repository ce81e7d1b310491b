package mujoco_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pergola-sim/pergola/server/physics"
	"github.com/pergola-sim/pergola/server/physics/mujoco"
	"github.com/pergola-sim/pergola/server/physics/mujoco/internal/native"
)

func expectRefusal(t *testing.T, place, cause string) {
	t.Helper()
	t.Setenv("PERGOLA_MUJOCO", place)
	wanted := []string{"MuJoCo 3.12.0 is not loaded", cause, "-c conda-forge libmujoco=3.12.0", "PERGOLA_MUJOCO=DIR"}
	if native.Unavailable != "" {
		wanted = []string{"cannot load MuJoCo", "cgo", "make build"}
	}
	_, err := mujoco.New(physics.Options{})
	for _, text := range wanted {
		if err == nil || !strings.Contains(err.Error(), text) {
			t.Errorf("got %v, want an error with %q", err, text)
		}
	}
}

func TestAMissingLibrarySaysWhatToInstall(t *testing.T) {
	folder := t.TempDir()
	expectRefusal(t, folder, folder+`", where there is no libmujoco`)
}

func TestAFileThatIsNoLibraryIsNamed(t *testing.T) {
	file := filepath.Join(t.TempDir(), "notes.txt")
	if err := os.WriteFile(file, []byte("not a library"), 0o600); err != nil {
		t.Fatal(err)
	}
	expectRefusal(t, file, "notes.txt")
}

func TestAnotherVersionIsNamed(t *testing.T) {
	if native.Unavailable != "" {
		t.Skip(native.Unavailable)
	}
	file := filepath.Join(t.TempDir(), "old.so")
	compiler := exec.Command("cc", "-shared", "-fPIC", "-o", file, "-x", "c", "-")
	compiler.Stdin = strings.NewReader("int mj_version(void) { return 3009001; }")
	if output, err := compiler.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	expectRefusal(t, file, "old.so is another version: 3.9.1")
}

func TestTheLayoutIsThatOfTheHeaders(t *testing.T) {
	needLibrary(t)
	headers := filepath.Join(os.Getenv("PERGOLA_MUJOCO"), "include")
	if _, err := os.Stat(filepath.Join(headers, "mujoco", "mujoco.h")); err != nil {
		t.Skipf("PERGOLA_MUJOCO does not name a folder with MuJoCo's headers: %v", err)
	}
	program := filepath.Join(t.TempDir(), "layout")
	if output, err := exec.Command("cc", "-I", headers, "-o", program, "internal/native/testdata/layout.c").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	want, err := exec.Command(program).Output()
	if err != nil {
		t.Fatal(err)
	}
	got, _ := os.ReadFile("internal/native/layout.go")
	if strings.Join(strings.Fields(string(got)), " ") != strings.Join(strings.Fields(string(want)), " ") {
		t.Errorf("layout.go is out of date, so run go generate. The headers give:\n%s", want)
	}
}
