package network

import "github.com/pergola-sim/pergola/server/transport/internal/discovery"

// End is a publisher, a subscriber or a provider in another process.
type End struct {
	Name, Address string
	// Type is that of the messages, or of the requests.
	Type, ReplyType string
}

// Publishers lists those of a topic, or of every topic for "".
func (e *Endpoint) Publishers(topic string) []End { return e.ends(e.topics.Offers(e.wireName(topic))) }

// Subscribers lists those of a topic, or of every topic for "". See AskSubscribers.
func (e *Endpoint) Subscribers(topic string) []End {
	return e.ends(e.topics.Subscribers(e.wireName(topic)))
}

// Providers lists those of a service, or of every service for "".
func (e *Endpoint) Providers(service string) []End {
	return e.ends(e.services.Offers(e.wireName(service)))
}

// AskSubscribers has the other processes list their subscriptions, which they do not do unasked.
func (e *Endpoint) AskSubscribers() { e.topics.AskSubscribers() }

// AskProviders has the providers of a service answer now, ahead of their next heartbeat.
func (e *Endpoint) AskProviders(service string) { e.services.Ask(e.wireName(service)) }

// HeardAll reports whether each known peer has been through all its offers.
func (e *Endpoint) HeardAll() bool { return e.topics.HeardAll() && e.services.HeardAll() }

func (e *Endpoint) ends(records []*discovery.Record) []End {
	ends := make([]End, len(records))
	for i, r := range records {
		ends[i] = End{Name: e.plainName(r.GetName()), Address: r.GetAddress(), Type: r.GetTopic().GetType()}
		if service := r.GetService(); service != nil {
			ends[i].Type, ends[i].ReplyType = service.GetRequestType(), service.GetReplyType()
		}
	}
	return ends
}
