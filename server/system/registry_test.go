package system_test

import (
	"testing"

	"github.com/pergola-sim/pergola/server/system"
)

func TestLibraryName(t *testing.T) {
	for filename, want := range map[string]string{
		"gz-sim-physics-system":                     "gz-sim-physics-system",
		"libgz-sim-physics-system.so":               "gz-sim-physics-system",
		"libgz-sim-physics-system":                  "gz-sim-physics-system",
		"/opt/lib/libgz-sim9-physics-system.so.9.5": "gz-sim-physics-system",
		`C:\gz\gz-sim-physics-system.DLL`:           "gz-sim-physics-system",
		"libignition-gazebo-physics-system.dylib":   "gz-sim-physics-system",
		"ignition-physics-dartsim-plugin":           "gz-physics-dartsim-plugin",
		"libFlashLightPlugin.so":                    "FlashLightPlugin",
		"library":                                   "library",
	} {
		if got := system.LibraryName(filename); got != want {
			t.Errorf("LibraryName(%q) = %q, want %q", filename, got, want)
		}
	}
}

func TestLaterDefinitionOfANameWins(t *testing.T) {
	var registry system.Registry
	registry.AddSystem(system.Definition{Filename: "mine", Name: "A", Priority: 1})
	registry.AddSystem(system.Definition{Filename: "mine", Name: "B"})
	registry.AddSystem(system.Definition{Filename: "libmine.so", Name: "A", Priority: 2})
	if got, _ := registry.Systems("mine"); len(got) != 2 || got[0].Priority != 2 || got[1].Name != "B" {
		t.Errorf("got %+v", got)
	}
}
