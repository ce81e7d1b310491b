package transport

import (
	"errors"
	"fmt"
	"slices"
	"sync/atomic"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/pergola-sim/pergola/server/transport/internal/network"
)

var errAbstractType = errors.New("its message type must be a generated one, not an interface")

// Publisher sends messages of one type on one topic.
type Publisher[M proto.Message] struct{ outlet outlet }

// outlet is the part of a publisher that does not depend on its type parameter.
type outlet struct {
	node        *Node
	topic       string
	messageType protoreflect.MessageType
	// audience is nil when nobody listens. The slice is replaced, never changed.
	audience atomic.Pointer[[]*Subscription]
	// remote is nil off the network.
	remote atomic.Pointer[network.Publication]
	warned atomic.Bool
}

// Advertise returns a publisher of M on a topic. A topic may have many.
func Advertise[M proto.Message](node *Node, topicName string) (*Publisher[M], error) {
	return advertiseAs[M](node, topicName, typeOf[M]())
}

// AdvertiseType is Advertise for a type that is known only at run time, such as one from dynamicpb.
// Every message that is published must be of that type.
func AdvertiseType(node *Node, topicName string, messageType protoreflect.MessageType) (*Publisher[proto.Message], error) {
	return advertiseAs[proto.Message](node, topicName, messageType)
}

func advertiseAs[M proto.Message](node *Node, topicName string, messageType protoreflect.MessageType) (*Publisher[M], error) {
	name, err := fullName(topicName)
	if err != nil {
		return nil, fmt.Errorf("cannot advertise: %w", err)
	}
	p := &Publisher[M]{outlet{node: node, topic: name, messageType: messageType}}
	if p.outlet.messageType == nil {
		return nil, fmt.Errorf("cannot advertise %s: %w", name, errAbstractType)
	}
	add := func(t *topic) { t.publishers = append(t.publishers, &p.outlet) }
	if err := node.bus.join(node, &p.outlet, name, add); err != nil {
		return nil, fmt.Errorf("cannot advertise %s: %w", name, err)
	}
	return p, nil
}

// Topic returns the topic's full name.
func (p *Publisher[M]) Topic() string { return p.outlet.topic }

// HasSubscribers reports whether a message would reach anyone, in any process.
// It is cheap enough to ask at every step, before a message is built.
func (p *Publisher[M]) HasSubscribers() bool {
	return p.outlet.audience.Load() != nil || p.outlet.remote.Load().Wanted()
}

// Publish queues message for every subscriber and returns at once.
// The message must not be changed afterwards.
func (p *Publisher[M]) Publish(message M) {
	if audience := p.outlet.audience.Load(); audience != nil {
		for _, s := range *audience {
			s.offer(message)
		}
	}
	if remote := p.outlet.remote.Load(); remote.Wanted() {
		p.outlet.send(remote, message)
	}
}

// Close withdraws the publisher. What it has published is still delivered.
func (p *Publisher[M]) Close() {
	bus := p.outlet.node.bus
	bus.mu.Lock()
	defer bus.mu.Unlock()
	p.outlet.withdraw()
}

func (o *outlet) withdraw() {
	o.setAudience(nil)
	o.unshare()
	o.node.bus.leave(o.node, o, o.topic, func(t *topic) {
		t.publishers = slices.DeleteFunc(t.publishers, func(other *outlet) bool { return other == o })
	})
}

func (o *outlet) setAudience(audience []*Subscription) {
	if len(audience) == 0 {
		o.audience.Store(nil)
		return
	}
	o.audience.Store(&audience)
}
