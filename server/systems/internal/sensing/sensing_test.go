package sensing_test

import (
	"slices"
	"testing"
	"time"

	"github.com/pergola-sim/pergola/server"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/internal/servertest"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/system"
	"github.com/pergola-sim/pergola/server/systems/internal/sensortest"
	"github.com/pergola-sim/pergola/server/transport"
)

const sensorsPlugin = `<plugin filename="gz-sim-sensors-system" name="gz::sim::systems::Sensors"/>`

// counter is a user's sensor. It counts steps, and panics where it is told to.
type counter struct {
	steps    float64
	measured *int
}

func (c *counter) Configure(setup *system.SensorSetup) error {
	noise, fault := setup.Noise(setup.Params.Child("noise")), setup.Params.String("fault", "")
	trip := func(where string) {
		if where == fault {
			panic("in " + where)
		}
	}
	trip("Configure")
	system.AddOutput(setup, "", func(system.Step, ecs.View) *msgs.Double {
		trip("measure")
		*c.measured++
		return &msgs.Double{Data: noise.Apply(c.steps)}
	})
	_, err := transport.Subscribe(setup.Node, "/poke", func(*msgs.Empty) { trip("callback") })
	return err
}

func (c *counter) PostUpdate(system.Step, ecs.View) { c.steps++ }

func start(t *testing.T, world string) (f *servertest.Fixture, measured *int) {
	t.Helper()
	measured = new(int)
	return servertest.Start(t, server.Config{SDF: servertest.World(world), Register: func(r *system.Registry) {
		r.AddSensorType(system.SensorType{Name: "counter", New: func() system.Sensor { return &counter{measured: measured} }})
	}}), measured
}

func model(name, plugins, sensors string) string {
	return `<model name="` + name + `"><static>true</static>` + plugins + `<link name="l">` + sensors + `</link></model>`
}

func data(messages []*msgs.Double) (values []float64) {
	for _, m := range messages {
		values = append(values, m.GetData())
	}
	return values
}

