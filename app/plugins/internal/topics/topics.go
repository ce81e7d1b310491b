// Package topics lists the topics that a plugin could show.
package topics

import (
	"google.golang.org/protobuf/proto"

	"github.com/pergola-sim/pergola/server/transport"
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
