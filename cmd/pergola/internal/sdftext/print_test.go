package sdftext

import (
	"os"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/pergola-sim/pergola/server/resource"
)

func TestAModelsFileIsFoundAsTheLoaderFindsIt(t *testing.T) {
	folder := t.TempDir()
	if err := os.CopyFS(folder, fstest.MapFS{
		"model.config": {Data: []byte(`<model><sdf version="1.11">SDF\Lamp.SDF</sdf></model>`)},
		"sdf/lamp.sdf": {Data: []byte(`<sdf version="1.11"><light name="lamp"/></sdf>`)},
	}); err != nil {
		t.Fatal(err)
	}
	text, problems := Print(resource.NewFinder(func(string) string { return "" }), folder, false)
	if len(problems) > 0 || !strings.Contains(text, "<light name='lamp'/>") {
		t.Errorf("got %q, %v", text, problems)
	}
}
