package sensors_test

import (
	"errors"
	"image/png"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/rendering"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/system"
)

func (r *rig) wantTopics(want ...string) {
	r.t.Helper()
	if got := r.topics(); !slices.Equal(got, want) {
		r.t.Errorf("topics = %v, want %v", got, want)
	}
}

// spawn adds a model that holds content.
func (r *rig) spawn(name, content string) ecs.Entity {
	r.t.Helper()
	document, problems := r.setup.Loader.Parse([]byte(`<sdf version="1.11"><model name="`+name+`">`+content+`</model></sdf>`), name)
	if document == nil {
		r.t.Fatal(problems)
	}
	return component.CreateModel(r.setup.Entities, component.WorldEntity(r.View()), document.Model)
}

func TestAWorldWithNoCameraOpensNoEngine(t *testing.T) {
	r := newRig(t, `<sensor name="tags" type="rfid"/>`)
	r.step(10)
	r.finish()
	if r.engine.opened.Load() != 0 {
		t.Error("the engine was opened")
	}
	r.wantProblems(`"rfid" not loaded`)
}

func TestTopicsOfNestedModelsJointsAndAwkwardNames(t *testing.T) {
	r := newRig(t, sensor("a", "camera", "<topic>plain</topic>", "")+sensor("b", "camera", "<topic>/</topic>", ""))
	r.spawn("my rover", `<link name="base"/><model name="head"><link name="eye">`+sensor("s", "depth", "", "")+`</link></model>
		<joint name="neck" type="fixed"><parent>base</parent><child>head::eye</child>`+sensor("s", "camera", "", "")+`</joint>`)
	r.step(1)
	const rover = "/world/lab/model/my_rover"
	r.wantTopics("/camera_info", "/plain",
		rover+"/joint/neck/sensor/s/camera_info", rover+"/joint/neck/sensor/s/image",
		rover+"/model/head/link/eye/sensor/s/camera_info", rover+"/model/head/link/eye/sensor/s/depth_image",
		rover+"/model/head/link/eye/sensor/s/depth_image/points")
	r.wantProblems(`mover::link::b: "/" cannot be made the name of a topic`)
}

func TestCamerasComeAndGo(t *testing.T) {
	r := newRig(t, "")
	got := listen[*msgs.Image](r, "/eye/image")
	link := `<link name="link">` + camera("eye", 10, "") + `</link>`
	for range 2 {
		r.step(10)
		model := r.spawn("visitor", link)
		r.step(5)
		r.wantTopics("/eye/camera_info", "/eye/image")
		r.setup.Entities.Remove(model)
	}
	r.step(1)
	wantInts(t, "stamps", got.stamps(), 11, 26)
	r.wantTopics()

	r.spawn("visitor", link)
	r.step(1)
	r.Reset()
	r.wantTopics()
	r.finish()
	r.wantProblems()
	if opened, closed := r.engine.opened.Load(), r.engine.closed.Load(); opened != 1 || closed != 1 {
		t.Errorf("the engine was opened %d times and closed %d, want once each", opened, closed)
	}
}

func TestABadCameraIsReportedOnceAndTheOthersRun(t *testing.T) {
	r := newRig(t, camera("bad", 100, "\n<horizontal_fov>60</horizontal_fov>")+camera("good", 100, ""))
	got := listen[*msgs.Image](r, "/good/image")
	r.spawn("bystander", `<link name="link"/>`)
	r.step(10)
	r.wantTopics("/good/camera_info", "/good/image")
	wantInts(t, "stamps", got.stamps(), 1)
	r.wantProblems(":5: error: mover::link::bad: <horizontal_fov> is 60; give radians")
}

func TestTwoCamerasOnOneTopicAreNamed(t *testing.T) {
	r := newRig(t, sensor("a", "camera", "<topic>same</topic>", "")+sensor("b", "camera", "<topic>same</topic>", ""))
	r.wantProblems("mover::link::b: another sensor also publishes on /same")
}

func TestASecondSensorsSystemWaitsItsTurn(t *testing.T) {
	r := newRig(t, camera("eye", 100, ""), replacing(`<model name="mover">`, `<model name="mover">`+sensorsPlugin))
	got := listen[*msgs.Image](r, "/eye/image")
	r.step(20)
	wantInts(t, "stamps", got.stamps(), 1, 10)
	r.wantProblems("another Sensors system")

	r = newRig(t, camera("eye", 100, ""), replacing(sensorsPlugin, ""), replacing(`<model name="mover">`,
		`<model name="first">`+sensorsPlugin+`<link name="link"/></model><model name="mover">`+sensorsPlugin))
	r.setup.Entities.Remove(component.FindAnywhere(r.View(), component.Model, "first"))
	got = listen[*msgs.Image](r, "/eye/image")
	r.step(20)
	wantInts(t, "stamps once the first has gone", got.stamps(), 1, 10)
}

