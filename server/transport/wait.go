package transport

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/pergola-sim/pergola/server/transport/internal/discovery"
)

const (
	// answerTime is how long other processes are given to answer a question.
	answerTime = 250 * time.Millisecond
	// A survey spans a heartbeat, and does not wait long for a peer that has stopped.
	shortestSurvey = discovery.HeartbeatInterval + answerTime
	longestSurvey  = 3 * discovery.HeartbeatInterval
)

// signal wakes all who wait for the next change.
type signal struct {
	mu   sync.Mutex
	wake chan struct{}
}

func (s *signal) next() <-chan struct{} {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.wake == nil {
		s.wake = make(chan struct{})
	}
	return s.wake
}

func (s *signal) notify() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.wake != nil {
		close(s.wake)
		s.wake = nil
	}
}

// Await waits until condition is true, or returns the error of ctx. It tries the condition
// at once, and again whenever publishers, subscribers or providers come or go, in any process.
func (b *Bus) Await(ctx context.Context, condition func() bool) error {
	for {
		changed := b.changes.next()
		if condition() {
			return nil
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

func (b *Bus) awaitFor(ctx context.Context, limit time.Duration, condition func() bool) bool {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	return b.Await(ctx, condition) == nil
}

func never() bool { return false }

// Survey listens until every other process has had its turn to speak, so that the lists
// of topics and services are complete. That takes one or two seconds, or no time off the network.
func (b *Bus) Survey(ctx context.Context) error {
	br := b.bridge.Load()
	if br == nil {
		return nil
	}
	br.AskSubscribers()
	b.awaitFor(ctx, shortestSurvey-answerTime, never)
	br.AskSubscribers() // A datagram can be lost.
	b.awaitFor(ctx, answerTime, never)
	b.awaitFor(ctx, longestSurvey-shortestSurvey, br.HeardAll)
	return ctx.Err()
}

// WaitForService waits until a service has a provider, in any process, and describes it.
func (b *Bus) WaitForService(ctx context.Context, serviceName string) (ServiceInfo, error) {
	name, err := fullName(serviceName)
	if err != nil {
		return ServiceInfo{}, err
	}
	if br := b.bridge.Load(); br != nil {
		br.AskProviders(name)
	}
	var providers []ServiceInfo
	if err := b.Await(ctx, func() bool { providers = b.Providers(name); return len(providers) > 0 }); err != nil {
		return ServiceInfo{}, fmt.Errorf("%w as %s: %w", ErrNoService, name, err)
	}
	return providers[0], nil
}

// WaitForSubscribers waits until the topic has a subscriber of its type, and until those in
// other processes have connected. Nothing is kept for a subscriber that connects later, so
// a program that publishes only once calls this first. On the network it takes at least 0.25 s.
func (p *Publisher[M]) WaitForSubscribers(ctx context.Context) error {
	o, bus := &p.outlet, p.outlet.node.bus
	for ctx.Err() == nil {
		if br := bus.bridge.Load(); br != nil {
			br.AskSubscribers()
			bus.awaitFor(ctx, answerTime, never)
		}
		if bus.awaitFor(ctx, answerTime, o.reachesAll) {
			return nil
		}
	}
	if connected, interested := o.reach(); connected < interested {
		return fmt.Errorf("only %d of the %d processes that subscribe to %s have connected: %w", connected, interested, o.topic, ctx.Err())
	}
	return fmt.Errorf("%w to %s as %s: %w", ErrNoSubscriber, o.topic, typeName(o.messageType), ctx.Err())
}

func (o *outlet) reach() (connected, interested int) {
	if remote := o.remote.Load(); remote != nil {
		return remote.Reach()
	}
	return 0, 0
}

func (o *outlet) reachesAll() bool {
	connected, interested := o.reach()
	return connected >= interested && (interested > 0 || o.audience.Load() != nil)
}
