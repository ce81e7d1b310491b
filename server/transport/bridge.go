package transport

import (
	"sync"

	"google.golang.org/protobuf/proto"

	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/transport/internal/discovery"
	"github.com/pergola-sim/pergola/server/transport/internal/network"
)

// bridge joins a bus to other processes.
type bridge struct {
	*network.Endpoint
	// node makes the calls that come from outside. Its callbacks encode and decode
	// replies, in order, so that neither a provider nor the locked bus waits for that.
	node    *Node
	stop    chan struct{}
	working sync.WaitGroup
	types   typeCache
}

// JoinNetwork connects the bus's topics and services, present and future, with those
// of other processes that speak gz-transport, until Close. getenv supplies GZ_PARTITION,
// GZ_IP and the like; usually it is os.Getenv. Unless GZ_IP says otherwise, only
// this host can connect.
//
// It waits for nobody. If the network cannot be used, the bus reports one warning
// and goes on working within the process, and the result is false.
func (b *Bus) JoinNetwork(getenv func(string) string) (joined bool) {
	settings, problems := discovery.ReadSettings(getenv, func(name string) bool {
		_, err := fullName(name)
		return err == nil
	})
	if err := b.attach(settings); err != nil {
		problems.Add(problem.Place{}.Warningf("topics and services cannot reach other processes: %v", err).
			Advise("check that the network is up, and that nothing else has taken UDP ports %d and %d", settings.TopicPort, settings.ServicePort))
	}
	problem.Reporter(b.report).All(problems)
	return b.bridge.Load() != nil
}

func (b *Bus) attach(settings discovery.Settings) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.bridge.Load() != nil {
		return nil
	}
	endpoint, err := network.Open(settings, b.report, b.changes.notify)
	if err != nil {
		return err
	}
	br := &bridge{Endpoint: endpoint, node: b.NewNodeWithInbox(NewInbox()), stop: make(chan struct{})}
	br.working.Go(func() { br.node.inbox.serve(br.stop) })
	b.bridge.Store(br)
	for _, t := range b.topics {
		t.share(br)
	}
	for _, s := range b.services {
		s.share(br)
	}
	return nil
}

// Close leaves the network, if the bus has joined it. The messages, requests and replies
// already sent are delivered first; a peer that does not read them is given two seconds.
// Calls that still wait for another process fail. Within the process the bus goes on working.
func (b *Bus) Close() {
	br := b.detach()
	if br == nil {
		return
	}
	close(br.stop)
	br.working.Wait()
	br.node.inbox.Drain() // the last replies to other processes
	br.Close()
	br.node.inbox.Drain() // the failures of our own calls
	br.node.Close()
	b.changes.notify()
}

func (b *Bus) detach() *bridge {
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, t := range b.topics {
		for _, o := range t.publishers {
			o.unshare()
		}
		for _, s := range t.subscribers {
			s.unshare()
		}
	}
	for _, s := range b.services {
		s.unshare()
	}
	return b.bridge.Swap(nil)
}

// share puts on the network the topic's ends that are not there yet. The bus must be locked.
func (t *topic) share(br *bridge) {
	if br == nil {
		return
	}
	for _, o := range t.publishers {
		if o.remote.Load() == nil {
			o.remote.Store(br.Advertise(t.name, typeName(o.messageType)))
		}
	}
	for _, s := range t.subscribers {
		if s.remote.Load() == nil {
			s.remote.Store(br.Subscribe(t.name, typeName(s.messageType), func(messageType string, payload []byte) {
				s.receive(br, messageType, payload)
			}))
		}
	}
}

func (o *outlet) unshare() {
	if remote := o.remote.Swap(nil); remote != nil {
		remote.Close()
	}
}

func (s *Subscription) unshare() {
	if remote := s.remote.Swap(nil); remote != nil {
		remote.Close()
	}
}

// send encodes a message, once for all the other processes.
func (o *outlet) send(remote *network.Publication, message proto.Message) {
	payload, err := proto.Marshal(message)
	if err == nil {
		remote.Send(payload)
	} else if !o.warned.Swap(true) {
		o.node.bus.report(problem.Place{}.Warningf("a message on %s cannot be sent to other processes: %v", o.topic, err))
	}
}

// receive takes a message from another process.
func (s *Subscription) receive(br *bridge, messageType string, payload []byte) {
	if s.node.prefersLocal.Load() && s.fedLocally.Load() {
		return
	}
	message, err := br.types.decode(s.messageType, messageType, payload)
	if err == nil {
		s.offer(message)
	} else if !s.warned.Swap(true) {
		s.node.bus.report(problem.Place{}.Warningf("a malformed message from another process on %s is dropped: %v", s.topic, err))
	}
}
