package statelog_test

import (
	"context"
	"flag"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"google.golang.org/protobuf/proto"

	"github.com/pergola-sim/pergola/server"
	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/internal/servertest"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/server/state"
	"github.com/pergola-sim/pergola/server/statelog"
	"github.com/pergola-sim/pergola/server/transport"
)

const sample = "testdata/sample-log"

var (
	keep     = flag.Bool("keep", false, "write this version's log to testdata")
	benchLog = flag.String("log", "", "the log in which BenchmarkSeek seeks")
)

func TestGazebosSampleLogPlaysToItsPoses(t *testing.T) {
	f := play(t, sample)
	expect := func(box, ball spatial.Vec3) {
		t.Helper()
		expectAt(t, f, "box", box)
		expectAt(t, f, "red ball", ball)
	}
	expect(spatial.V(0, 1, 1.99902), spatial.V(0, -1, 2.99902))
	if box, ball := f.Entity("box"), f.Entity("red ball"); box != 8 || ball != 12 {
		t.Errorf("the ids are %d and %d, want the log's, 8 and 12", box, ball)
	}
	f.Step(300)
	expect(spatial.V(0, 1, 1.5443), spatial.V(0, -1, 2.5443))
	f.Step(800)
	expect(spatial.V(-0.207022, 1.30819, 0.642182), spatial.V(0, -1, 0.495409))
	if f.SimTime() != time.Second {
		t.Errorf("the log played to %v, want its end, 1s", f.SimTime())
	}
	seek(t, f, 10*ms)
	expect(spatial.V(0, 1, 1.99902), spatial.V(0, -1, 2.99902))
	f.Expect()
}

// Gazebo 9.5 recorded a falling mesh, and the yard's walker moved 1 m aside, with its files in /tmp/stroll.
func TestGazebosActorsAndMeshesPlay(t *testing.T) {
	folder := t.TempDir()
	must(t, os.CopyFS(folder, os.DirFS("testdata/stroll-log")))
	must(t, os.CopyFS(filepath.Join(folder, "tmp/stroll"), os.DirFS(filepath.Dir(yard))))
	f := play(t, folder)
	f.Step(900)
	seek(t, f, 500*ms)
	expectAt(t, f, "walker", spatial.V(2, 4, 1))
	wedge := component.Geometry.Of(f.View(), f.Entity("ball::l::v"))
	if wedge.Mesh == nil || wedge.Scale != spatial.V(1, 2, 3) || component.SkinMatrices(nil, f.View(), f.Entity("walker::skin")) == nil {
		t.Errorf("the wedge is %+v, or the walker has no animation", wedge)
	}
	f.Expect()
}

func TestEveryStepPlaysAsItWasAndSeeksGoEitherWay(t *testing.T) {
	const steps = 1500
	recording := record(t, yard, statelog.Options{})
	seen := runYard(recording, steps, true)
	folder := finish(recording)
	recording.Expect()
	if lit, dark := seen[50]["mill::tower::lamp"], seen[150]["mill::tower::lamp"]; slices.Equal(lit, dark) {
		t.Fatal("the lamp does not flash, so the test would not show that it replays")
	}
	if frames := query(t, folder, "SELECT count(*) FROM pergola_keyframes"); frames < 2 {
		t.Fatalf("the log has %d key frames, too few to try them", frames)
	}
	f := play(t, folder)
	for step, want := range seen {
		if step%7 == 0 {
			expectSight(t, f, want)
		}
		f.Step(1)
	}
	random := rand.New(rand.NewPCG(1, 2))
	scrub := func(f *servertest.Fixture) {
		for range 40 {
			step := 1 + random.IntN(steps)
			seek(t, f, time.Duration(step)*ms)
			expectSight(t, f, seen[step])
		}
		f.Expect()
	}
	scrub(f)
	if sky := f.World().Scene.Background; sky.B != 0.3 {
		t.Errorf("the background is %v, want the recorded one", sky)
	}
	f.Close()

	query(t, folder, "UPDATE pergola_keyframes SET state = x'ff' WHERE message_id = (SELECT max(message_id) FROM pergola_keyframes)")
	scrub(play(t, folder))
}

