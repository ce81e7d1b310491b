package loader

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/pergola-sim/pergola/app/plugin"
	"github.com/pergola-sim/pergola/server/problem"
)

// The files are no libraries, so each that the search comes to before the built-in is reported.
func TestAddedFoldersAreSearchedBetweenTheTwoSetsOfBuiltIns(t *testing.T) {
	root := t.TempDir()
	folders := []string{"listed", "added", ".gz/gui/plugins"}
	for _, folder := range folders {
		for _, name := range []string{"Shapes", "Teleop", "Mine"} {
			if err := os.MkdirAll(filepath.Join(root, folder), 0o755); err != nil {
				t.Fatal(err)
			}
			if err := os.WriteFile(filepath.Join(root, folder, "lib"+name+".so"), nil, 0o644); err != nil {
				t.Fatal(err)
			}
		}
	}
	var registry Registry
	var passed problem.List
	variables := map[string]string{"HOME": root, "USERPROFILE": root, "GZ_GUI_PLUGIN_PATH": filepath.Join(root, "listed")}
	registry.SearchLibraries(func(name string) string { return variables[name] }, func(p problem.Problem) { passed.Add(p) })
	registry.AddPluginPath(filepath.Join(root, "added"))
	for name, want := range map[string][]string{"Shapes": folders[:1], "Teleop": folders} {
		registry.Add(plugin.Definition{Filename: name})
		passed = nil
		_, err := registry.Open(name, "")
		in := func(p problem.Problem, folder string) bool {
			return strings.Contains(p.Message, filepath.Join(root, folder))
		}
		if err != nil || !slices.EqualFunc(passed, want, in) {
			t.Errorf("%s gives %v after passing over\n%v\nwant the files in %v", name, err, passed, want)
		}
	}
	if found := registry.Found(); len(found) != 1 || found[0].Filename != "Mine" {
		t.Errorf("the menu would add %v, want Mine", found)
	}
}
