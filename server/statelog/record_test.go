package statelog_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"google.golang.org/protobuf/proto"

	"github.com/pergola-sim/pergola/server"
	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/internal/servertest"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/server/statelog"
)

func states(t *testing.T, path string) int64 {
	t.Helper()
	described, _ := info(t, path)
	return described.Topics[1].Messages
}

func TestThePeriodThinsTheStatesButKeepsTheLast(t *testing.T) {
	f := record(t, yard, statelog.Options{Period: 100 * ms})
	f.Step(450)
	folder := finish(f)
	if got := states(t, folder); got != 6 {
		t.Errorf("there are %d states, want those at 0, 0.1, 0.2, 0.3, 0.4 and 0.45 s", got)
	}
	played := play(t, folder)
	played.Step(399)
	expectAt(t, played, "ball", spatial.V(5, 0, 10-fallen(300)))
	played.Step(99)
	expectAt(t, played, "ball", spatial.V(5, 0, 10-fallen(450)))
}

func TestAWorldAtRestCostsLittleAndLastsAsLongAsItsRun(t *testing.T) {
	f := record(t, "empty", statelog.Options{})
	f.Step(1100)
	folder := finish(f)
	if described, _ := info(t, folder); described.End != 1100*ms || described.Topics[1].Messages != 6 {
		t.Errorf("the log is %+v", described)
	}
	if entries, _ := os.ReadDir(folder); len(entries) != 1 {
		t.Errorf("the folder holds %v, want only the one plain file", entries)
	}
}

func TestALogGoesOnThroughAReset(t *testing.T) {
	f := record(t, yard, statelog.Options{})
	first := runYard(f, 700, true)
	f.Reset()
	send(f, "/world/yard/create", &msgs.EntityFactory{From: &msgs.EntityFactory_Sdf{Sdf: crate}, Name: "takes the crate's ids"})
	second := runYard(f, 300, true)
	played := play(t, finish(f))
	for _, step := range []int{700, 950, 650, 701, 100, 1000} {
		if seek(t, played, time.Duration(step)*ms); step > 700 {
			expectSight(t, played, second[step-700])
		} else {
			expectSight(t, played, first[step])
		}
	}
	played.Expect()
}

func TestResourcesTravelWithTheLog(t *testing.T) {
	original := t.TempDir()
	must(t, os.CopyFS(original, os.DirFS(filepath.Dir(yard))))
	f := record(t, filepath.Join(original, "yard.sdf"), statelog.Options{Resources: true})
	seen := runYard(f, 10, true)
	bare := record(t, filepath.Join(original, "yard.sdf"), statelog.Options{})
	folder, bareFolder := finish(f), finish(bare)
	f.Expect()
	must(t, os.RemoveAll(original))
	moved := filepath.Join(t.TempDir(), "a <colleague's> & copy?")
	must(t, os.Rename(folder, moved))

	var copied []string
	must(t, fs.WalkDir(os.DirFS(moved), ".", func(_ string, entry fs.DirEntry, err error) error {
		if !entry.IsDir() {
			copied = append(copied, entry.Name())
		}
		return err
	}))
	if slices.Sort(copied); !slices.Equal(copied, []string{"leg.dae", "model.config", "state.tlog", "wedge.mtl", "wedge.obj"}) {
		t.Errorf("the log holds %v", copied)
	}
	played := play(t, moved)
	played.Step(10)
	expectSight(t, played, seen[10])
	played.Expect()
	if problems := play(t, bareFolder).Problems().Error(); !strings.Contains(problems, "wedge.obj") || !strings.Contains(problems, "leg.dae") {
		t.Errorf("a log without its meshes says:\n%s", problems)
	}
}