// No release may drop a version from this test, or write its file again.
func TestTheLogsOfEveryVersionPlay(t *testing.T) {
	if *keep {
		elsewhere := t.TempDir()
		must(t, os.CopyFS(elsewhere, os.DirFS(filepath.Dir(yard))))
		f := record(t, filepath.Join(elsewhere, "yard.sdf"), statelog.Options{
			Resources: true, Compress: true, CompressPath: keptLog(statelog.OwnFormat), Topics: []string{"/gazebo/yard/light/modify"},
		})
		runYard(f, 800, false)
		f.Close()
	}
	for format := 1; format <= statelog.OwnFormat; format++ {
		if got, problems := info(t, keptLog(format)); got.Format != format || got.End != 800*ms || len(problems) > 0 {
			t.Errorf("%s is %+v, with the problems %v", keptLog(format), got, problems)
		}
		f := play(t, keptLog(format))
		lights := servertest.Listen[*msgs.Light](t, f, "/gazebo/yard/light/modify")
		seek(t, f, 750*ms)
		expectAt(t, f, "crate", spatial.V(0, -5, 20-fallen(550)))
		if heard := lights(); len(heard) != 1 || heard[0].GetRange() != 0 || see(f)["ball"] != nil {
			t.Errorf("at 0.75 s the lamp is told %v, and the ball is %v; want darkness and no ball", heard, see(f)["ball"])
		}
		seek(t, f, 500*ms)
		expectAt(t, f, "ball", spatial.V(5, 0, 10-fallen(500)))
		expectAt(t, f, "walker", spatial.V(2, 3, 1))
		view := f.View()
		if angle := component.JointState.Of(view, f.Entity("mill::axle")).Position[0]; math.Abs(angle-1) > 1e-6 {
			t.Errorf("the axle is at %v, want 1", angle)
		}
		if component.Geometry.Of(view, f.Entity("mill::tower::roof")).Mesh == nil || component.SkinMatrices(nil, view, f.Entity("walker::skin")) == nil {
			t.Error("the roof has no mesh, or the walker no animation")
		}
		f.Expect()
	}
}

func TestRecordedTopicsArePublishedAgain(t *testing.T) {
	recording := record(t, yard, statelog.Options{Topics: []string{"/count/.*", "exotic", "/clock", "/silent"}})
	node := recording.Bus().NewNodeWithInbox(transport.NewInbox())
	count, err := transport.Advertise[*msgs.Double](node, "/count/up")
	must(t, err)
	exoticType, err := transport.FindType("acme.Gadget")
	must(t, err)
	exotic, err := transport.AdvertiseType(node, "/exotic", exoticType)
	must(t, err)
	gadget := exoticType.New().Interface()
	must(t, proto.Unmarshal([]byte{8, 42}, gadget))
	recording.Step(2)
	exotic.Publish(gadget)
	recording.Step(98)
	for i := range 15 {
		count.Publish(&msgs.Double{Data: float64(i)}) // at 0.1 s, 0.2 s, ...
		recording.Step(100)
	}
	folder := finish(recording)
	recording.Expect("nothing was published on /silent")

	f := play(t, folder)
	counts, gadgets, clocks := servertest.Listen[*msgs.Double](t, f, "/count/up"), servertest.Listen[proto.Message](t, f, "/exotic"), servertest.Listen[*msgs.Clock](t, f, "/clock")
	expect := func(want ...float64) {
		t.Helper()
		if got := counts(); !slices.EqualFunc(got, want, func(m *msgs.Double, value float64) bool { return m.GetData() == value }) {
			t.Errorf("by %v there came %v, want %v", f.SimTime(), got, want)
		}
	}
	f.Step(299)
	expect(0, 1)
	if n := len(clocks()); n != 299 {
		t.Errorf("there were %d clocks, want only the player's 299", n)
	}
	if heard := gadgets(); len(heard) != 1 || string(heard[0].ProtoReflect().GetUnknown()) != "\x08*" {
		t.Errorf("the message of an unknown type came as %v", heard)
	}
	f.Step(1)
	expect(2)
	seek(t, f, 1450*ms)
	expect(13)
	seek(t, f, 150*ms)
	expect(0)
	f.Expect()
}

