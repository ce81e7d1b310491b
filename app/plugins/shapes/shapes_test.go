package shapes

import (
	"regexp"
	"testing"

	"github.com/pergola-sim/pergola/app/internal/plugintest"
	"github.com/pergola-sim/pergola/app/plugin"
	"github.com/pergola-sim/pergola/server/resource"
	"github.com/pergola-sim/pergola/server/sdf"
)

func inertial(t *testing.T, model string) sdf.Inertial {
	t.Helper()
	loader := sdf.Loader{Finder: resource.NewFinder(func(string) string { return "" })}
	document, problems := loader.Parse([]byte(model), "shape")
	if len(problems) > 0 {
		t.Fatal(problems)
	}
	return document.Model.Links[0].Inertial
}

func TestEachShapeHasTheInertiaOfASolidOfOneKilogram(t *testing.T) {
	f := plugintest.New(t, "")
	var model string
	plugin.On(f.Host(), func(request plugin.SpawnRequested) { model = request.SDF })
	f.Load(Register, "")
	for _, shape := range shapes {
		f.Tap(shape.title)
		given := inertial(t, model)
		solid := inertial(t, regexp.MustCompile(`(?s)<inertial>.*</inertial>`).ReplaceAllString(model, `<inertial auto="true"/>`))
		difference := given.Inertia.Add(solid.Inertia.Scale(-1 / solid.Mass))
		if miss := difference.X.Length() + difference.Y.Length() + difference.Z.Length(); miss > 1e-5 || given.Mass != 1 ||
			given.Pose.Position.Sub(solid.Pose.Position).Length() > 1e-9 {
			t.Errorf("%s has %+v, and the solid %+v", shape.title, given, solid)
		}
	}
}

func TestWithoutSpawnAButtonSaysWhatIsMissing(t *testing.T) {
	f := plugintest.New(t, "")
	f.Load(Register, "")
	f.Tap("Box")
	f.UntilReported("without the Spawn plugin")
}
