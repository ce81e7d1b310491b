// Package topics holds what the plugins that list, show and plot topics have in common.
package topics

import (
	"slices"
	"strings"
	"sync"

	"google.golang.org/protobuf/proto"

	"github.com/pergola-sim/pergola/app/plugin"
	"github.com/pergola-sim/pergola/server/msgs/msgtext"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/transport"
	"github.com/pergola-sim/pergola/server/xmlfile"
)

// Publishing returns the names of the topics on which messages like an example are published.
func Publishing(bus *transport.Bus, example proto.Message) (names []string) {
	for _, topic := range bus.Topics() {
		if topic.Type == string(proto.MessageName(example)) && topic.Publishers > 0 {
			names = append(names, topic.Name)
		}
	}
	return names
}

// Subscribed returns the names of the topics on which something listens for messages like an example.
func Subscribed(bus *transport.Bus, example proto.Message) (names []string) {
	for _, topic := range bus.Topics() {
		if topic.Type == string(proto.MessageName(example)) && topic.Subscribers > 0 {
			names = append(names, topic.Name)
		}
	}
	return names
}

// Parameter returns the full name that a plugin's <topic> gives, or "" if it has none.
func Parameter(parameters *xmlfile.Reader) (string, error) {
	topic := parameters.String("topic", "")
	if topic == "" {
		return "", nil
	}
	name, valid := transport.RepairName(topic)
	if !valid {
		return "", parameters.Place("topic").Errorf("%q cannot be the name of a topic", topic)
	}
	return "/" + strings.Trim(name, "/"), nil
}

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