func TestTheSystemsParametersReachTheEngine(t *testing.T) {
	r := newRig(t, camera("eye", 30, ""), func(r *rig) { r.config.HeadlessRendering = true },
		replacing(`Sensors"/>`, `Sensors"><render_engine>optix</render_engine><background_color>1 0 0.5</background_color></plugin>`))
	r.step(1)
	r.finish()
	if got := r.engine.options; got.Background == nil || *got.Background != (sdf.Color{R: 1, B: 0.5, A: 1}) || got.Ambient != nil || !got.Headless {
		t.Errorf("options = %+v", got)
	}
	r.wantProblems(`"optix" not loaded`)
}

func TestWithNoEngineTheWorldRunsAndSaysWhy(t *testing.T) {
	for cause, adjust := range map[string]func(*rig){
		"no OpenGL; install Mesa": func(r *rig) { r.engine.openError = problem.Place{}.Errorf("no OpenGL").Advise("install Mesa") },
		"panic: lost driver":      func(r *rig) { r.engine.onRender = func(rendering.Camera) error { panic("lost driver") } },
		"this program was built with no render engine": func(r *rig) {
			register := r.config.Register
			r.config.Register = func(registry *system.Registry) { register(registry); registry.AddRenderEngine(nil, "g3n", "ogre2") }
		},
	} {
		t.Run(cause, func(t *testing.T) {
			r := newRig(t, camera("a", 100, "")+camera("b", 100, ""), adjust)
			got := listen[*msgs.Image](r, "/a/image")
			listen[*msgs.Image](r, "/b/image")
			r.step(50)
			r.wantTopics()
			r.Reset()
			r.step(50)
			r.finish()
			wantInts(t, "stamps", got.stamps())
			r.wantProblems("cameras not loaded: " + cause)
		})
	}
}

func TestAFrameThatFailsIsReportedAndLaterOnesCome(t *testing.T) {
	r := newRig(t, camera("eye", 100, ""), func(r *rig) {
		r.engine.onRender = func(view rendering.Camera) error {
			if view.Pose.Position.X < 15 {
				return errors.New("out of memory")
			}
			return nil
		}
	})
	got := listen[*msgs.Image](r, "/eye/image")
	r.step(40)
	wantInts(t, "stamps", got.stamps(), 20, 30)
	r.wantProblems("mover::link::eye: no picture at 1ms: out of memory")
}

func saveIn(folder string) string { return `<save enabled="true"><path>` + folder + `</path></save>` }

func TestSavingNeedsNoSubscriberAndNeverOverwritesAfterAReset(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the files have other names there")
	}
	folder := filepath.Join(t.TempDir(), "new", "folder")
	r := newRig(t, sensor("../eye", "camera", "<topic>eye</topic><update_rate>100</update_rate>", saveIn(folder)))
	r.step(10)
	r.Reset()
	r.step(20)
	r.finish()
	entries, err := os.ReadDir(folder)
	if err != nil {
		t.Fatal(err)
	}
	var shown []int
	for i, entry := range entries {
		if want := "mover::link::.._eye_" + string(rune('0'+i)) + ".png"; entry.Name() != want {
			t.Errorf("found %s, want %s", entry.Name(), want)
		}
		data, _ := os.ReadFile(filepath.Join(folder, entry.Name()))
		picture, err := png.Decode(strings.NewReader(string(data)))
		if err != nil {
			t.Fatal(err)
		}
		red, _, _, _ := picture.At(3, 1).RGBA()
		shown = append(shown, int(red>>8))
	}
	wantInts(t, "steps shown", shown, 1, 10, 1, 10, 20)
	r.wantProblems()
}

func TestAFolderThatCannotBeWrittenStopsOnlyTheSaving(t *testing.T) {
	blocker := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(blocker, nil, 0o644); err != nil {
		t.Fatal(err)
	}
	r := newRig(t, camera("eye", 100, saveIn(blocker)))
	got := listen[*msgs.Image](r, "/eye/image")
	r.step(30)
	r.finish()
	wantInts(t, "stamps", got.stamps(), 1, 10, 20, 30)
	r.wantProblems("stops saving")
}

func TestAnIdleCameraCostsAStepNoAllocation(t *testing.T) {
	r := newRig(t, camera("eye", 30, ""))
	r.step(100)
	without := newRig(t, "")
	if with, base := testing.AllocsPerRun(200, func() { r.Step(1) }), testing.AllocsPerRun(200, func() { without.Step(1) }); with > base {
		t.Errorf("a step allocates %v times with an idle camera, and %v without", with, base)
	}
}
