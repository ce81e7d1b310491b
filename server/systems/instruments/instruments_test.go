package instruments_test

import (
	"crypto/sha256"
	"fmt"
	"strings"
	"testing"

	"google.golang.org/protobuf/proto"

	"github.com/pergola-sim/pergola/server"
	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/internal/servertest"
	"github.com/pergola-sim/pergola/server/msgs"
)

func TestWhatIsWrongOrIgnoredIsReported(t *testing.T) {
	for _, c := range []struct{ library, sensor, want string }{
		{"physics", sensor("s", "imu", origin, ""), `the Imu system is not running; add <plugin filename="gz-sim-imu-system" name="gz::sim::systems::Imu"/>`},
		{"imu", sensor("s", "imu", origin, "<angular_velocty/>"), "did you mean <angular_velocity>"},
		{"imu", sensor("s", "imu", origin, "<orientation_reference_frame><localization>GRAV_UP</localization></orientation_reference_frame>"), `"GRAV_UP" is ignored`},
		{"imu", sensor("s", "imu", origin, "<orientation_reference_frame><custom_rpy>1 0 0</custom_rpy></orientation_reference_frame>"), "parent_frame"},
		{"forcetorque", sensor("s", "force_torque", origin, ""), "not loaded: it is in a <link>"},
		{"contact", `<sensor name="s" type="contact"><contact><collision>x</collision></contact></sensor>`, `no such collision; it has ["c"]`},
		{"contact", `<sensor name="s" type="contact"/>`, "feels nothing"},
		{"contact", sensor("s", "contact", origin, "<collision>c</collision>"), "publishes on " + feelerTopic + "; move it into <contact>"},
		{"logical-camera", sensor("s", "logical_camera", origin, "<far>-1</far>"), "error: m::l::s: <far>"},
		{"logical-camera", sensor("s", "logical_camera", origin, "<horizontal_fov>60</horizontal_fov>"), "expected radians"},
		{"navsat", sensor("s", "navsat", origin, "<position_sensing><horizontal><noise><stddev>2</stddev></noise></horizontal></position_sensing>"), "222 km"},
		{"navsat", sensor("s", "navsat", origin, "<position_sensing><horizontal><noise><mean>x</mean></noise></horizontal></position_sensing>"), "error: m::l::s: <mean>"},
	} {
		f := start(t, globe("0", "0", "0", "0")+plugin(c.library, "")+body(origin, cube+c.sensor, static))
		f.Step(1)
		f.Expect(c.want)
	}
}

func TestASensorThatIsSpawnedRunsUntilItIsRemoved(t *testing.T) {
	f := start(t, plugin("contact", "")+ground)
	messages := servertest.Listen[*msgs.Contacts](t, f, feelerTopic)
	model := `<sdf version="1.11">` + body("0 0 0.5 0 0 0", cube+feeler("0"), "") + "</sdf>"
	f.Request("/world/w/create", &msgs.EntityFactory{From: &msgs.EntityFactory_Sdf{Sdf: model}})
	if f.Step(10); len(messages()) < 10 {
		t.Error("the new sensor missed a step")
	}
	f.Request("/world/w/remove", &msgs.Entity{Name: "m", Type: msgs.Entity_MODEL})
	if f.Step(10); len(messages()) > 0 || f.Bus().HasService(feelerTopic+"/set_rate") {
		t.Error("the sensor outlives its model")
	}
	f.Expect()
}

