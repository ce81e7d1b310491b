package app

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/pergola-sim/pergola/app/plugin"
	"github.com/pergola-sim/pergola/server"
	"github.com/pergola-sim/pergola/server/system"
)

var writeTables = flag.Bool("write-tables", false, "write the tables of docs/compatibility.md again")

// gazebosPlugin is a line of testdata/gazebo_plugins.txt, and whether the registries have it.
type gazebosPlugin struct {
	kind, name, library string
	had                 bool
}

func readText(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func gazebosPlugins(t *testing.T) (plugins []gazebosPlugin) {
	t.Helper()
	systems := server.NewRegistry(nil, nil)
	var panels plugin.Registry
	registerBuiltIns(&panels, nil)
	for line := range strings.Lines(readText(t, "testdata/gazebo_plugins.txt")) {
		fields := append(strings.Fields(line), "")
		p := gazebosPlugin{kind: fields[0], name: fields[1], library: fields[2]}
		switch p.kind {
		case "system":
			offered, _ := systems.Systems(p.library)
			p.had = slices.ContainsFunc(offered, func(d system.Definition) bool { return d.Name == "" || d.Name == "gz::sim::systems::"+p.name })
		case "sensor":
			_, err := systems.SensorType(p.name)
			p.had = err == nil
		case "gui":
			_, p.had = panels.Find(p.name)
		default:
			continue
		}
		plugins = append(plugins, p)
	}
	return plugins
}

func compatibilityTables(plugins []gazebosPlugin) string {
	var tables strings.Builder
	for _, table := range []struct{ kind, title, head string }{
		{"system", "Systems", "| System | `filename` | In Pergola |\n|---|---|---|\n"},
		{"sensor", "Sensor types", "| Type | In Pergola |\n|---|---|\n"},
		{"gui", "GUI plugins", "| `filename` | In Pergola |\n|---|---|\n"},
	} {
		var had, lacked []string
		for _, p := range plugins {
			row := "| " + p.name
			if p.library != "" {
				row += " | `" + p.library + "`"
			}
			if p.kind == table.kind && p.had {
				had = append(had, row+" | yes |\n")
			} else if p.kind == table.kind {
				lacked = append(lacked, row+" | **no** |\n")
			}
		}
		fmt.Fprintf(&tables, "\n### %s: %d of %d\n\n%s%s\n", table.title, len(had), len(had)+len(lacked), table.head, strings.Join(append(lacked, had...), ""))
	}
	return strings.ReplaceAll(tables.String(), "\n\n\n", "\n\n")
}

func TestTheCompatibilityTablesAreCurrent(t *testing.T) {
	const page, start, end = "../docs/compatibility.md", "<!-- the test writes from here -->\n", "<!-- to here -->"
	before, rest, _ := strings.Cut(readText(t, page), start)
	written, after, found := strings.Cut(rest, end)
	if !found {
		t.Fatalf("%s has lost the comments that mark its tables", page)
	}
	current := compatibilityTables(gazebosPlugins(t))
	if *writeTables {
		if err := os.WriteFile(page, []byte(before+start+current+end+after), 0o644); err != nil {
			t.Fatal(err)
		}
	} else if diff := cmp.Diff(written, current); diff != "" {
		t.Errorf("%s is out of date; run this test with -write-tables (-page +registries):\n%s", page, diff)
	}
}

func TestTheIndexOfSystemsHasThemAll(t *testing.T) {
	index, _, _ := strings.Cut(readText(t, "../docs/systems.md"), "\n## ")
	words := strings.Fields(strings.ReplaceAll(index, ",", " "))
	registry := server.NewRegistry(nil, nil)
	for _, library := range registry.Libraries() {
		offered, _ := registry.Systems(library)
		for _, d := range offered {
			name := library
			if d.Name != "" {
				name = d.Name[strings.LastIndex(d.Name, ":")+1:]
			}
			// "dummy" only carries the settings of a world.
			if library != "dummy" && !slices.Contains(words, name) {
				t.Errorf("docs/systems.md does not list %q of %s", d.Name, library)
			}
		}
	}
}
