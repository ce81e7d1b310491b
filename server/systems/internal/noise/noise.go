// Package noise has SDF's noise models, with random numbers that come from the run's seed.
package noise

import (
	"math"
	"time"

	"github.com/pergola-sim/pergola/server/systems/internal/portable"
	"github.com/pergola-sim/pergola/server/xmlfile"
)

// Spec describes a <noise> element. The zero value is no noise.
type Spec struct {
	// Mean and StdDev are those of the white noise, drawn anew for each value.
	Mean, StdDev float64
	// The bias is drawn once, and is as likely to be negated as not.
	BiasMean, BiasStdDev float64
	// The bias then wanders, by DynamicBiasStdDev in the square root of a second,
	// and forgets its past over CorrelationTime seconds.
	DynamicBiasStdDev, CorrelationTime float64
	// Precision, unless zero, is what results are rounded to a multiple of.
	Precision float64
}

// Read reads a <noise> element, which may be missing. Its type may be an attribute or,
// as a lidar has it, a child. Problems go to the reader.
func Read(r *xmlfile.Reader) Spec {
	spec := Spec{
		Mean: r.Float("mean", 0), StdDev: nonNegative(r, "stddev"),
		BiasMean: r.Float("bias_mean", 0), BiasStdDev: nonNegative(r, "bias_stddev"),
		DynamicBiasStdDev: nonNegative(r, "dynamic_bias_stddev"), CorrelationTime: nonNegative(r, "dynamic_bias_correlation_time"),
		Precision: nonNegative(r, "precision"),
	}
	switch kind := r.Attr("type").String("", r.String("type", "gaussian")); kind {
	case "none":
		return Spec{}
	case "gaussian", "gaussian_quantized":
	default:
		r.Report(r.Place("type").Errorf("the type of <noise> is %q, expected none, gaussian or gaussian_quantized", kind))
	}
	if spec.DynamicBiasStdDev > 0 && spec.CorrelationTime == 0 {
		r.Report(r.Place("dynamic_bias_stddev").Warningf("<dynamic_bias_stddev> is ignored without a <dynamic_bias_correlation_time>"))
	}
	return spec
}

func nonNegative(r *xmlfile.Reader, name string) float64 {
	value := r.Float(name, 0)
	if value < 0 {
		r.Report(r.Place(name).Errorf("<%s> is %g, expected 0 or more", name, value))
	}
	return max(value, 0)
}

// Model adds noise to one quantity. The zero value adds none.
type Model struct {
	spec   Spec
	key    Key
	bias   float64
	source Source
	// last is the time of the last value, or negative.
	last time.Duration
}

// New returns a model as it is at the start of a run.
func New(spec Spec, key Key) Model {
	m := Model{spec: spec, key: key, source: key.At(-1), last: -1}
	m.bias = spec.BiasMean + float64(spec.BiasStdDev*m.source.Normal())
	if m.source.Uniform() < 0.5 {
		m.bias = -m.bias
	}
	return m
}

// Reset returns the model to the start of the run.
func (m *Model) Reset() { *m = New(m.spec, m.key) }

// Variance returns that of the white noise.
func (m *Model) Variance() float64 { return float64(m.spec.StdDev * m.spec.StdDev) }

// Apply returns a value with noise. Each of several values at one instant gets its own.
func (m *Model) Apply(value float64, now time.Duration) float64 {
	if m.spec == (Spec{}) {
		return value
	}
	if now != m.last {
		m.advance(now)
	}
	value += m.bias + m.spec.Mean
	if m.spec.StdDev > 0 {
		value += float64(m.spec.StdDev * m.source.Normal())
	}
	if steps := value / m.spec.Precision; m.spec.Precision > 0 && !math.IsInf(steps, 0) {
		value = float64(math.Round(steps) * m.spec.Precision)
	}
	return value
}

// advance moves the bias by the exact solution of a first-order Gauss-Markov process,
// so that its statistics do not depend on how often it is asked for.
func (m *Model) advance(now time.Duration) {
	m.source = m.key.At(now)
	if tau := m.spec.CorrelationTime; m.spec.DynamicBiasStdDev > 0 && tau > 0 {
		kick := m.source.Normal()
		if dt := (now - m.last).Seconds(); m.last >= 0 && dt > 0 {
			kept := portable.Exp(-dt / tau)
			spread := dt // the limit for a long memory, where the exact form cancels
			if dt > 1e-6*tau {
				spread = tau / 2 * (1 - float64(kept*kept))
			}
			m.bias = float64(kept*m.bias) + float64(m.spec.DynamicBiasStdDev*math.Sqrt(spread)*kick)
		}
	}
	m.last = now
}
