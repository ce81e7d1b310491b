package comms

import (
	"math"
	"strconv"
	"time"

	"github.com/pergola-sim/pergola/server/system"
	"github.com/pergola-sim/pergola/server/systems/internal/noise"
	"github.com/pergola-sim/pergola/server/systems/internal/port"
	"github.com/pergola-sim/pergola/server/systems/internal/portable"
)

// radio is the medium of RFComms: log-distance path loss with log-normal fading. Powers are in dBm.
type radio struct {
	Range struct {
		// Max is in metres. Zero is no limit.
		Max            float64 `sdf:"max_range"`
		FadingExponent float64
		LossAtOneMetre float64 `sdf:"l0"`
		Sigma          float64 `sdf:",nonnegative"`
	} `sdf:"range_config"`
	Set struct {
		// Capacity is the bits that a station can send in a second, and that it can receive.
		Capacity            float64 `sdf:",nonnegative"`
		TxPower, NoiseFloor float64
		Modulation          string
	} `sdf:"radio_config"`

	luck noise.Source
}

func (r *radio) configure(setup *system.Setup) error {
	r.Range.Max, r.Range.FadingExponent, r.Range.LossAtOneMetre, r.Range.Sigma = 50, 2.5, 40, 10
	r.Set.Capacity, r.Set.TxPower, r.Set.NoiseFloor, r.Set.Modulation = 54e6, 27, -90, "QPSK"
	r.luck = noise.NewKey(setup.Options.Seed, "comms/radio").At(0)
	err := setup.Params.Decode(r)
	if r.Set.Modulation != "QPSK" {
		port.Inert(setup.Params.Child("radio_config"), "since QPSK is the only one, as in Gazebo", "modulation")
	}
	return err
}

func (r *radio) carry(p *packet, from, to *station, now time.Duration) fate {
	size, distance := len(p.frame.GetData()), to.position.Sub(from.position).Length()
	if !from.sent.spend(size, r.Set.Capacity, now) || r.Range.Max > 0 && distance > r.Range.Max {
		return lost
	}
	power := r.Set.TxPower - r.Range.LossAtOneMetre - float64(r.Range.FadingExponent*decibels(distance)) + float64(r.Range.Sigma*r.luck.Normal())
	amplitudeOverNoise := portable.Exp((power - r.Set.NoiseFloor) * (math.Ln10 / 20))
	if !survives(size, math.Erfc(amplitudeOverNoise), &r.luck) || !to.received.spend(size, r.Set.Capacity, now) {
		return lost
	}
	p.frame.Header.Add("rssi", strconv.FormatFloat(power, 'f', 6, 64))
	return delivered
}

func decibels(ratio float64) float64 { return float64(portable.Log(ratio) * (10 / math.Ln10)) }

// survives draws whether no byte of a packet is spoilt.
func survives(size int, errorRate float64, luck *noise.Source) bool {
	return size == 0 || luck.Uniform() < portable.Exp(float64(size)*portable.Log(1-errorRate))
}

// budget counts the bytes of the last second.
type budget struct {
	entries []expense
	total   int
}

type expense struct {
	at    time.Duration
	bytes int
}

func (b *budget) spend(bytes int, bitsPerSecond float64, now time.Duration) bool {
	for len(b.entries) > 0 && b.entries[0].at <= now-time.Second {
		b.total, b.entries = b.total-b.entries[0].bytes, b.entries[1:]
	}
	if float64(8*(b.total+bytes)) > bitsPerSecond {
		return false
	}
	b.total, b.entries = b.total+bytes, append(b.entries, expense{now, bytes})
	return true
}