func TestAnOldLogIsNeverLostByAccident(t *testing.T) {
	path := filepath.Join(t.TempDir(), "run")
	run := func(steps uint64, options statelog.Options, problems ...string) {
		t.Helper()
		options.Path = path
		f := record(t, yard, options)
		f.Step(steps)
		f.Close()
		f.Expect(problems...)
	}
	run(1, statelog.Options{Compress: true, Resources: true})
	run(2, statelog.Options{}, "the log goes to "+path+"(1)")
	run(3, statelog.Options{Compress: true}, "the log goes to "+path+"(2)")
	if a, b, c := states(t, path+".zip"), states(t, path+"(1)"), states(t, path+"(2).zip"); a != 2 || b != 3 || c != 4 {
		t.Errorf("the logs have %d, %d and %d states", a, b, c)
	}
	if entries, _ := os.ReadDir(filepath.Dir(path)); len(entries) != 3 {
		t.Errorf("there are %v, want only the three logs", entries)
	}

	run(4, statelog.Options{Overwrite: true, Resources: true})
	write(t, filepath.Join(path, "thesis/notes.txt"), nil)
	run(5, statelog.Options{Overwrite: true}, `but not "thesis"`)
	entries, _ := os.ReadDir(path)
	if _, err := os.Stat(path + ".zip"); err == nil || len(entries) != 2 || states(t, path) != 6 {
		t.Errorf("after overwriting, the zip file is there (%v), or the folder holds %v", err, entries)
	}
}

func TestAUsersFileAmongTheResourcesIsKept(t *testing.T) {
	original, path := t.TempDir(), filepath.Join(t.TempDir(), "run")
	must(t, os.CopyFS(original, os.DirFS(filepath.Dir(yard))))
	world, notes := filepath.Join(original, "yard.sdf"), filepath.Join(path, original, "notes.txt")
	record(t, world, statelog.Options{Path: path, Resources: true}).Close()
	write(t, notes, []byte("mine"))

	f := record(t, world, statelog.Options{Path: path, Overwrite: true, Resources: true, Compress: true})
	f.Expect("which may be your own")
	seen := runYard(f, 10, true)
	// The resources have been copied once the log holds a state.
	for query(t, path, "SELECT count(*) FROM messages") < 2 {
		time.Sleep(10 * ms)
	}
	must(t, os.RemoveAll(original))
	f.Close()
	if left, _ := os.ReadDir(filepath.Dir(notes)); len(left) != 1 || left[0].Name() != "notes.txt" {
		t.Errorf("overwriting and compressing leave %v, want only the notes", left)
	}
	played := play(t, path+".zip")
	played.Step(10)
	expectSight(t, played, seen[10])
	played.Expect()
}

func TestOverwritingSparesWhatIsNotALog(t *testing.T) {
	for _, precious := range []string{"run/thesis.txt", "run/state.tlog", "run.zip", "run"} {
		folder := t.TempDir()
		write(t, filepath.Join(folder, precious), []byte("years of work"))
		_, err := server.New(server.Config{
			Record: &statelog.Options{Path: filepath.Join(folder, "run"), Overwrite: true},
			Getenv: servertest.Env(map[string]string{"HOME": folder, "USERPROFILE": folder}),
		})
		content, _ := os.ReadFile(filepath.Join(folder, precious))
		if err == nil || !strings.Contains(err.Error(), "cannot record") || string(content) != "years of work" {
			t.Errorf("over %s: the error is %v, and the file holds %q", precious, err, content)
		}
	}
}

