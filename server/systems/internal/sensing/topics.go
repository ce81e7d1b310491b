package sensing

import (
	"errors"
	"fmt"
	"path"
	"strconv"
	"strings"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/system"
	"github.com/pergola-sim/pergola/server/transport"
)

// ScopedTopic returns /world/W/model/M/link/L/sensor/S, with which a sensor's topics begin if it has no <topic>.
func ScopedTopic(entities ecs.Reader, sensor ecs.Entity) string {
	parts := []string{"/world", component.Name.Of(entities, component.WorldEntity(entities))}
	for _, e := range component.Path(entities, sensor) {
		label := "sensor"
		switch {
		case component.Model.Has(entities, e):
			label = "model"
		case component.Link.Has(entities, e):
			label = "link"
		case component.Joint.Has(entities, e):
			label = "joint"
		}
		parts = append(parts, label, component.Name.Of(entities, e))
	}
	return strings.Join(parts, "/")
}

// RepairTopic makes a topic's full name out of what a file says.
func RepairTopic(topic string) (string, error) {
	repaired, ok := transport.RepairName(topic)
	if !ok {
		return "", fmt.Errorf("%.80q cannot be made the name of a topic", topic)
	}
	return path.Join("/", repaired), nil
}

// ServeRate offers TOPIC/set_rate, and returns what withdraws it, which is never nil.
func ServeRate(node *transport.Node, topic string, schedule *Schedule, report problem.Reporter) (withdraw func(), err error) {
	service := topic + "/set_rate"
	err = transport.Serve(node, service, func(rate *msgs.Double, reply func(*msgs.Empty)) {
		if err := schedule.setRate(rate.GetData()); err != nil {
			report(problem.Place{}.Warningf("%s: %v", service, err))
		}
		reply(&msgs.Empty{})
	})
	switch {
	case err == nil:
		return func() { node.StopServing(service) }, nil
	case errors.Is(err, transport.ErrServiceTaken):
		report(problem.Place{}.Warningf("another sensor also publishes on %s, so their messages are mixed", topic).
			Advise("give each its own <topic>, or none"))
		err = nil
	}
	return func() {}, err
}

// output is a sensor's topic, and the count of its messages.
type output struct {
	system.SensorOutput
	publisher *transport.Publisher[proto.Message]
	// header is nil if the type has no gz.msgs.Header.
	header protoreflect.FieldDescriptor
	sent   uint64
}

func openOutput(node *transport.Node, base string, wanted system.SensorOutput) (*output, error) {
	topic, err := RepairTopic(base + wanted.Suffix)
	if err != nil {
		return nil, err
	}
	o := &output{SensorOutput: wanted}
	field := wanted.Type.Descriptor().Fields().ByName("header")
	if field != nil && !field.IsList() && field.Message() == (&msgs.Header{}).ProtoReflect().Descriptor() {
		o.header = field
	}
	o.publisher, err = transport.AdvertiseType(node, topic, wanted.Type)
	return o, err
}

func (o *output) publish(step system.Step, view ecs.View, frameID string) {
	message := o.Measure(step, view)
	if message == nil {
		return
	}
	fields := message.ProtoReflect()
	if !fields.IsValid() {
		return
	}
	if o.header != nil && !fields.Has(o.header) {
		header := msgs.NewHeader(step.SimTime, frameID)
		header.Add("seq", strconv.FormatUint(o.sent, 10))
		fields.Set(o.header, protoreflect.ValueOfMessage(header.ProtoReflect()))
	}
	o.sent++
	o.publisher.Publish(message)
}
