package windowtest

import (
	"fmt"
	"strconv"
	"strings"
	"testing"
	"time"
)

// BenchmarkFirstFrame times a start, from the command to a world on the screen.
// The first start in a home folder also compiles the shaders, which Mesa then keeps.
func BenchmarkFirstFrame(b *testing.B) {
	for _, name := range []string{"first start", "later start"} {
		b.Run(name, func(b *testing.B) {
			d := newDesktop(b)
			startAndQuit := func() time.Duration {
				began := time.Now()
				d.start("demo")
				d.waitFor("the world", func(s screen) bool { return s.shows(red, stage) })
				took := time.Since(began)
				d.focus()
				d.press("ctrl+q")
				d.wantExit(0)
				return took
			}
			startAndQuit()
			var total time.Duration
			for b.Loop() {
				if name == "first start" {
					d.env = append(d.env, "HOME="+b.TempDir())
				}
				total += startAndQuit()
			}
			b.ReportMetric(total.Seconds()/float64(b.N), "s/frame")
		})
	}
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
