package system

import (
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/transport"
	"github.com/pergola-sim/pergola/server/xmlfile"
)

// SensorType tells the server how to make the sensors of one type.
type SensorType struct {
	// Name is what a file writes in <sensor type="NAME">, or in <sensor type="custom" gz:type="NAME">.
	Name string
	// Aliases are other names for the type.
	Aliases []string
	// Topic is the last part of the topic of a sensor that has no <topic>. The default is Name.
	Topic string
	// System is the system that runs these sensors. Leave it out for the Sensors system.
	System Owner
	// New is nil if the system makes the sensors by its own means, as Sensors does cameras.
	New func() Sensor
}

// Owner is the filename and the name by which a <plugin> asks for a system.
type Owner struct{ Filename, Name string }

// Sensor is one <sensor>. Its Configure says what it publishes, with [AddOutput]. The
// simulator keeps the <update_rate>, names the topics, fills in the headers, and measures
// only what has a subscriber.
//
// A sensor that must see every step, to add something up, is also a [PostUpdater]: that is
// called before it measures, and not while the world is paused. It may be a [Closer]. A reset
// makes it afresh. One that panics is switched off and reported, and the others run on.
type Sensor interface {
	// Configure is called once. The sensor is not loaded if it returns an error, or
	// if reading its settings gave one.
	Configure(*SensorSetup) error
}

// SensorSetup is what a sensor is given to work with. It may keep any of it.
type SensorSetup struct {
	// Entity is the sensor. Its parent is a link or a joint.
	Entity ecs.Entity
	// Name is the scoped name, such as "rover::mast::sonar". FrameID is the frame that
	// the headers name: <gz_frame_id>, or else Name.
	Name, FrameID string
	// Params reads the child of <sensor> that is named for its type: <NAME> or <gz:NAME>. After
	// Configure, bad values are reported with their lines, and so is any setting never read.
	Params   *xmlfile.Reader
	Entities *ecs.Store
	// Node is for what the sensor listens to. Its callbacks run between steps.
	Node *transport.Node
	// Report tells the user of a problem. One with no place gets the sensor's.
	Report  problem.Reporter
	Options Options

	// Noise reads a <noise> element, which may be missing, as in setup.Noise(setup.Params.Child("noise")).
	Noise func(*xmlfile.Reader) Noise

	// Topic is what the outputs' topics begin with. Configure may change it.
	Topic string
	// Outputs is filled by [AddOutput].
	Outputs []SensorOutput
}

// Noise spoils measurements as a <noise> element says. What it adds comes from the
// run's seed, the sensor's name and the simulated time, so that a run repeats.
type Noise interface {
	// Apply returns a true value as the sensor reads it.
	Apply(value float64) float64
	// Variance is that of the white noise, for messages that state it.
	Variance() float64
}

// SensorOutput is a topic of a sensor. Make one with [AddOutput].
type SensorOutput struct {
	Suffix  string
	Type    protoreflect.MessageType
	Measure func(Step, ecs.View) proto.Message
}

// AddOutput gives a sensor a topic: its own, followed by a suffix such as "" or "/points".
// When the sensor is due and the topic has a subscriber, measure returns a new message, or
// nil if there is nothing to say. If the message's header is left out, it is filled in.
func AddOutput[M proto.Message](setup *SensorSetup, suffix string, measure func(Step, ecs.View) M) {
	var none M
	setup.Outputs = append(setup.Outputs, SensorOutput{
		Suffix:  suffix,
		Type:    none.ProtoReflect().Type(),
		Measure: func(step Step, view ecs.View) proto.Message { return measure(step, view) },
	})
}

// AddSensorType offers a type of sensor.
func (r *Registry) AddSensorType(kind SensorType) {
	if kind.System == (Owner{}) {
		kind.System = Owner{"gz-sim-sensors-system", "gz::sim::systems::Sensors"}
	}
	if kind.Topic == "" {
		kind.Topic = kind.Name
	}
	put(&r.sensors, kind.Name, kind)
	for _, alias := range kind.Aliases {
		put(&r.sensors, alias, kind)
	}
}
