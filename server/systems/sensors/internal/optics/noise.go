package optics

import (
	"math/rand/v2"
	"time"

	"github.com/pergola-sim/pergola/server/xmlfile"
)

// noise is Gaussian: in metres for a depth, and in parts of the full range for a colour.
type noise struct{ mean, deviation float64 }

// Seed fixes the noise of one frame, whichever other frames and outputs are made.
type Seed struct {
	// Camera differs from camera to camera, and with the run's seed.
	Camera uint64
	Stamp  time.Duration
}

// The streams of random numbers that a frame draws on.
const (
	colorStream = iota
	depthStream
	streams
)

func (s Seed) stream(which uint64) *rand.Rand {
	// PCG's first outputs are alike for seeds that are alike, so the seed is stirred first.
	stir := rand.NewPCG(s.Camera, uint64(s.Stamp)*streams+which)
	return rand.New(rand.NewPCG(stir.Uint64(), stir.Uint64()))
}

func readNoise(r *xmlfile.Reader) noise {
	n := noise{mean: r.Float("mean", 0), deviation: r.Float("stddev", 0)}
	if n.deviation < 0 {
		r.Report(r.Place("stddev").Errorf("<stddev> is %g", n.deviation).Advise("give zero or more"))
	}
	// Other sensors have the type as an attribute, and files often do the same here.
	kind, given := r.Element().Attr("type")
	if !given {
		kind = "gaussian"
	}
	switch kind = r.String("type", kind); kind {
	case "gaussian":
		return n
	case "none":
	default:
		r.Report(r.Place("type").Warningf("noise of type %q is ignored", kind).Advise("a camera's noise is gaussian"))
	}
	return noise{}
}

func (n noise) draw(random *rand.Rand) float64 {
	return n.mean + float64(n.deviation*random.NormFloat64())
}

func (n noise) addToColor(channels []byte, seed Seed) {
	if n == (noise{}) {
		return
	}
	random := seed.stream(colorStream)
	for i, value := range channels {
		channels[i] = byte(min(max(float64(value)+float64(255*n.draw(random))+0.5, 0), 255))
	}
}

func (n noise) addToDepth(depths []float32, seed Seed) {
	if n == (noise{}) {
		return
	}
	random := seed.stream(depthStream)
	for i := range depths {
		depths[i] += float32(n.draw(random))
	}
}
