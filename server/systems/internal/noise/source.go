package noise

import (
	"hash/fnv"
	"math"
	"math/rand/v2"
	"time"

	"github.com/pergola-sim/pergola/server/systems/internal/portable"
)

// Key names one stream of random numbers.
type Key uint64

// NewKey returns the key for a run's seed and a name, such as an entity's scoped name
// followed by what the noise is for.
func NewKey(seed uint64, name string) Key {
	hash := fnv.New64a()
	hash.Write([]byte(name))
	return Key(scramble(hash.Sum64() + scramble(seed)))
}

// scramble is the last stage of SplitMix64, which makes near numbers unrelated.
func scramble(x uint64) uint64 {
	x += 0x9e3779b97f4a7c15
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

// Source gives random numbers that are the same on every machine. A copy goes on as the original would.
type Source struct {
	bits     rand.PCG
	spare    float64
	hasSpare bool
}

// At returns the key's numbers for an instant, which do not depend on how many were drawn at others.
func (k Key) At(now time.Duration) Source {
	var s Source
	s.bits.Seed(uint64(k), scramble(uint64(k)^scramble(uint64(now))))
	return s
}

// Uniform returns a number from 0 up to 1.
func (s *Source) Uniform() float64 { return float64(s.bits.Uint64()>>11) / (1 << 53) }

// Normal returns a Gaussian number of mean 0 and deviation 1, by Marsaglia's polar method.
func (s *Source) Normal() float64 {
	if s.hasSpare {
		s.hasSpare = false
		return s.spare
	}
	for {
		x, y := float64(2*s.Uniform())-1, float64(2*s.Uniform())-1
		if square := float64(x*x) + float64(y*y); square > 0 && square < 1 {
			scale := math.Sqrt(-2 * portable.Log(square) / square)
			s.spare, s.hasSpare = float64(y*scale), true
			return float64(x * scale)
		}
	}
}