func expect(t *testing.T, messages []*msgs.Double, want ...float64) {
	t.Helper()
	if got := data(messages); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestTheSimulatorDoesTheRateTheTopicAndTheHeader(t *testing.T) {
	f, measured := start(t, sensorsPlugin+model("m", "", `<sensor name="a" type="counter"><update_rate>30</update_rate></sensor>
		<sensor name="b" type="custom" gz:type="counter"><topic>b</topic><gz_frame_id>frame</gz_frame_id>
			<gz:counter><noise type="gaussian"><mean>0.5</mean></noise></gz:counter></sensor>`))
	const topic = "/world/w/model/m/link/l/sensor/a/counter"
	a := servertest.Listen[*msgs.Double](t, f, topic)
	f.Step(100)
	got := a()
	expect(t, got, 1, 34, 67, 100)
	if *measured != 4 {
		t.Errorf("%d measurements for 4 messages", *measured)
	}
	header := got[3].GetHeader()
	if seq, _ := header.Lookup("seq"); seq != "3" || header.FrameID() != "m::l::a" || header.GetStamp().Duration() != 100*time.Millisecond {
		t.Errorf("the header is %v", header)
	}

	b := servertest.Listen[*msgs.Double](t, f, "/b")
	servertest.Ask[*msgs.Empty](f, topic+"/set_rate", &msgs.Double{Data: 10})
	got = b()
	if expect(t, got, 101.5); got[0].GetHeader().FrameID() != "frame" {
		t.Errorf("the header is %v", got[0].GetHeader())
	}
	f.Step(200)
	expect(t, a(), 200, 300)
	f.Expect()
}

func TestAResetGivesTheMessagesOfAFreshStart(t *testing.T) {
	f, _ := start(t, sensorsPlugin+model("m", "", `<sensor name="a" type="counter"><topic>a</topic><update_rate>100</update_rate>
		<counter><noise type="gaussian"><stddev>1</stddev><bias_stddev>1</bias_stddev><dynamic_bias_stddev>1</dynamic_bias_stddev>
		<dynamic_bias_correlation_time>1</dynamic_bias_correlation_time></noise></counter></sensor>`))
	a := servertest.Listen[*msgs.Double](t, f, "/a")
	f.Step(50)
	first := a()
	servertest.Ask[*msgs.Empty](f, "/a/set_rate", &msgs.Double{Data: 1})
	f.Reset()
	f.Step(50)
	if len(first) != 6 || first[0].GetData() == 1 || !sensortest.Same(first, a()) {
		t.Errorf("the second run differs from the first, which gave %v", data(first))
	}
	servertest.Ask[*msgs.Empty](f, "/a/set_rate", &msgs.Double{Data: 1000})
	f.Expect("1000 Hz is refused")
}

func TestAPanicSwitchesOffOnlyThatSensor(t *testing.T) {
	for _, where := range []string{"Configure", "measure", "callback"} {
		f, _ := start(t, sensorsPlugin+model("m", "", `<sensor name="bad" type="counter"><topic>bad</topic>
			<counter><fault>`+where+`</fault></counter></sensor><sensor name="good" type="counter"><topic>good</topic></sensor>`))
		bad, good := servertest.Listen[*msgs.Double](t, f, "/bad"), servertest.Listen[*msgs.Double](t, f, "/good")
		if where == "callback" {
			f.Publish("/poke", "")
		}
		f.Step(3)
		expect(t, bad())
		expect(t, good(), 1, 2, 3)
		f.Expect(":1: error: m::l::bad: this counter sensor is switched off: ")
	}
}

func TestWhatIsWrongOrIgnoredIsReported(t *testing.T) {
	for settings, want := range map[string]string{
		`<falut>x</falut>`:                   ":2: warning: m::l::a: <falut>",
		`<noise type="pink"/>`:               `:2: error: m::l::a: the type of <noise> is "pink"`,
		`<noise><stddev>-1</stddev></noise>`: ":2: error: m::l::a: <stddev> is -1",
		`<noise><mean>nan</mean></noise>`:    ":2: error: m::l::a: <mean>",
	} {
		f, _ := start(t, sensorsPlugin+model("m", "", "<sensor name='a' type='counter'><counter>\n"+settings+"</counter></sensor>"))
		f.Expect(want)
	}
	f, _ := start(t, model("m", "", `<sensor name="a" type="counter"/><sensor name="b" type="seismograph"/>`))
	f.Expect(`because the Sensors system is not running; add `+sensorsPlugin, `"seismograph" not loaded`)
}

func TestOneOfSeveralCopiesOfASystemRunsTheSensors(t *testing.T) {
	f, _ := start(t, model("first", sensorsPlugin, `<sensor name="a" type="counter"><topic>a</topic></sensor>`)+
		model("second", sensorsPlugin, `<sensor name="b" type="counter"><topic>b</topic></sensor>`))
	a, b := servertest.Listen[*msgs.Double](t, f, "/a"), servertest.Listen[*msgs.Double](t, f, "/b")
	f.Step(2)
	expect(t, b(), 1, 2)
	f.Request("/world/w/remove", &msgs.Entity{Name: "first", Type: msgs.Entity_MODEL})
	f.Step(2)
	expect(t, b(), 3, 4, 5) // the second system has taken the sensor over as it was
	expect(t, a(), 1, 2)
	servertest.Ask[*msgs.Empty](f, "/b/set_rate", &msgs.Double{Data: 100})
	f.Step(10)
	expect(t, b(), 10)
	f.Reset()
	f.Step(2)
	expect(t, a(), 1, 2)
	expect(t, b(), 1, 2)
	f.Expect("second: another Sensors system", "first: another Sensors system")
}

func TestAResetOfOneModelMakesOnlyItsSensorsAfresh(t *testing.T) {
	const one, other = `<sensor name="a" type="counter"><topic>a</topic></sensor>`, `<sensor name="b" type="counter"><topic>b</topic></sensor>`
	for _, world := range []string{
		sensorsPlugin + model("first", "", one) + model("second", "", other),
		model("first", sensorsPlugin, one) + model("second", "", other),
	} {
		f, _ := start(t, world)
		f.Step(2)
		a, b := servertest.Listen[*msgs.Double](t, f, "/a"), servertest.Listen[*msgs.Double](t, f, "/b")
		f.Request("/world/w/control/reset_model", &msgs.Entity{Name: "first"})
		expect(t, a(), 1)
		expect(t, b(), 3)
		f.Expect()
	}
}

// clumsy has no method that the simulator would call after Configure.
type clumsy struct{}

func (clumsy) Configure(*system.SensorSetup) error { return nil }
func (clumsy) PostUpdate(system.Step, *ecs.Store)  {}
func (clumsy) Close() error                        { return nil }
func (clumsy) PreUpdate(system.Step, *ecs.Store)   {}
func (clumsy) Update(system.Step, *ecs.Store)      {}
func (clumsy) Reset(system.Step, *ecs.Store)       {}

func TestAMethodThatIsNeverCalledIsReported(t *testing.T) {
	servertest.Start(t, server.Config{
		SDF: servertest.World(sensorsPlugin + model("m", "", `<sensor name="a" type="clumsy"/>`)),
		Register: func(r *system.Registry) {
			r.AddSensorType(system.SensorType{Name: "clumsy", New: func() system.Sensor { return clumsy{} }})
		},
	}).Expect(":1: warning: m::l::a: the method PostUpdate of the sensor type clumsy is never called, as it is not PostUpdate(system.Step, ecs.View)",
		"it is not Close()", "method PreUpdate", "method Update", "method Reset")
}
