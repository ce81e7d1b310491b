package statelog_test

import (
	"database/sql"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"google.golang.org/protobuf/proto"

	"github.com/pergola-sim/pergola/server"
	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/internal/servertest"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/server/statelog"
	"github.com/pergola-sim/pergola/server/transport"
)

const (
	ms    = time.Millisecond
	yard  = "testdata/yard/yard.sdf"
	crate = `<sdf version="1.11"><model name="crate"><pose>0 -5 20 0 0 0</pose><link name="body"/></model></sdf>`
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// record starts a world that records in a new folder, unless the options give one.
func record(t testing.TB, file string, options statelog.Options) *servertest.Fixture {
	t.Helper()
	if options.Path == "" {
		options.Path = filepath.Join(t.TempDir(), "log")
	}
	return servertest.Start(t, server.Config{File: file, Record: &options})
}

// send queues a request for the next step.
func send(f *servertest.Fixture, service string, request proto.Message) {
	transport.CallAsync(f.Bus().NewNodeWithInbox(transport.NewInbox()), service, request, func(*msgs.Boolean, error) {})
}

// runYard takes steps, in which a crate comes after 0.2 s and the ball goes after 0.6 s.
// It returns what was to be seen at each millisecond, if asked to look.
func runYard(f *servertest.Fixture, steps int, look bool) (seen []sight) {
	for step := 0; ; step++ {
		if look {
			seen = append(seen, see(f))
		}
		switch step {
		case steps:
			return seen
		case 200:
			send(f, "/world/yard/create", &msgs.EntityFactory{From: &msgs.EntityFactory_Sdf{Sdf: crate}})
		case 600:
			send(f, "/world/yard/remove", &msgs.Entity{Name: "ball"})
		}
		f.Step(1)
	}
}

// finish closes a recording server, and returns its log's folder.
func finish(f *servertest.Fixture) string {
	folder := f.Recording()
	f.Close()
	return folder
}

func yardLog(t testing.TB, steps int) string {
	t.Helper()
	f := record(t, yard, statelog.Options{})
	runYard(f, steps, false)
	return finish(f)
}

// sight holds, by scoped name, the numbers that decide how each entity looks.
type sight map[string][]float64

func see(f *servertest.Fixture) sight {
	seen, view := sight{}, f.View()
	for e := range component.Pose.All(view) {
		pose := component.WorldPose(view, e)
		x, z := pose.Rotation.Rotate(spatial.V(1, 0, 0)), pose.Rotation.Rotate(spatial.V(0, 0, 1))
		joint, frame, geometry := component.JointState.Of(view, e), component.Playback.Of(view, e), component.Geometry.Of(view, e)
		numbers := []float64{
			pose.Position.X, pose.Position.Y, pose.Position.Z, x.X, x.Y, x.Z, z.X, z.Y, z.Z, joint.Position[0], joint.Velocity[0],
			component.Light.Of(view, e).Attenuation.Range, frame.Time, geometry.Radius,
			float64(len(component.SkinMatrices(nil, view, e))),
		}
		if mesh := geometry.Mesh; mesh != nil {
			numbers = append(numbers, geometry.Scale.Z, float64(len(mesh.Parts[0].Indices)))
			if material := mesh.Parts[0].Material; material != nil {
				numbers = append(numbers, material.Diffuse.G)
			}
		}
		seen[component.ScopedName(view, e)] = numbers
	}
	return seen
}

func expectSight(t *testing.T, f *servertest.Fixture, want sight) {
	t.Helper()
	if diff := cmp.Diff(want, see(f), cmpopts.EquateApprox(0, 5e-9)); diff != "" {
		t.Fatalf("at %v (-recorded +played):\n%s", f.SimTime(), diff)
	}
}

func expectAt(t *testing.T, f *servertest.Fixture, name string, want spatial.Vec3) {
	t.Helper()
	if got := f.Pose(name).Position; got.Sub(want).Length() > 1e-8 {
		t.Errorf("at %v %s is at %v, want %v", f.SimTime(), name, got, want)
	}
}

// fallen is the distance after some steps of semi-implicit Euler, under the yard's gravity.
func fallen(steps float64) float64 { return 10e-6 * steps * (steps + 1) / 2 }

func play(t testing.TB, path string) *servertest.Fixture {
	t.Helper()
	return servertest.Start(t, server.Config{Playback: path})
}

// control sends a request to the player and takes the step that follows it.
func control(t testing.TB, f *servertest.Fixture, request *msgs.LogPlaybackControl) {
	t.Helper()
	if reply := f.Request("/world/default/playback/control", request); !reply.GetData() {
		t.Fatal(reply)
	}
}

// seek arrives at a time by a jump and one step.
func seek(t testing.TB, f *servertest.Fixture, to time.Duration) {
	t.Helper()
	control(t, f, &msgs.LogPlaybackControl{Pause: true, Seek: msgs.NewTime(to - ms)})
}

func info(t testing.TB, path string) (statelog.Info, problem.List) {
	t.Helper()
	var problems problem.List
	log, err := statelog.Open(t.Context(), path, func(p problem.Problem) { problems.Add(p) })
	must(t, err)
	defer log.Close()
	described, err := log.Info(t.Context())
	must(t, err)
	return described, problems
}

// query runs SQL on a log, and returns the first value of the result, if it has one.
func query(t testing.TB, folder, statement string, values ...any) (first int64) {
	t.Helper()
	database, err := sql.Open("sqlite", filepath.Join(folder, statelog.FileName))
	must(t, err)
	defer database.Close()
	rows, err := database.Query(statement, values...)
	must(t, err)
	defer rows.Close()
	if rows.Next() {
		must(t, rows.Scan(&first))
	}
	must(t, rows.Err())
	return first
}

func write(t testing.TB, path string, content []byte) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(path), 0o755))
	must(t, os.WriteFile(path, content, 0o600))
}

func keptLog(format int) string { return fmt.Sprintf("testdata/format-%d.zip", format) }
