// Package topics lists the topics that a plugin could show.
package topics

import (
	"strings"

	"google.golang.org/protobuf/proto"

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
