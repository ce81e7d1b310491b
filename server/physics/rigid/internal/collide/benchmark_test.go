package collide

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/pergola-sim/pergola/server/spatial"
)

// BenchmarkCollide times every two shapes in 64 random touching poses: resting, in
// slow motion, and with nothing cached.
func BenchmarkCollide(b *testing.B) {
	for i, first := range finiteShapes {
		for _, second := range finiteShapes[i:] {
			for _, state := range []string{"resting", "moving", "cold"} {
				b.Run(fmt.Sprintf("%s-%s/%s", first, second, state), func(b *testing.B) {
					r := rand.New(rand.NewPCG(9, 10))
					couples := make([]*couple, 64)
					for k := range couples {
						one := body{randomGeometry(r, first, 0.4), spatial.Pose{Rotation: randomRotation(r)}}
						other := body{randomGeometry(r, second, 0.4), spatial.Pose{Rotation: randomRotation(r)}}
						couples[k] = newCouple(b, one, placedApart(r, one, other, randomNormal(r, one, other), -1e-4))
					}
					benchmarkCouples(b, couples, state)
				})
			}
		}
	}
}

func benchmarkCouples(b *testing.B, couples []*couple, state string) {
	b.Helper()
	for i := 0; b.Loop(); i++ {
		c := couples[i%len(couples)]
		switch state {
		case "moving":
			c.space.colliders[1].centre.X += 2e-4 * (float64(i/len(couples)%2) - 0.5)
		case "cold":
			c.pair.cache = cache{}
		}
		c.space.Collide(&c.pair, 1e-3, &testScratch)
	}
}

// BenchmarkBroadPhase times a step in which every shape moves at 2 m/s.
func BenchmarkBroadPhase(b *testing.B) {
	for _, count := range []int{300, 3000} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			h := newHeap(b, count, 0.5)
			for b.Loop() {
				h.move()
			}
		})
	}
}
