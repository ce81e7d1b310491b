package comms

import (
	"fmt"
	"math"
	"time"

	"github.com/pergola-sim/pergola/server/system"
	"github.com/pergola-sim/pergola/server/systems/internal/noise"
)

// water is the medium of AcousticComms: a packet spreads at the speed of sound from
// where it was sent, and is lost if the receiver is busy with another.
type water struct {
	MaxRange     float64 `sdf:",nonnegative"`
	SpeedOfSound float64 `sdf:",positive"`
	// A receiver is busy for these seconds after each byte that it hears, and each packet that it loses.
	CollisionTimePerByte    float64 `sdf:",nonnegative"`
	CollisionTimePacketDrop float64 `sdf:",nonnegative"`
	PropagationModel        *sonar

	luck noise.Source
}

// sonar is the sonar equation with spherical spreading.
type sonar struct {
	// SourcePower is in watts, NoiseLevel in decibels and SpectralEfficiency in bits a second per hertz.
	SourcePower        float64 `sdf:",required,positive"`
	NoiseLevel         float64 `sdf:",required"`
	SpectralEfficiency float64 `sdf:",required,positive"`
	Seed               int64
}

func (w *water) configure(setup *system.Setup) error {
	w.MaxRange, w.SpeedOfSound = 1000, 343
	err := setup.Params.Decode(w)
	if w.PropagationModel != nil {
		w.luck = noise.NewKey(setup.Options.Seed, fmt.Sprint("comms/water/", w.PropagationModel.Seed)).At(0)
	}
	return err
}

func (w *water) carry(p *packet, _, to *station, now time.Duration) fate {
	front, distance := p.age.Seconds()*w.SpeedOfSound, to.position.Sub(p.origin).Length()
	switch {
	case front < distance && front <= w.MaxRange:
		return travelling
	case distance > w.MaxRange:
		return lost
	}
	size := len(p.frame.GetData())
	if now.Seconds() < to.busyUntil || w.PropagationModel != nil && !survives(size, w.PropagationModel.errorRate(distance), &w.luck) {
		to.busyUntil = max(to.busyUntil, now.Seconds()) + w.CollisionTimePacketDrop
		return lost
	}
	to.busyUntil = now.Seconds() + float64(w.CollisionTimePerByte*float64(size))
	return delivered
}

func (s *sonar) errorRate(distance float64) float64 {
	const levelOfOneWatt = 170.8 // dB over 1 µPa, at one metre
	signalOverNoise := levelOfOneWatt + decibels(s.SourcePower) - float64(2*decibels(distance)) - s.NoiseLevel
	return math.Erfc(signalOverNoise/s.SpectralEfficiency) / 2
}
