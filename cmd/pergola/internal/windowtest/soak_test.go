//go:build soak

package windowtest

import (
	"flag"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

var soakTime = flag.Duration("soak", 20*time.Minute, "how long TestSoak runs")

// vitals are the figures that the soak build prints, in order. Between the second
// quarter of the run and the last, a median may rise by a share and by a slack.
var vitals = []struct {
	name         string
	share, slack float64
}{
	{"Go heap, KiB", 0.05, 0}, {"C heap, KiB", 0.05, 0}, {"goroutines", 0, 2}, {"descriptors", 0, 2},
	{"OpenGL contexts", 0, 0}, {"OpenGL objects", 0.05, 0},
}

// fewestRounds puts ten rounds between the two medians, so that one goroutine lost in each would show.
const fewestRounds = 20

func TestSoak(t *testing.T) {
	d := newDesktop(t)
	d.binary = filepath.Join(t.TempDir(), "pergola")
	// g3n casts each buffer to a huge array before it cuts that to length, which the pointer checks of -race refuse.
	build := exec.Command("go", "build", "-race", "-gcflags=github.com/g3n/...=-d=checkptr=0",
		"-trimpath", "-tags", "migrated_fynedo,soak", "-o", d.binary, "../..")
	if output, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	d.env = append(d.env, "GORACE=halt_on_error=1")
	s := startSoak(d)

	samples := make([][]float64, len(vitals))
	for began := time.Now(); time.Since(began) < *soakTime; {
		s.round()
		sample := d.takeVitals()
		t.Logf("round %d, %v: %v", s.rounds, time.Since(began).Round(time.Second), sample)
		for i := range vitals {
			samples[i] = append(samples[i], sample[i])
		}
	}
	d.must(d.process.Process.Signal(syscall.SIGTERM))
	d.wantExit(0)
	if strings.Contains(d.stderr(), "panic") {
		t.Errorf("something panicked:\n%s", d.stderr())
	}

	quarter := s.rounds / 4
	if s.rounds < fewestRounds {
		t.Fatalf("%d rounds are too few to judge by; give it longer", s.rounds)
	}
	for i, vital := range vitals {
		early, late := median(samples[i][quarter:2*quarter]), median(samples[i][s.rounds-quarter:])
		line := fmt.Sprintf("%-16s %8.0f, then %8.0f", vital.name, early, late)
		if early == 0 || late > early*(1+vital.share)+vital.slack {
			t.Error(line, "is not flat")
		} else {
			t.Log(line)
		}
	}
}

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }

func (d *desktop) takeVitals() (sample []float64) {
	const mark = "vitals "
	var line string
	d.causes(mark, func() { d.must(d.process.Process.Signal(syscall.SIGUSR1)) })
	for text := range strings.Lines(d.stderr()) {
		if rest, found := strings.CutPrefix(text, mark); found {
			line = rest
		}
	}
	for field := range strings.FieldsSeq(line) {
		value, err := strconv.ParseFloat(field, 64)
		d.must(err)
		sample = append(sample, value)
	}
	return sample
}

// causes waits until an act has put some words on stderr once more.
func (d *desktop) causes(words string, act func()) {
	d.Helper()
	before := strings.Count(d.stderr(), words)
	act()
	d.waitUntil(fmt.Sprintf("%q on stderr", words), func() bool { return strings.Count(d.stderr(), words) > before })
}