func TestTheLogRecordSystem(t *testing.T) {
	path := filepath.Join(t.TempDir(), "run")
	plugin := `<plugin filename="gz-sim-log-system" name="gz::sim::systems::LogRecord"><record_path>` + path + `</record_path>
		<record_period>0.01</record_period><record_topic>/clock</record_topic><compress>true</compress></plugin>`
	world := servertest.World(`<model name="m"><link name="l"/></model>` + plugin)

	servertest.Start(t, server.Config{SDF: world}).Close()
	if entries, _ := os.ReadDir(filepath.Dir(path)); len(entries) > 0 {
		t.Errorf("loading the world without running it leaves %v", entries)
	}

	f := servertest.Start(t, server.Config{SDF: servertest.World(`<model name="m"><link name="l"/></model>` + plugin + plugin)})
	f.Expect("LogRecord not loaded: the world is being recorded already")
	f.Step(20)
	f.Reset()
	f.Expect("LogRecord not loaded")
	f.Step(20)
	f.Close()
	if described, _ := info(t, path+".zip"); described.End != 40*ms || described.Topics[1].Messages != 5 || described.Topics[2].Messages != 40 {
		t.Errorf("the log is %+v", described)
	}

	other := filepath.Join(t.TempDir(), "other")
	f = servertest.Start(t, server.Config{SDF: world, Record: &statelog.Options{Path: other, Period: 20 * ms}})
	f.Step(40)
	f.Close()
	if got := states(t, other+".zip"); got != 3 {
		t.Errorf("with options of its own the server wrote %d states, want 3", got)
	}
	f.Expect()
}

func TestRecordingOnRequestFromTheMiddleOfARun(t *testing.T) {
	f := servertest.Start(t, server.Config{File: yard})
	refused := func(request proto.Message, service, words string) {
		t.Helper()
		if f.Request("/world/yard/"+service, request).GetData() {
			t.Errorf("{%v} is accepted", request)
		}
		f.Expect(words)
	}
	refused(&msgs.LogControl{Stop: true}, "log/control", "nothing is being recorded")
	refused(&msgs.LogPlaybackControl{}, "playback/control", "no log is being played")
	f.Step(1998)
	folder, _ := f.Request("/world/yard/log/control", &msgs.LogControl{Start: true}).GetHeader().Lookup("path")
	refused(&msgs.LogControl{Start: true}, "log/control", "being recorded already")
	f.Step(98)
	f.Request("/world/yard/log/control", &msgs.LogControl{Stop: true})
	if !strings.HasSuffix(filepath.ToSlash(filepath.Dir(folder)), "/.gz/sim/log") {
		t.Errorf("the log is in %s", folder)
	}
	played := play(t, folder)
	expectAt(t, played, "ball", spatial.V(5, 0, 10-fallen(2000)))
	if played.Step(500); played.SimTime() != 2100*ms {
		t.Errorf("the log ends at %v, want 2.1s", played.SimTime())
	}
	played.Expect()
}

func BenchmarkRecordedStep(b *testing.B) {
	f := record(b, yard, statelog.Options{})
	for b.Loop() {
		f.Step(1)
	}
}

func TestALogThatIsPackedUnderAnotherNameSaysSo(t *testing.T) {
	taken := filepath.Join(t.TempDir(), "run.zip")
	write(t, taken, []byte("mine"))
	f := record(t, yard, statelog.Options{Compress: true, CompressPath: taken})
	f.Close()
	f.Expect("run(1).zip")
}

func TestAShapeOutlastsASeekToBeforeItWasAMesh(t *testing.T) {
	f := servertest.Start(t, server.Config{File: yard})
	var visual ecs.Entity
	for e := range component.Visual.All(f.View()) {
		if component.Geometry.Of(f.View(), e).Mesh != nil && component.Link.Has(f.View(), f.View().Parent(e)) {
			visual = e
		}
	}
	ball := &msgs.Edit_Geometry{Geometry: msgs.NewGeometry(sdf.Geometry{Shape: sdf.Sphere, Radius: 2})}
	servertest.Ask[*msgs.EditReply](f, "/world/yard/edit", &msgs.EditRequest{Edits: []*msgs.Edit{{Entity: uint64(visual), Change: ball}}})
	f.Request("/world/yard/log/control", &msgs.LogControl{Start: true, BasePath: filepath.Join(t.TempDir(), "log")})
	f.Step(3)
	before := see(f)
	servertest.Ask[*msgs.EditReply](f, "/world/yard/edit", &msgs.EditRequest{Action: msgs.EditRequest_UNDO})
	f.Step(3)
	after := see(f)

	player := play(t, finish(f))
	seek(t, player, 9*ms)
	expectSight(t, player, after)
	seek(t, player, 5*ms)
	expectSight(t, player, before)
}