func TestThePlaybackControlService(t *testing.T) {
	f := play(t, sample)
	stats := servertest.Listen[*msgs.WorldStatistics](t, f, "/stats")
	speed := func(text string) *msgs.Header {
		return &msgs.Header{Data: []*msgs.Header_Map{{Key: "speed", Value: []string{text}}}}
	}
	for _, step := range []struct {
		request *msgs.LogPlaybackControl
		want    time.Duration // after one more step
	}{
		{&msgs.LogPlaybackControl{Pause: true, Seek: msgs.NewTime(500 * ms)}, 501 * ms},
		{&msgs.LogPlaybackControl{Pause: true, MultiStep: -101}, 401 * ms},
		{&msgs.LogPlaybackControl{Header: speed("20")}, 421 * ms},
		{&msgs.LogPlaybackControl{Pause: true, MultiStep: 1}, 422 * ms},
		{&msgs.LogPlaybackControl{Pause: true, Rewind: true}, ms},
		{&msgs.LogPlaybackControl{Pause: true, Seek: msgs.NewTime(-time.Hour)}, ms},
		{&msgs.LogPlaybackControl{Pause: true, Seek: &msgs.Time{Sec: math.MaxInt64}}, time.Second},
		{&msgs.LogPlaybackControl{}, 20 * ms}, // Playing at the end starts again.
		{&msgs.LogPlaybackControl{Forward: true}, time.Second},
	} {
		if control(t, f, step.request); f.SimTime() != step.want {
			t.Errorf("after {%v} the time is %v, want %v", step.request, f.SimTime(), step.want)
		}
	}
	all := stats()
	if last := all[len(all)-1]; !last.GetPaused() || last.GetLogPlaybackStats().GetEndTime().Duration() != time.Second {
		t.Errorf("at the end the statistics are %v", last)
	}
	for _, bad := range []string{"0", "NaN", "-1", "1e9", "fast"} {
		if f.Request("/world/default/playback/control", &msgs.LogPlaybackControl{Header: speed(bad)}).GetData() {
			t.Errorf("the speed %s is accepted", bad)
		}
		f.Expect("the speed is")
	}
	if f.Reset(); f.SimTime() != 0 {
		t.Errorf("a reset leaves the log at %v", f.SimTime())
	}
}

func TestARunOfMoreStepsThanTheLogHasEndsWithIt(t *testing.T) {
	f := servertest.Start(t, server.Config{Playback: sample, Running: true, UpdateRate: 1e9})
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	if must(t, f.Run(ctx, 5000)); ctx.Err() != nil || f.SimTime() != time.Second {
		t.Errorf("the run ended at %v: %v", f.SimTime(), ctx.Err())
	}
}

func TestPlaybackHasItsOwnServerConfigAndNoPhysics(t *testing.T) {
	home := t.TempDir()
	config := server.Config{Playback: sample, Getenv: servertest.Env(map[string]string{"HOME": home, "USERPROFILE": home})}
	servertest.Start(t, config).Expect()
	path := filepath.Join(home, ".gz/sim/9/playback_server.config")
	if entries, _ := os.ReadDir(filepath.Dir(path)); len(entries) != 1 || entries[0].Name() != filepath.Base(path) {
		t.Fatalf("the home folder has %v", entries)
	}
	write(t, path, []byte(`<server_config><plugins>
		<plugin entity_name="*" entity_type="world" filename="gz-sim-physics-system" name="gz::sim::systems::Physics"/></plugins></server_config>`))
	f := servertest.Start(t, config)
	f.Expect("playback_server.config:2: warning: Physics not loaded")
	f.Step(300)
	expectAt(t, f, "box", spatial.V(0, 1, 1.5443))
}

