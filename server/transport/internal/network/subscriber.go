package network

import (
	"slices"
	"sync/atomic"

	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/transport/internal/discovery"
	"github.com/pergola-sim/pergola/server/transport/internal/zmtp"
)

// The frames of a topic's message.
const (
	topicName = iota
	_         // the publisher's address
	topicPayload
	topicType
	topicFrames
)

// subscriber keeps one connection to each process that publishes something wanted.
type subscriber struct {
	*Endpoint
	// subscriptions are by name. The slices are replaced, never changed.
	subscriptions map[string][]*Subscription
	sources       map[string]*source
}

// source is the connection to one publishing process. It is read to its end, whatever
// discovery says: a goodbye can overtake the last message. If it breaks, the
// process's next advertisement brings a new one.
type source struct {
	link   *zmtp.Link
	topics map[string]bool
	up     bool
}

// Subscription is a topic that this process wants.
type Subscription struct {
	owner   *subscriber
	record  *discovery.Record
	receive func(messageType string, payload []byte)
	warned  atomic.Bool
}

func accepts(subscription *discovery.Record, messageType string) bool {
	wanted := subscription.GetTopic().GetType()
	return wanted == messageType || wanted == AnyType
}

func (s *subscriber) open(e *Endpoint) {
	s.Endpoint, s.subscriptions, s.sources = e, map[string][]*Subscription{}, map[string]*source{}
}

// Subscribe has receive called, on the goroutine of each publisher's connection, with
// the messages of one type or of AnyType. The payload is shared and must not be changed.
func (e *Endpoint) Subscribe(topic, messageType string, receive func(messageType string, payload []byte)) *Subscription {
	s := &e.subscriber
	sub := &Subscription{owner: s, record: e.newRecord(topic, e.publisher.address), receive: receive}
	sub.record.Detail = &discovery.Record_Topic_{Topic: &discovery.Record_Topic{Type: messageType}}
	name := sub.record.GetName()
	e.mu.Lock()
	defer e.mu.Unlock()
	s.subscriptions[name] = append(slices.Clip(s.subscriptions[name]), sub)
	e.topics.Subscribe(sub.record)
	for _, offer := range e.topics.Offers(name) {
		s.connect(sub, offer)
	}
	return sub
}

func (s *subscriber) offered(offer *discovery.Record) {
	s.mu.Lock()
	subscriptions := s.subscriptions[offer.GetName()]
	for _, sub := range subscriptions {
		s.connect(sub, offer)
	}
	s.mu.Unlock()

	for _, sub := range subscriptions {
		if offered := offer.GetTopic().GetType(); !accepts(sub.record, offered) && !sub.warned.Swap(true) {
			s.report(problem.Place{}.
				Warningf("another process publishes %s as %q, which its subscriber to %s will not receive",
					s.plainName(offer.GetName()), offered, sub.record.GetTopic().GetType()).
				Advise("give both ends the same type, or use two topics"))
		}
	}
}

// connect does whatever is still needed for sub to hear offer.
func (s *subscriber) connect(sub *Subscription, offer *discovery.Record) {
	if !accepts(sub.record, offer.GetTopic().GetType()) {
		return
	}
	from := s.source(offer.GetAddress())
	if from == nil {
		return
	}
	if name := offer.GetName(); !from.topics[name] {
		from.topics[name] = from.link.Send(zmtp.Message{append([]byte{subscribeByte}, name...)})
	}
	// A publisher may speak as soon as it is told, so that waits for the connection.
	// It is repeated for each advertisement, as a datagram can be lost.
	if from.up {
		s.topics.Connected(sub.record, offer)
	}
}

func (s *subscriber) source(address string) *source {
	if s.sources[address] != nil {
		return s.sources[address]
	}
	from := &source{topics: map[string]bool{}}
	from.link = s.dial(address, zmtp.Role{Socket: zmtp.Sub, MaxIncoming: maxMessageBytes}, zmtp.Handler{
		Up:       func() { s.sourceUp(from, address) },
		Receive:  s.deliver,
		TooLarge: s.refuse,
		Down: func() {
			s.mu.Lock()
			defer s.mu.Unlock()
			if s.sources[address] == from {
				delete(s.sources, address)
			}
		},
	})
	if from.link == nil {
		return nil
	}
	s.sources[address] = from
	return from
}

func (s *subscriber) sourceUp(from *source, address string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	from.up = true
	for name := range from.topics {
		for _, offer := range s.topics.Offers(name) {
			for _, sub := range s.subscriptions[name] {
				if offer.GetAddress() == address {
					s.connect(sub, offer)
				}
			}
		}
	}
}

func (s *subscriber) deliver(message zmtp.Message) {
	if len(message) != topicFrames {
		return
	}
	s.mu.Lock()
	subscriptions := s.subscriptions[string(message[topicName])]
	s.mu.Unlock()
	messageType := string(message[topicType])
	for _, sub := range subscriptions {
		if accepts(sub.record, messageType) {
			sub.receive(messageType, message[topicPayload])
		}
	}
}

// Close ends the subscription, and the connections that only it needed.
func (sub *Subscription) Close() {
	s, name := sub.owner, sub.record.GetName()
	s.mu.Lock()
	defer s.mu.Unlock()
	s.topics.Unsubscribe(sub.record)
	s.subscriptions[name] = slices.DeleteFunc(slices.Clone(s.subscriptions[name]), func(other *Subscription) bool { return other == sub })
	if len(s.subscriptions[name]) > 0 {
		return
	}
	delete(s.subscriptions, name)
	for address, from := range s.sources {
		if from.topics[name] {
			from.link.Send(zmtp.Message{append([]byte{cancelByte}, name...)})
		}
		if delete(from.topics, name); len(from.topics) == 0 {
			from.link.Abort()
			delete(s.sources, address)
		}
	}
}
