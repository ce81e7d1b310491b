package rigid_test

import (
	"fmt"
	"testing"

	"github.com/pergola-sim/pergola/server/physics"
)

// benchSteps is the length of a benchmark's run. The pile falls and spreads in that time.
const benchSteps = 3000

// BenchmarkScene reports the time of a step, with sleep off, and prints the final
// state's hash: a change that is only faster leaves it the same.
func BenchmarkScene(b *testing.B) {
	for _, scene := range scenes {
		for _, workers := range []int{1, 0} {
			b.Run(fmt.Sprintf("%s/workers=%d", scene.name, workers), func(b *testing.B) {
				var w *world
				for b.Loop() {
					b.StopTimer()
					w = onGround(b, physics.Options{NoSleep: true, Workers: workers})
					scene.build(w)
					b.StartTimer()
					w.run(benchSteps * step)
				}
				b.ReportMetric(float64(b.Elapsed().Microseconds())/float64(b.N*benchSteps), "µs/step")
				b.Logf("state hash %016x", w.hash(w.bodies))
			})
		}
	}
}
