package transport

import (
	"cmp"
	"maps"
	"slices"

	"github.com/pergola-sim/pergola/server/transport/internal/network"
)

// TopicInfo describes the ends of a topic that have one message type.
type TopicInfo struct {
	Name string
	// Type is the message's full name, such as "gz.msgs.Image".
	Type                    string
	Publishers, Subscribers int
}

// TopicEnd describes one publisher or subscriber.
type TopicEnd struct {
	// Address is that of another process, such as "tcp://127.0.0.1:40213". It is empty for this one.
	Address string
	// Type is "google.protobuf.Message" for a subscriber that takes any.
	Type string
}

// ServiceInfo describes one provider of a service.
type ServiceInfo struct {
	Name string
	// Address is that of another process. It is empty for this one.
	Address                string
	RequestType, ReplyType string
}

// Topics lists the topics that have a publisher or a subscriber, sorted by name.
// A topic whose ends differ in type is listed once for each type.
//
// This list and the others hold what has been heard so far from other
// processes. [Bus.Survey] waits until that is everything.
func (b *Bus) Topics() []TopicInfo {
	rows := map[[2]string]TopicInfo{}
	count := func(ends []network.End, publishers, subscribers int) {
		for _, end := range ends {
			key := [2]string{end.Name, end.Type}
			rows[key] = TopicInfo{end.Name, end.Type, rows[key].Publishers + publishers, rows[key].Subscribers + subscribers}
		}
	}
	publishers, subscribers := b.ends("")
	count(publishers, 1, 0)
	count(subscribers, 0, 1)
	return slices.SortedFunc(maps.Values(rows), func(a, b TopicInfo) int {
		return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.Type, b.Type))
	})
}

// TopicEnds lists the publishers and the subscribers of a topic, those of this process first.
func (b *Bus) TopicEnds(topicName string) (publishers, subscribers []TopicEnd) {
	name, err := fullName(topicName)
	if err != nil {
		return nil, nil
	}
	describe := func(ends []network.End) (list []TopicEnd) {
		for _, end := range ends {
			list = append(list, TopicEnd{Address: end.Address, Type: end.Type})
		}
		return list
	}
	from, to := b.ends(name)
	return describe(from), describe(to)
}

// ends lists those of one topic, or of all for "".
func (b *Bus) ends(name string) (publishers, subscribers []network.End) {
	b.mu.Lock()
	for _, t := range selected(b.topics, name) {
		for _, o := range t.publishers {
			publishers = append(publishers, network.End{Name: t.name, Type: typeName(o.messageType)})
		}
		for _, s := range t.subscribers {
			subscribers = append(subscribers, network.End{Name: t.name, Type: typeName(s.messageType)})
		}
	}
	b.mu.Unlock()
	if br := b.bridge.Load(); br != nil {
		publishers, subscribers = append(publishers, br.Publishers(name)...), append(subscribers, br.Subscribers(name)...)
	}
	return publishers, subscribers
}

// Services lists every provider of every service, sorted by name.
func (b *Bus) Services() []ServiceInfo { return b.providers("") }

// Providers lists those of one service, this process first.
func (b *Bus) Providers(serviceName string) []ServiceInfo {
	name, err := fullName(serviceName)
	if err != nil {
		return nil
	}
	return b.providers(name)
}

func (b *Bus) providers(name string) (list []ServiceInfo) {
	b.mu.Lock()
	for _, s := range selected(b.services, name) {
		list = append(list, ServiceInfo{Name: s.name, RequestType: typeName(s.request), ReplyType: typeName(s.reply)})
	}
	b.mu.Unlock()
	if br := b.bridge.Load(); br != nil {
		for _, end := range br.Providers(name) {
			list = append(list, ServiceInfo{Name: end.Name, Address: end.Address, RequestType: end.Type, ReplyType: end.ReplyType})
		}
	}
	slices.SortStableFunc(list, func(a, b ServiceInfo) int { return cmp.Compare(a.Name, b.Name) })
	return list
}

// selected returns the entry with a name, if there is one, or every entry for "".
func selected[T any](byName map[string]*T, name string) []*T {
	if name == "" {
		return slices.Collect(maps.Values(byName))
	}
	if entry := byName[name]; entry != nil {
		return []*T{entry}
	}
	return nil
}
