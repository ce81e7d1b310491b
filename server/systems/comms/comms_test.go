package comms_test

import (
	"math"
	"strings"
	"testing"

	"github.com/pergola-sim/pergola/server/internal/bodytest"
	"github.com/pergola-sim/pergola/server/internal/servertest"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/systems/internal/sensortest"
)

// start has the address "b" at a distance from "a". Send returns how many packets arrive within some steps.
func start(t *testing.T, distance string, broker string) (w *bodytest.World, send func(count int, steps uint64) []*msgs.Dataframe) {
	t.Helper()
	node := func(name, x string) string {
		return bodytest.Model(name, x+" 0 0", "static=true", bodytest.Plugin("comms-endpoint", "CommsEndpoint", "address="+name, "topic="+name+"/rx"))
	}
	w = bodytest.Start(t, node("a", "0"), broker, node("b", distance))
	received := servertest.Listen[*msgs.Dataframe](t, w, "/b/rx")
	return w, func(count int, steps uint64) []*msgs.Dataframe {
		for range count {
			w.Publish("/broker/msgs", `src_address: "a" dst_address: "b" data: "0123456789"`)
		}
		w.Step(steps)
		return received()
	}
}

func count(w *bodytest.World, frames []*msgs.Dataframe, want, tolerance float64) {
	w.Near("the number of packets", float64(len(frames)), want, tolerance)
}

func TestPerfectLinksDeliverAtOnceAlsoAfterAReset(t *testing.T) {
	w, send := start(t, "1000", bodytest.Plugin("perfect-comms", "PerfectComms"))
	count(w, send(3, 1), 3, 0)
	w.Reset()
	count(w, send(2, 1), 2, 0)
	w.Expect()
	w.Request("/world/w/remove", &msgs.Entity{Name: "b", Type: msgs.Entity_MODEL})
	count(w, send(2, 2), 0, 0)
	w.Expect("not bound to a model")
}

func TestAnEndpointWithNoBrokerSaysSo(t *testing.T) {
	w, _ := start(t, "1", "")
	w.Step(3)
	w.Expect(`"a" is not bound`, `"b" is not bound`)
}

func radio(ranging, set string) string {
	return bodytest.Plugin("rf-comms", "RFComms", "range_config="+bodytest.Elements("sigma=0", ranging), "radio_config="+bodytest.Elements(set))
}

func TestRadioHasPathLossARangeAndACapacity(t *testing.T) {
	w, send := start(t, "10", radio("", "capacity=400"))
	frames := send(8, 999)
	count(w, frames, 5, 0)
	if rssi, _ := sensortest.Last(t, frames).GetHeader().Lookup("rssi"); rssi != "-38.000000" {
		t.Errorf("the strength is %q, want 27 - 40 - 25 dBm", rssi)
	}
	count(w, send(1, 1), 0, 0)
	count(w, send(1, 1), 1, 0)
	w, send = start(t, "51", radio("", ""))
	count(w, send(1, 1), 0, 0)
}

func TestAWeakSignalLosesItsShareOfPackets(t *testing.T) {
	w, send := start(t, "10", radio("", "noise_floor=-41"))
	first := send(1000, 1)
	count(w, first, 1000*math.Pow(1-math.Erfc(math.Pow(10, 3.0/20)), 10), 50)
	w.Reset()
	count(w, send(1000, 1), float64(len(first)), 0)
}

func TestSoundTakesTimeAndPacketsCollide(t *testing.T) {
	water := func(params ...string) string {
		return bodytest.Plugin("acoustic-comms", "AcousticComms", append(params, "speed_of_sound=1500")...)
	}
	w, send := start(t, "151", water("collision_time_per_byte=0.02"))
	count(w, send(2, 100), 0, 0)
	count(w, send(0, 1), 1, 0)
	count(w, send(1, 101), 0, 0)
	count(w, send(1, 101), 1, 0)
	w, send = start(t, "151", water("max_range=150"))
	count(w, send(1, 200), 0, 0)
	// At 10 m this noise is as loud as the signal, so half of all bytes are spoilt.
	w, send = start(t, "10", water("propagation_model="+bodytest.Elements("source_power=1", "noise_level=150.8", "spectral_efficiency=7")))
	count(w, send(1000, 10), 1, 4)
	w.Expect()
}

func TestAReceiverIsDeafAfterALossHoweverLongItWasIdle(t *testing.T) {
	// At 10 m this noise spoils half of all bytes, so only an empty packet is sure to arrive.
	w, _ := start(t, "10", bodytest.Plugin("acoustic-comms", "AcousticComms", "speed_of_sound=1500", "collision_time_packet_drop=0.1",
		"propagation_model="+bodytest.Elements("source_power=1", "noise_level=150.8", "spectral_efficiency=7")))
	received := servertest.Listen[*msgs.Dataframe](t, w, "/b/rx")
	send := func(bytes int, steps uint64) []*msgs.Dataframe {
		w.Publish("/broker/msgs", `src_address: "a" dst_address: "b" data: "`+strings.Repeat("x", bytes)+`"`)
		w.Step(steps)
		return received()
	}
	count(w, send(0, 1000), 1, 0)
	count(w, send(100, 50), 0, 0)
	count(w, send(0, 200), 0, 0)
	count(w, send(0, 50), 1, 0)
}
