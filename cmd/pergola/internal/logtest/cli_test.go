// Package logtest tries recording, playing and resetting as a whole program does them:
// through the command line, in processes that die, and with the real renderer.
package logtest

import (
	"crypto/rand"
	"encoding/json"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/pergola-sim/pergola/cmd/pergola/internal/cli"
)

const (
	mill = "testdata/mill.sdf"
	// patience bounds every wait. It is long, for loaded machines.
	patience = 90 * time.Second
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func isolate(t *testing.T) (home string) {
	home = t.TempDir()
	for name, value := range map[string]string{
		"HOME": home, "USERPROFILE": home, "GZ_PARTITION": rand.Text(), "PERGOLA_OFFLINE": "1", "GZ_SIM_SERVER_CONFIG_PATH": "", "GZ_IP": "", "GZ_RELAY": "",
	} {
		t.Setenv(name, value)
	}
	return home
}

func run(t *testing.T, args ...string) (status int, stdout, stderr string) {
	var out, messages strings.Builder
	status = cli.Main(t.Context(), args, &out, &messages, cli.Graphics{})
	return status, out.String(), messages.String()
}

// expectTurned checks the mill's dumped pose against its closed form, and returns the time.
func expectTurned(t *testing.T, dump string) float64 {
	t.Helper()
	var poses struct {
		Time  float64 `json:"sim_time"`
		Links map[string]struct {
			Orientation [4]float64 `json:"orientation_wxyz"`
		}
	}
	must(t, json.Unmarshal([]byte(dump), &poses))
	q := poses.Links["mill::sail"].Orientation
	if off := math.Remainder(2*math.Atan2(q[3], q[0])-2*poses.Time, 2*math.Pi); math.Abs(off) > 1e-6 {
		t.Errorf("at %v s the sail is %v rad from where it should be", poses.Time, off)
	}
	return poses.Time
}

// playToTheEnd plays a log of the mill, and returns its length and what the player said.
func playToTheEnd(t *testing.T, log string) (seconds float64, said string) {
	t.Helper()
	status, poses, said := run(t, "sim", "-s", "-r", "-z", "1e9", "--iterations", "100000000", "--playback", log, "--dump-poses", "-")
	if status != 0 {
		t.Fatal(said)
	}
	return expectTurned(t, poses), said
}

func TestRecordDescribeExportAndPlay(t *testing.T) {
	home := isolate(t)
	status, _, said := run(t, "sim", "-s", "-r", "--iterations", "500", "--record-period", "0.1", "--record-topic", "/clock", "--log-compress", mill)
	log := strings.TrimSpace(strings.TrimPrefix(said, "recording in")) + ".zip"
	if status != 0 || filepath.Dir(log) != filepath.Join(home, ".gz", "sim", "log") {
		t.Fatalf("recording ended with %d: %s", status, said)
	}
	if end, said := playToTheEnd(t, log); end != 0.5 || said != "" {
		t.Errorf("the log played to %v s: %s", end, said)
	}
	_, described, _ := run(t, "log", "info", log)
	for _, want := range []string{"World yard", "Duration 0.5 s", "Models mill", "gz.msgs.SerializedStateMap 6", "/clock gz.msgs.Clock 500"} {
		if !strings.Contains(strings.Join(strings.Fields(described), " "), want) {
			t.Errorf("%q is not in\n%s", want, described)
		}
	}
	table := filepath.Join(home, "joints.csv")
	run(t, "log", "export", log, "--joints", "--from", "0.25", "--to", "0.4", "-o", table)
	if status, _, _ := run(t, "log", "export", log, "--entity", "nobody", "-o", table); status != 1 {
		t.Errorf("an export of nothing, which must leave the table as it is, ends with %d", status)
	}
	if got, _ := os.ReadFile(table); string(got) != "time,type,name,axis,position,velocity\n0.3,joint,mill::axle,0,0.6,2\n0.4,joint,mill::axle,0,0.8,2\n" {
		t.Errorf("the table is\n%s", got)
	}
}

func TestMistakesAreNamed(t *testing.T) {
	isolate(t)
	for _, c := range []struct {
		args   string
		status int
		words  string
	}{
		{"sim -s --playback log " + mill, 2, "takes the place of a world"},
		{"sim -s --playback log --record-resources", 2, "cannot be recorded"},
		{"sim -s --record-period NaN", 2, "--record-period is NaN"},
		{"sim -s --record-topic /a(", 2, "not a regular expression"},
		{"sim -s --record-path=", 2, "the log's path is empty"},
		{"sim -s --playback nowhere", 1, "nowhere: error: there is no such log"},
		{"sim -s --playback " + mill, 1, "this is not a log"},
		{"sim -s --record-path " + mill + "/log", 1, "cannot record"},
		{"log info testdata", 1, "it has no state.tlog"},
		{"log export log --from 2 --to 1", 2, "--to is before --from"},
		{"log", 2, "info, export"},
	} {
		if status, _, said := run(t, strings.Fields(c.args)...); status != c.status || !strings.Contains(said, c.words) {
			t.Errorf("%s ends with %d: %s", c.args, status, said)
		}
	}
}
