//go:build interop

package interoptest

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestGazebosExampleWorldsRun(t *testing.T) {
	t.Parallel()
	const needNoFuel, leastWhole = 77, 55
	pergola, _ := bothSuites(t)
	files, err := filepath.Glob(filepath.Join(os.Getenv("GAZEBO_PREFIX"), "share/gz/gz-sim9/worlds/*.sdf"))
	pergola.must(err)
	ran, whole := 0, 0
	for _, file := range files {
		text, err := os.ReadFile(file)
		pergola.must(err)
		if strings.Contains(string(text), "://fuel.") {
			continue
		}
		run := pergola.start("pergola", "sim", "-s", "-r", "--headless-rendering", "--iterations", "200", "-z", "1e6", "--dump-poses", "-", file)
		poses, err := run.wait(patience)
		var end struct{ Iterations int }
		if err == nil {
			err = json.Unmarshal([]byte(poses), &end)
		}
		said := run.stderr.String()
		if err != nil || end.Iterations != 200 || strings.Contains(said, "panic") {
			t.Errorf("%s ended after %d steps: %v\n%s", filepath.Base(file), end.Iterations, err, said)
			continue
		}
		ran++
		if lacking := regexp.MustCompile(`.*not loaded.*`).FindString(said); lacking != "" {
			t.Log(strings.TrimPrefix(lacking, filepath.Dir(file)+"/"))
		} else {
			whole++
		}
	}
	t.Logf("%d worlds ran, %d of them with everything loaded", ran, whole)
	if ran != needNoFuel || whole < leastWhole {
		t.Errorf("want %d, and at least %d", needNoFuel, leastWhole)
	}
}

// The tables of docs/compatibility.md are made from this list.
func TestTheListOfGazebosPluginsIsWhole(t *testing.T) {
	t.Parallel()
	text, err := os.ReadFile("../../../../app/testdata/gazebo_plugins.txt")
	if err != nil {
		t.Fatal(err)
	}
	var listed, installed []string
	for line := range strings.Lines(string(text)) {
		if fields := strings.Fields(line); fields[0] == "system" || fields[0] == "gui" {
			listed = append(listed, "lib"+fields[len(fields)-1]+".so")
		}
	}
	for _, pattern := range []string{"gz-sim-9/plugins/libgz-sim-*.so", "gz-sim-9/plugins/gui/*.so", "gz-gui-9/plugins/*.so"} {
		files, _ := filepath.Glob(filepath.Join(os.Getenv("GAZEBO_PREFIX"), "lib", pattern)) // The patterns are sound.
		for _, file := range files {
			installed = append(installed, filepath.Base(file))
		}
	}
	slices.Sort(listed)
	slices.Sort(installed)
	if diff := cmp.Diff(slices.Compact(listed), installed); diff != "" {
		t.Errorf("-listed +installed:\n%s", diff)
	}
}
