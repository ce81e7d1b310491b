// Package network makes a process one of gz-transport's peers. It deals in names
// and bytes, and knows nothing of message types or nodes.
package network

import (
	"errors"
	"strings"
	"sync"
	"time"

	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/transport/internal/discovery"
	"github.com/pergola-sim/pergola/server/transport/internal/zmtp"
)

const (
	// AnyType is the type of a subscriber that takes every message.
	AnyType = "google.protobuf.Message"
	// NoReply is the reply type of a one-way service.
	NoReply = "gz.msgs.Empty"
)

const (
	maxMessageBytes = 256 << 20
	// maxCalls is how many requests, or replies, may wait.
	maxCalls = 10_000
	// linger is how long Close waits for a peer that does not read.
	linger = 2 * time.Second
)

// Endpoint is this process as the others see it.
type Endpoint struct {
	settings         discovery.Settings
	process          string
	report           problem.Reporter
	changed          func()
	pool             *zmtp.Pool
	topics, services *discovery.Channel

	publisher  publisher
	subscriber subscriber
	provider   provider
	caller     caller
	warned     map[string]bool

	// mu guards the four parts above, and warned. It is taken before the locks of the pool and the channels.
	mu sync.Mutex
}

// Open starts to listen, and waits for nobody. changed is called, perhaps with
// the endpoint locked, whenever peers or connections come or go.
func Open(settings discovery.Settings, report problem.Reporter, changed func()) (*Endpoint, error) {
	e := &Endpoint{
		settings: settings, process: discovery.NewUUID(), report: report, changed: changed,
		pool: zmtp.NewPool(), warned: map[string]bool{},
	}
	var err error
	if e.topics, err = discovery.Open(settings, settings.TopicPort, e.process); err != nil {
		return nil, err
	}
	if e.services, err = discovery.Open(settings, settings.ServicePort, e.process); err != nil {
		e.topics.Close()
		return nil, err
	}
	e.subscriber.open(e)
	if err := errors.Join(e.publisher.open(e), e.provider.open(e), e.caller.open(e)); err != nil {
		e.Close()
		return nil, err
	}
	failed := func(err error) {
		report(problem.Place{}.Warningf("other programs may not find every topic and service: %v", err))
	}
	e.topics.Start(discovery.Events{Offered: e.subscriber.offered, Changed: changed, Failed: failed})
	e.services.Start(discovery.Events{Offered: e.caller.offered, Changed: changed, Failed: failed})
	return e, nil
}

// Close delivers what has been sent, says goodbye and ends every goroutine.
func (e *Endpoint) Close() {
	e.caller.close()
	if !e.pool.Close(linger) {
		e.report(problem.Place{}.Warningf("another process did not take its last messages within %v", linger))
	}
	e.topics.Close()
	e.services.Close()
}

func (e *Endpoint) listen(role zmtp.Role, accept func(*zmtp.Link) zmtp.Handler) (string, error) {
	address, err := e.pool.Listen(e.settings.IP, role, accept)
	return discovery.FormatAddress(address), err
}

// dial returns nil if the address is malformed or out of bounds, or if there are too many links.
func (e *Endpoint) dial(text string, role zmtp.Role, handler zmtp.Handler) *zmtp.Link {
	address, ok := e.topics.Resolve(text)
	if !ok {
		return nil
	}
	return e.pool.Dial(address, role, handler)
}

// wireName puts a name in the partition. The empty name, which stands for all, stays empty.
func (e *Endpoint) wireName(name string) string {
	if name == "" {
		return ""
	}
	return e.settings.Prefix + name
}

func (e *Endpoint) plainName(wireName string) string {
	return strings.TrimPrefix(wireName, e.settings.Prefix)
}

// newRecord describes one of our ends. Each passes for a node of its own.
func (e *Endpoint) newRecord(name, address string) *discovery.Record {
	return &discovery.Record{
		Name: e.wireName(name), Address: address, Process: e.process, Node: discovery.NewUUID(), Scope: discovery.Record_ALL,
	}
}
