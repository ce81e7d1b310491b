package topics

import (
	"context"
	"slices"
	"strings"
	"sync"

	"google.golang.org/protobuf/proto"

	"github.com/pergola-sim/pergola/app/plugin"
	"github.com/pergola-sim/pergola/server/msgs/msgtext"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/transport"
)

// EchoRequested asks that a topic's messages be shown.
type EchoRequested struct {
	Topic string
	// Taken keeps a second listener from acting too.
	Taken *bool
}

// PlotRequested asks that a field of a topic be plotted.
type PlotRequested struct {
	Topic, Field string
	Taken        *bool
}

// GUIEvent implements plugin.Event.
func (EchoRequested) GUIEvent() {}

// GUIEvent implements plugin.Event.
func (PlotRequested) GUIEvent() {}

// Published lists the topics that somebody publishes, each once, without those that carry introspection.
func Published(bus *transport.Bus) []transport.TopicInfo {
	listed := slices.DeleteFunc(bus.Topics(), func(topic transport.TopicInfo) bool {
		return topic.Publishers == 0 || strings.HasPrefix(topic.Name, "/introspection/")
	})
	return slices.CompactFunc(listed, func(a, b transport.TopicInfo) bool { return a.Name == b.Name })
}

// ShortType drops the package from the name of one of Gazebo's messages.
func ShortType(name string) string { return strings.TrimPrefix(name, "gz.msgs.") }

// Types returns a function that gives the message types of `pergola topic`. The first call reads files,
// so it belongs off the UI thread.
func Types(host plugin.Host) func() *msgtext.Catalog {
	return sync.OnceValue(func() *msgtext.Catalog {
		return msgtext.Load(host.Getenv, func(p problem.Problem) { host.Do(func() { host.Report(p) }) })
	})
}

// Complete gives a message from another process the fields that the program's own type lacks.
func Complete(types func() *msgtext.Catalog, message proto.Message) proto.Message {
	if len(message.ProtoReflect().GetUnknown()) > 0 {
		message, _ = types().Complete(message) // Failing that, it is as it was.
	}
	return message
}

// NewNode returns a node whose callbacks keep off the UI thread, for topics that may come at every step.
func NewNode(host plugin.Host) *transport.Node {
	node := host.Node().Bus().NewNode()
	node.PreferLocal()
	host.OnClose(node.Close)
	return node
}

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
