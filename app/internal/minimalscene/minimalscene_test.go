package minimalscene

import (
	"math"
	"strings"
	"testing"

	"github.com/pergola-sim/pergola/app/internal/plugintest"
	"github.com/pergola-sim/pergola/app/plugin"
	"github.com/pergola-sim/pergola/render"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/server/xmlfile"
)

func parse(t *testing.T, parameters string) *xmlfile.Reader {
	t.Helper()
	document, err := xmlfile.Parse([]byte("<plugin>"+parameters+"</plugin>"), "gui.config")
	if err != nil {
		t.Fatal(err)
	}
	return xmlfile.NewReader(document.Roots()[0])
}

func TestTheWorldsSceneBeatsOnlyTheStockColours(t *testing.T) {
	grey := func(level float64) sdf.Color { return sdf.Color{R: level, G: level, B: level, A: 1} }
	blue := sdf.Color{B: 1, A: 1}
	scene := sdf.Scene{Ambient: grey(1), Background: grey(0.1), Element: parse(t, "").Element()}
	const stock = "<ambient_light>0.4 0.4 0.4</ambient_light><background_color>0.8 0.8 0.8</background_color>"
	for name, c := range map[string]struct {
		parameters string
		world      sdf.Scene
		want       render.Look
	}{
		"nothing":               {"", sdf.Scene{}, render.Look{Ambient: grey(0.3), Background: grey(0.3), Grid: true}},
		"stock":                 {stock, sdf.Scene{}, render.Look{Ambient: grey(0.4), Background: grey(0.8), Grid: true}},
		"stock and a scene":     {stock, scene, render.Look{Ambient: grey(1), Background: grey(0.1)}},
		"a choice over a scene": {"<background_color>0 0 1</background_color><sky/>", scene, render.Look{Ambient: grey(1), Background: blue, Sky: true}},
	} {
		if got := readLook(parse(t, c.parameters), c.world); got != c.want {
			t.Errorf("%s: got %+v, want %+v", name, got, c.want)
		}
	}
}

func TestABadCameraIsReportedAndReplaced(t *testing.T) {
	parameters := parse(t, `<camera_pose>1 2 3 0 0 0</camera_pose><horizontal_fov>180</horizontal_fov>
		<camera_clip><near>5</near><far>1</far></camera_clip><view_controller>fly</view_controller><engine>optix</engine>`)
	Engines{}.read(parameters)
	want := plugin.Camera{Pose: spatial.At(1, 2, 3), HorizontalFOV: math.Pi / 2, Near: 0.01, Far: 1000}
	if got := readCamera(parameters); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
	if problems := parameters.Problems(); len(problems) != 4 || !strings.Contains(problems[0].Message, "not loaded") {
		t.Errorf("the problems are:\n%v", problems)
	}
}

func TestWithoutOpenGLTheViewSaysWhatToInstall(t *testing.T) {
	f := plugintest.New(t, "")
	renderer := Start(t.Context())
	defer renderer.Close()
	renderer.failed(problem.Place{}.Errorf("there is no OpenGL").Advise("install Mesa"))
	instance := f.Load(renderer.Register, "")
	defer instance.Close()
	f.UntilShown("install Mesa")
	f.UntilReported("there is no OpenGL")
}
