package actuator

import (
	"cmp"
	"math"

	"google.golang.org/protobuf/proto"

	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/system"
	"github.com/pergola-sim/pergola/server/transport"
)

// Target is the last number that a system was sent. It is always finite.
type Target struct {
	Value   float64
	initial float64
	topic   string
	report  problem.Reporter
	// refusing keeps a stream of bad messages from being reported one by one.
	refusing bool
}

// Reset returns to the value from before the first message.
func (t *Target) Reset() { t.Value, t.refusing = t.initial, false }

// Listen starts at an initial value and follows the gz.msgs.Double messages on a topic.
func (t *Target) Listen(setup *system.Setup, topic string, initial float64) error {
	return listen(t, setup, topic, initial, func(m *msgs.Double) { t.set(m.GetData()) })
}

// Source describes where a controller's target comes from unless its parameters say otherwise.
type Source struct {
	// Kind ends the default topic.
	Kind string
	// Topic, if given, is the whole default topic.
	Topic   string
	Initial float64
	// Field picks the list that the controller reads in a gz.msgs.Actuators message.
	Field func(*msgs.Actuators) []float64
}

// Configure is Listen for a controller, which has the parameters <topic>, <sub_topic>,
// <use_actuator_msg> and <actuator_number>.
func (t *Target) Configure(setup *system.Setup, joints *Joints, source Source) error {
	params := setup.Params
	shared := params.Bool("use_actuator_msg", false)
	if shared && !params.Has("actuator_number") {
		params.Report(params.Place("use_actuator_msg").Warningf("<use_actuator_msg> is ignored without an <actuator_number>").
			Advise("add the index of this joint in the message"))
		shared = false
	}
	if !shared {
		Ignore(params, "<use_actuator_msg>", "actuator_number")
		return t.Listen(setup, chosenTopic(setup, joints, cmp.Or(source.Topic, joints.Topic(source.Kind))), source.Initial)
	}
	index := Index(params, "actuator_number")
	return listen(t, setup, chosenTopic(setup, joints, "/actuators"), source.Initial, func(m *msgs.Actuators) {
		if values := source.Field(m); index < len(values) {
			t.set(values[index])
		} else {
			t.refuse(problem.Place{}.Warningf("a command on %s was ignored: <actuator_number> is %d, but it has only %d values", t.topic, index, len(values)))
		}
	})
}

func chosenTopic(setup *system.Setup, joints *Joints, topic string) string {
	if sub := setup.Params.String("sub_topic", ""); sub != "" {
		topic = "/model/" + joints.model + "/" + sub
	}
	return setup.Params.String("topic", topic)
}

func listen[M proto.Message](t *Target, setup *system.Setup, topic string, initial float64, receive func(M)) error {
	*t = Target{Value: initial, initial: initial, topic: topic, report: setup.Report}
	return Subscribe(setup, "topic", topic, receive)
}

func (t *Target) set(value float64) {
	if math.IsNaN(value) || math.IsInf(value, 0) {
		t.refuse(problem.Place{}.Warningf("a command of %v on %s was ignored", value, t.topic).Advise("send a finite number"))
		return
	}
	t.Value, t.refusing = value, false
}

func (t *Target) refuse(p problem.Problem) {
	if !t.refusing {
		t.report(p)
	}
	t.refusing = true
}

// Subscribe listens on a topic, after mending its name as Gazebo does. An error points
// at the parameter that sets the topic, if it is there.
func Subscribe[M proto.Message](setup *system.Setup, parameter, topic string, receive func(M)) error {
	name, err := mend(setup, parameter, topic)
	if err == nil {
		_, err = transport.Subscribe(setup.Node, name, receive)
	}
	return err
}

// Advertise is the counterpart of [Subscribe].
func Advertise[M proto.Message](setup *system.Setup, parameter, topic string) (*transport.Publisher[M], error) {
	name, err := mend(setup, parameter, topic)
	if err != nil {
		return nil, err
	}
	return transport.Advertise[M](setup.Node, name)
}

func mend(setup *system.Setup, parameter, topic string) (string, error) {
	name, ok := transport.RepairName(topic)
	if !ok {
		return "", setup.Params.Place(parameter).Errorf("%q cannot be the name of a topic", topic).
			Advise("use letters, digits, _ and single slashes")
	}
	return name, nil
}
