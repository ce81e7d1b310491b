package comms

import (
	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/system"
	"github.com/pergola-sim/pergola/server/transport"
)

// endpoint is the CommsEndpoint system: what is sent to its address comes out on its topic.
type endpoint struct {
	Address string `sdf:",required"`
	Topic   string `sdf:",required"`
	Broker  services

	setup *system.Setup
	asked bool
}

func (e *endpoint) Configure(setup *system.Setup) error {
	if _, err := setup.Model(); err != nil {
		return err
	}
	e.setup, e.Broker = setup, defaultServices()
	if err := setup.Params.Decode(e); err != nil {
		return err
	}
	system.On(setup.Events, func(started brokerStarted) {
		if started.BindService == e.Broker.BindService {
			e.bind()
		}
	})
	if setup.Node.Bus().HasService(e.Broker.BindService) {
		e.bind()
	}
	return nil
}

// PreUpdate tries even if no broker has started, so as to tell the user.
func (e *endpoint) PreUpdate(system.Step, *ecs.Store) {
	if !e.asked {
		e.bind()
	}
}

func (e *endpoint) bind() {
	e.asked = true
	request := &msgs.StringMsg_V{Data: []string{e.Address, component.ScopedName(e.setup.Entities, e.setup.Entity), e.Topic}}
	transport.CallAsync(e.setup.Node, e.Broker.BindService, request, func(_ *msgs.Boolean, err error) {
		if err != nil {
			e.setup.Report(problem.Place{}.Warningf("the address %q is not bound: %v", e.Address, err).
				Advise("the world needs PerfectComms, RFComms or AcousticComms, and each model its own address"))
		}
	})
}

func (e *endpoint) Close() {
	if e.asked && e.setup.Node.Bus().HasService(e.Broker.UnbindService) {
		transport.CallAsync(e.setup.Node, e.Broker.UnbindService, &msgs.StringMsg_V{Data: []string{e.Address, e.Topic}}, func(*msgs.Empty, error) {})
	}
}