// crowd is jointed pairs of boxes that tumble on the ground, with every sensor, all noisy. It returns their topics too.
func crowd() (world string, topics []string) {
	const noise = `<noise type="gaussian"><stddev>1e-3</stddev><bias_stddev>1e-3</bias_stddev><dynamic_bias_stddev>1e-3</dynamic_bias_stddev>
		<dynamic_bias_correlation_time>1</dynamic_bias_correlation_time></noise>`
	const axes, look = "<x>" + noise + "</x><z>" + noise + "</z>", `<visual name="v"><geometry><box/></geometry></visual>`
	world = ground + globe("47", "8", "400", "0")
	for _, library := range strings.Fields("imu contact forcetorque navsat magnetometer altimeter air-pressure air-speed logical-camera sensors") {
		world += plugin(library, "")
	}
	for i := range 24 {
		add := func(kind, settings string) string {
			topic := fmt.Sprintf("/%s%d", kind, i)
			if topics = append(topics, topic); kind == "contact" {
				settings += "<topic>" + topic + "</topic>"
			}
			return fmt.Sprintf(`<sensor name=%q type=%[1]q><topic>%s</topic><update_rate>20</update_rate><%[1]s>%[3]s</%[1]s></sensor>`, kind, topic, settings)
		}
		sensors := add("imu", "<linear_acceleration>"+axes+"</linear_acceleration>") + add("contact", "<collision>c</collision>")
		if i < 2 {
			sensors += add("navsat", "<position_sensing><horizontal>"+noise+"</horizontal></position_sensing>") + add("magnetometer", axes) +
				add("altimeter", "<vertical_position>"+noise+"</vertical_position>") + add("air_pressure", "<pressure>"+noise+"</pressure>") +
				add("air_speed", "<pressure>"+noise+"</pressure>") + add("logical_camera", "<far>50</far>") +
				add("lidar", `<scan><horizontal><samples>1100</samples><max_angle>2</max_angle></horizontal>
					<vertical><samples>16</samples><max_angle>0.2</max_angle></vertical></scan><range><max>50</max></range>`+noise)
			topics = append(topics, fmt.Sprintf("/lidar%d/points", i))
		}
		world += fmt.Sprintf(`<model name="m%d"><pose>%d %d 0.8 0.%[1]d 0.1 0</pose><link name="a">%[4]s%[5]s</link>
			<link name="b"><pose>0 0 1.2 0 0 0</pose>%[4]s</link><joint name="j" type="revolute"><parent>a</parent><child>b</child>
			<axis><xyz>1 0 0</xyz></axis>%[6]s</joint></model>`, i, i%5*3, i/5*3, cube+look, sensors, add("force_torque", "<force>"+axes+"</force>"))
	}
	return world, topics
}

// digests is a hash of the links' state, and one of all the messages.
type digests struct{ state, messages string }

func runCrowd(t *testing.T, workers int, seed uint64) (run func() digests, f *servertest.Fixture) {
	t.Helper()
	world, topics := crowd()
	f = servertest.Start(t, server.Config{SDF: servertest.World(world), Workers: workers, Seed: seed})
	f.Expect()
	var inboxes []func() []proto.Message
	for _, topic := range topics {
		inboxes = append(inboxes, servertest.Listen[proto.Message](t, f, topic))
	}
	return func() digests {
		f.Step(400)
		state, messages := sha256.New(), sha256.New()
		for link := range component.Link.All(f.View()) {
			fmt.Fprintf(state, "%x %x", component.WorldPose(f.View(), link), component.Velocity.Of(f.View(), link))
		}
		for i, inbox := range inboxes {
			received := inbox()
			if len(received) == 0 {
				t.Errorf("nothing came on %s", topics[i])
			}
			for _, message := range received {
				data, err := proto.MarshalOptions{Deterministic: true}.Marshal(message)
				if err != nil {
					t.Fatal(err)
				}
				messages.Write(data)
			}
		}
		return digests{fmt.Sprintf("%x", state.Sum(nil)), fmt.Sprintf("%x", messages.Sum(nil))}
	}, f
}

func TestOneHashForAnyNumberOfWorkersAndAfterAReset(t *testing.T) {
	run, f := runCrowd(t, 1, 7)
	want := run()
	f.Reset()
	if got := run(); got != want {
		t.Errorf("after a reset got %v, want %v", got, want)
	}
	for _, workers := range []int{2, 8} {
		if run, _ := runCrowd(t, workers, 7); run() != want {
			t.Errorf("%d workers give another run than one", workers)
		}
	}
	run, _ = runCrowd(t, 1, 8)
	if got := run(); got.state != want.state || got.messages == want.messages {
		t.Error("another seed must change the noise and nothing else")
	}
}

func TestSensorsWithNoSubscriberAllocateNothing(t *testing.T) {
	world, _ := crowd()
	world = strings.ReplaceAll(world, "0.8 0.", "1000 0.") // in the air, as physics copies contacts
	// A second worker would start, and grow its buffers, at a step that depends on the machine.
	f := servertest.Start(t, server.Config{SDF: servertest.World(world), Workers: 1})
	f.Step(10)
	if allocations := testing.AllocsPerRun(2, func() { f.Step(50) }); allocations > 0 {
		t.Errorf("%g allocations in 50 steps", allocations)
	}
}
