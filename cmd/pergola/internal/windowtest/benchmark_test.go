package windowtest

import (
	"fmt"
	"strconv"
	"strings"
	"testing"
	"time"
)

// BenchmarkFirstFrame times a start, from the command to a world on the screen.
// Each has a new home folder, so that Mesa has no compiled shaders to reuse.
func BenchmarkFirstFrame(b *testing.B) {
	d := newDesktop(b)
	_, err := program()
	d.must(err)
	var total time.Duration
	for b.Loop() {
		d.env = append(d.env, "HOME="+b.TempDir())
		began := time.Now()
		d.start("demo")
		d.waitFor("the world", func(s screen) bool { return s.shows(red, stage) })
		total += time.Since(began)
		d.focus()
		d.press("ctrl+q")
		d.wantExit(0)
	}
	b.ReportMetric(total.Seconds()/float64(b.N), "s/frame")
}

// BenchmarkLoad measures the share of a core that the whole program takes.
func BenchmarkLoad(b *testing.B) {
	for name, args := range map[string][]string{"paused": {"demo"}, "playing at rest": {"sim", "-r"}} {
		b.Run(name, func(b *testing.B) {
			d := newDesktop(b)
			d.open(args...)
			time.Sleep(2 * time.Second) // The start's own work is not counted.
			before := d.processorTime()
			for b.Loop() {
				time.Sleep(2 * time.Second)
			}
			b.ReportMetric(100*float64(d.processorTime()-before)/float64(b.Elapsed()), "%core")
		})
	}
}

func (d *desktop) processorTime() (total time.Duration) {
	const userField, tick = 13, 10 * time.Millisecond
	for _, field := range strings.Fields(d.read(fmt.Sprintf("/proc/%d/stat", d.process.Process.Pid)))[userField:][:2] {
		ticks, err := strconv.Atoi(field)
		d.must(err)
		total += time.Duration(ticks) * tick
	}
	return total
}
