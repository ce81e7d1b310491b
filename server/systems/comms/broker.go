// Package comms simulates links between robots. A broker in the world, which is one of
// PerfectComms, RFComms and AcousticComms, carries packets between the addresses that
// CommsEndpoint systems bind to models.
package comms

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"google.golang.org/protobuf/proto"

	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/server/system"
	"github.com/pergola-sim/pergola/server/systems/internal/port"
	"github.com/pergola-sim/pergola/server/transport"
)

// Register offers the systems under Gazebo's names.
func Register(registry *system.Registry) {
	offer := func(library, name string, create func() system.System) {
		registry.AddSystem(system.Definition{Filename: "gz-sim-" + library + "-system", Name: "gz::sim::systems::" + name, New: create})
	}
	offer("comms-endpoint", "CommsEndpoint", func() system.System { return &endpoint{} })
	offer("perfect-comms", "PerfectComms", func() system.System { return &broker{medium: perfect{}} })
	offer("rf-comms", "RFComms", func() system.System { return &broker{medium: &radio{}} })
	offer("acoustic-comms", "AcousticComms", func() system.System { return &broker{medium: &water{}} })
}

// mostInFlight bounds the memory that packets take.
const mostInFlight = 100_000

// medium decides what becomes of packets.
type medium interface {
	configure(*system.Setup) error
	// carry is asked at each step until the packet is no longer travelling.
	carry(p *packet, from, to *station, now time.Duration) fate
}

type fate int

const (
	travelling fate = iota
	delivered
	lost
)

type packet struct {
	frame *msgs.Dataframe
	// age is the time since the start of the step in which the packet left its origin.
	age    time.Duration
	origin spatial.Vec3
}

// station is a bound address.
type station struct {
	modelName string
	model     ecs.Entity
	position  spatial.Vec3
	outlets   []*transport.Publisher[*msgs.Dataframe]

	// sent and received belong to the radio, and busyUntil to the water.
	sent, received budget
	busyUntil      float64
}

// services is the <broker> element, which brokers and endpoints must agree on.
type services struct {
	BindService, UnbindService string
}

func defaultServices() services { return services{"/broker/bind", "/broker/unbind"} }

// brokerStarted is the event at which endpoints bind.
type brokerStarted struct{ services }

// broker has no Reset: made afresh, it has the endpoints bind again.
type broker struct {
	Broker struct {
		services
		MessagesTopic string
	}

	setup    *system.Setup
	medium   medium
	stations map[string]*station
	packets  []packet
	// clock is the simulated time that has passed, which never goes back.
	clock            time.Duration
	crowd, addresses port.Guard
}

func (b *broker) Configure(setup *system.Setup) error {
	b.setup, b.stations = setup, map[string]*station{}
	b.Broker.services, b.Broker.MessagesTopic = defaultServices(), "/broker/msgs"
	if setup.Params.Decode(b) != nil || b.medium.configure(setup) != nil {
		return nil //nolint:nilerr // the reader has the errors
	}
	port.Inert(setup.Params, "since packets move once in each step of the world", "step_size")
	port.Check(setup.Params, "broker", transport.ServeNow(setup.Node, b.Broker.BindService, b.bind))
	port.Serve(setup, "broker", b.Broker.UnbindService, b.unbind)
	port.Subscribe(setup, "broker", b.Broker.MessagesTopic, func(frame *msgs.Dataframe) {
		if b.crowd.Admit(len(b.packets) < mostInFlight, setup.Report, b.Broker.MessagesTopic, "too many packets are on their way") {
			b.packets = append(b.packets, packet{frame: proto.CloneOf(frame)})
		}
	})
	system.Emit(setup.Events, brokerStarted{b.Broker.services})
	return nil
}

func (b *broker) bind(request *msgs.StringMsg_V) (*msgs.Boolean, error) {
	words := request.GetData()
	if len(words) != 3 {
		return nil, errors.New("to bind, give an address, a model and a topic")
	}
	address, model, topic := words[0], words[1], words[2]
	s := cmp.Or(b.stations[address], &station{modelName: model})
	if s.modelName != model {
		return nil, fmt.Errorf("the address %q belongs to %s", address, s.modelName)
	}
	s.closeOutlet(topic)
	outlet, err := transport.Advertise[*msgs.Dataframe](b.setup.Node, topic)
	if err != nil {
		return nil, err
	}
	s.outlets, b.stations[address] = append(s.outlets, outlet), s
	return &msgs.Boolean{Data: true}, nil
}

func (b *broker) unbind(request *msgs.StringMsg_V) *msgs.Empty {
	words := request.GetData()
	if len(words) != 2 {
		b.setup.Report(problem.Place{}.Warningf("a request to %s was ignored", b.Broker.UnbindService).Advise("give an address and a topic"))
	} else if s := b.stations[words[0]]; s != nil {
		if s.closeOutlet(words[1]); len(s.outlets) == 0 {
			delete(b.stations, words[0])
		}
	}
	return &msgs.Empty{}
}

func (s *station) closeOutlet(topic string) {
	at := slices.IndexFunc(s.outlets, func(outlet *transport.Publisher[*msgs.Dataframe]) bool {
		return strings.Trim(outlet.Topic(), "/") == strings.Trim(topic, "/")
	})
	if at >= 0 {
		s.outlets[at].Close()
		s.outlets = slices.Delete(s.outlets, at, at+1)
	}
}

// locate returns the station of an address, with its position now, or nil if it is on no model.
func (b *broker) locate(r ecs.Reader, address string) *station {
	s := b.stations[address]
	if s == nil {
		return nil
	}
	if !r.View().Exists(s.model) {
		if s.model = component.FindAnywhere(r, component.Model, s.modelName); s.model == ecs.None {
			return nil
		}
	}
	s.position = component.WorldPose(r, s.model).Position
	return s
}

func (b *broker) PreUpdate(step system.Step, store *ecs.Store) {
	if step.Paused {
		return
	}
	b.clock += step.Dt
	underWay := b.packets[:0]
	for i := range b.packets {
		if p := &b.packets[i]; b.move(p, step, store) == travelling {
			underWay = append(underWay, *p)
		}
	}
	clear(b.packets[len(underWay):])
	b.packets = underWay
}

func (b *broker) move(p *packet, step system.Step, store *ecs.Store) fate {
	from, to := b.locate(store, p.frame.GetSrcAddress()), b.locate(store, p.frame.GetDstAddress())
	if !b.addresses.Admit(from != nil && to != nil, b.setup.Report, b.Broker.MessagesTopic, "one of its addresses is not bound to a model") {
		return lost
	}
	if p.age == 0 {
		p.origin, p.frame.Header = from.position, cmp.Or(p.frame.Header, &msgs.Header{})
		p.frame.Header.Stamp = msgs.NewTime(step.SimTime - step.Dt)
	}
	p.age += step.Dt
	outcome := b.medium.carry(p, from, to, b.clock)
	if outcome == delivered {
		for _, outlet := range to.outlets {
			outlet.Publish(p.frame)
		}
	}
	return outcome
}

// perfect delivers everything at once.
type perfect struct{}

func (perfect) configure(*system.Setup) error { return nil }

func (perfect) carry(*packet, *station, *station, time.Duration) fate { return delivered }
