// Package triggeredpublisher is the TriggeredPublisher system, which answers a message
// that fits a pattern by publishing others and by calling services.
package triggeredpublisher

import (
	"time"

	"google.golang.org/protobuf/proto"

	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/system"
	"github.com/pergola-sim/pergola/server/systems/internal/actuator"
	"github.com/pergola-sim/pergola/server/systems/internal/port"
	"github.com/pergola-sim/pergola/server/transport"
	"github.com/pergola-sim/pergola/server/xmlfile"
)

// Register offers the system under Gazebo's names.
func Register(registry *system.Registry) {
	registry.AddSystem(system.Definition{
		Filename: "gz-sim-triggered-publisher-system",
		Name:     "gz::sim::systems::TriggeredPublisher",
		New:      func() system.System { return &trigger{} },
	})
}

// mostDelayed bounds the memory of a trigger that feeds itself.
const mostDelayed = 100_000

type trigger struct {
	setup    *system.Setup
	matchers []matcher
	outputs  []output
	services []*service
	delay    time.Duration

	// clock is the simulated time that has passed, which never goes back, and due holds times on it.
	clock time.Duration
	due   []time.Duration
	guard port.Guard
}

type output struct {
	publisher *transport.Publisher[proto.Message]
	message   proto.Message
}

func (t *trigger) Configure(setup *system.Setup) error {
	params := setup.Params
	var settings struct {
		Delay int32 `sdf:"delay_ms,nonnegative"`
	}
	if err := params.Decode(&settings); err != nil {
		return err
	}
	t.setup, t.delay = setup, time.Duration(settings.Delay)*time.Millisecond
	if !params.Has("input") || !params.Has("output") && !params.Has("service") {
		return problem.Place{}.Errorf("a TriggeredPublisher needs an <input>, and an <output> or a <service>")
	}
	for _, element := range params.Children("output") {
		port.Check(element, "", t.addOutput(element))
	}
	for _, element := range params.Children("service") {
		port.Check(element, "", t.addService(element))
	}
	input := params.Child("input")
	port.Check(input, "", t.listen(input))
	return nil
}

// end is the attributes of an <input> or an <output>.
type end struct {
	Type  string `sdf:",attr,required"`
	Topic string `sdf:",attr,required"`
}

func (t *trigger) addOutput(element *xmlfile.Reader) error {
	var to end
	if element.Decode(&to) != nil {
		return nil //nolint:nilerr // the reader has the errors
	}
	message, err := parse(to.Type, element.String("", ""))
	if err != nil {
		return err
	}
	publisher, err := transport.AdvertiseType(t.setup.Node, port.Repaired(to.Topic), message.ProtoReflect().Type())
	if err == nil {
		t.outputs = append(t.outputs, output{publisher, message})
	}
	return err
}

func (t *trigger) listen(input *xmlfile.Reader) error {
	var from end
	if input.Decode(&from) != nil {
		return nil //nolint:nilerr // the reader has the errors
	}
	receive := func(message proto.Message) { t.receive(from.Topic, message) }
	matches := input.Children("match")
	kind, err := findType(from.Type)
	if err != nil && len(matches) > 0 {
		return err
	}
	if err != nil {
		// With nothing to compare, the name of the type is enough.
		name := fullName(from.Type)
		return actuator.Subscribe(t.setup, "input", from.Topic, func(message proto.Message) {
			if message.ProtoReflect().Descriptor().FullName() == name {
				receive(message)
			}
		})
	}
	for _, element := range matches {
		m, err := readMatcher(element, kind)
		port.Check(element, "", err)
		t.matchers = append(t.matchers, m)
	}
	_, err = transport.SubscribeType(t.setup.Node, port.Repaired(from.Topic), kind, receive)
	return err
}

func (t *trigger) receive(topic string, message proto.Message) {
	for i := range t.matchers {
		if !t.matchers[i].matches(message.ProtoReflect()) {
			return
		}
	}
	if t.delay == 0 {
		t.fire()
	} else if t.guard.Admit(len(t.due) < mostDelayed, t.setup.Report, topic, "too many others are waiting out <delay_ms>") {
		t.due = append(t.due, t.clock+t.delay)
	}
}

func (t *trigger) fire() {
	for _, out := range t.outputs {
		out.publisher.Publish(out.message)
	}
	for _, s := range t.services {
		s.call(t.setup)
	}
}

func (t *trigger) PreUpdate(step system.Step, _ *ecs.Store) {
	for t.clock += step.Dt; len(t.due) > 0 && t.due[0] <= t.clock; t.due = t.due[1:] {
		t.fire()
	}
	for _, s := range t.services {
		s.watch(t.setup)
	}
}

func (t *trigger) Reset(system.Step, *ecs.Store) { t.due, t.guard = nil, port.Guard{} }