func TestTheLogPlaybackSystemLaysALogOverItsWorld(t *testing.T) {
	f := servertest.Start(t, server.Config{SDF: servertest.World(`<model name="own"><link name="l"/></model>
		<plugin filename="gz-sim-log-system" name="gz::sim::systems::LogPlayback"><playback_path>` + sample + `</playback_path></plugin>`)})
	f.Step(300)
	expectAt(t, f, "box", spatial.V(0, 1, 1.5443))
	expectAt(t, f, "own", spatial.Vec3{})
	f.Expect()
}

// The log is in the older encoding, with huge ids out of order, a circle of parents, and a mesh named as Gazebo names it.
func TestAnAwkwardLogFromElsewhere(t *testing.T) {
	folder := t.TempDir()
	must(t, os.CopyFS(folder, os.DirFS(sample)))
	write(t, filepath.Join(folder, "far/away/wedge.obj"), []byte("v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"))
	mesh, err := proto.Marshal(&msgs.Geometry{Mesh: &msgs.MeshGeom{Filename: "file:///far/away/wedge.obj"}})
	must(t, err)
	entity := func(id uint64, pairs ...string) *msgs.SerializedEntity {
		e := &msgs.SerializedEntity{Id: id}
		for pair := range slices.Chunk(pairs, 2) {
			e.Components = append(e.Components, &msgs.SerializedComponent{Type: state.TypeID(pair[0]), Component: []byte(pair[1])})
		}
		return e
	}
	encoded, err := proto.Marshal(&msgs.SerializedState{Entities: []*msgs.SerializedEntity{
		entity(1<<62, "Model", "-", "Name", "late", "ParentEntity", "1", "Pose", "1 2 3 0 0 0"),
		entity(100, "Visual", "-", "Name", "v", "ParentEntity", "4611686018427387904", "Geometry", string(mesh)),
		entity(101, "Model", "-", "ParentEntity", "102"), entity(102, "Model", "-", "ParentEntity", "101"),
		entity(103, "Projector", "", "Name", "extra", "ParentEntity", "1"),
		entity(8, "Pose", "nan 0 0 0 0 0"),
	}})
	must(t, err)
	query(t, folder, "INSERT INTO message_types VALUES (9, 'gz.msgs.SerializedState', NULL)")
	query(t, folder, "INSERT INTO topics VALUES (9, '/old', 9)")
	query(t, folder, "INSERT INTO messages VALUES (NULL, 505000000, 9, ?)", encoded)

	f := play(t, folder)
	f.Step(600)
	expectAt(t, f, "late", spatial.V(1, 2, 3))
	if component.Geometry.Of(f.View(), f.Entity("late::v")).Mesh == nil || f.View().Newest() > ecs.Entity(200) {
		t.Errorf("the mesh is not loaded, or the ids have run to %d", f.View().Newest())
	}
	f.Expect(`projector "extra" not loaded`, "a damaged value is left out: Pose")
}

// BenchmarkSeek jumps at random, and reports the slowest jump too. Give it a long log with -log.
func BenchmarkSeek(b *testing.B) {
	path := *benchLog
	if path == "" {
		path = yardLog(b, 20_000)
	}
	f := play(b, path)
	control(b, f, &msgs.LogPlaybackControl{Forward: true})
	end, random := f.SimTime(), rand.New(rand.NewPCG(1, 2))
	var slowest time.Duration
	for b.Loop() {
		start := time.Now()
		seek(b, f, time.Duration(random.Int64N(int64(end))))
		slowest = max(slowest, time.Since(start))
	}
	b.ReportMetric(slowest.Seconds()*1000, "slowest-ms")
}
