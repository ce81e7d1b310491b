package topics

import (
	"context"
	"sync"

	"google.golang.org/protobuf/proto"

	"github.com/pergola-sim/pergola/app/plugin"
	"github.com/pergola-sim/pergola/server/msgs/msgtext"
	"github.com/pergola-sim/pergola/server/transport"
)

// Sampler finds the fields of topics.
type Sampler struct {
	host  plugin.Host
	node  *transport.Node
	types func() *msgtext.Catalog
	// waiting holds the subscriptions that have had no message yet.
	waiting map[string]*transport.Subscription
}

// NewSampler returns a sampler that belongs to the UI thread.
func NewSampler(host plugin.Host) *Sampler {
	return &Sampler{host: host, node: NewNode(host), types: Types(host), waiting: map[string]*transport.Subscription{}}
}

// Sample has found called on the UI thread with a blank message of the topic's type, if that is
// known, and then with the next message that is published, which shows what its lists hold.
func (s *Sampler) Sample(topic transport.TopicInfo, found func(message proto.Message, isBlank bool)) {
	s.Stop(topic.Name)
	var first sync.Once
	var subscription *transport.Subscription
	subscription, _ = transport.Subscribe(s.node, topic.Name, func(message proto.Message) { // The name is that of a topic.
		first.Do(func() {
			message = Complete(s.types, message)
			s.host.Do(func() {
				if s.waiting[topic.Name] == subscription {
					s.Stop(topic.Name)
					found(message, false)
				}
			})
		})
	})
	s.waiting[topic.Name] = subscription
	s.host.Go(func(context.Context) {
		if blank, err := s.types().Parse(topic.Type, ""); err == nil {
			s.host.Do(func() {
				if s.waiting[topic.Name] == subscription {
					found(blank, true)
				}
			})
		}
	})
}

// Stop gives up waiting for a topic's message.
func (s *Sampler) Stop(topic string) {
	if subscription := s.waiting[topic]; subscription != nil {
		subscription.Close()
	}
	delete(s.waiting, topic)
}
