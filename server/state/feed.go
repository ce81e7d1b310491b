// Package state carries the world from the step loop to readers on other
// goroutines, such as the window, without either waiting for the other.
package state

import (
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/pergola-sim/pergola/server/ecs"
)

// Update is what changed since a reader's last update. The first is the whole world.
type Update struct {
	Delta   *ecs.Delta
	SimTime time.Duration
}

// Feed hands updates to its subscriptions. The zero value is ready to use.
type Feed struct {
	mutex         sync.Mutex
	subscriptions []*Subscription
	count         atomic.Int32
	hasNewcomers  atomic.Bool
	joined        chan struct{}
}

// Joined signals that a reader has subscribed, so that a paused loop can greet it at once.
func (f *Feed) Joined() <-chan struct{} {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if f.joined == nil {
		f.joined = make(chan struct{}, 1)
	}
	return f.joined
}

func signal(channel chan struct{}) {
	select {
	case channel <- struct{}{}:
	default:
	}
}

// Subscription is one reader's place in a feed. It holds at most one update:
// until that is taken, further changes merge in the store's tracker.
type Subscription struct {
	ready   chan struct{}
	pending atomic.Pointer[Update]
	closed  atomic.Bool
	tracker *ecs.Tracker // belongs to the step loop
}

// Subscribe adds a reader. It may be called from any goroutine.
func (f *Feed) Subscribe() *Subscription {
	subscription := &Subscription{ready: make(chan struct{}, 1)}
	f.mutex.Lock()
	defer f.mutex.Unlock()
	f.subscriptions = append(f.subscriptions, subscription)
	f.count.Add(1)
	f.hasNewcomers.Store(true)
	signal(f.joined)
	return subscription
}

// HasSubscribers reports whether there is anyone to publish to.
func (f *Feed) HasSubscribers() bool { return f.count.Load() > 0 }

// Publish gives the changes to each reader that has taken its last update. Only
// the step loop calls it.
func (f *Feed) Publish(view ecs.View, simTime time.Duration) { f.serve(view, simTime, false) }

// Greet gives the whole world to new readers and nothing to the others. The
// server calls it, so that a world that nothing broadcasts is still seen.
func (f *Feed) Greet(view ecs.View, simTime time.Duration) {
	if f.hasNewcomers.Load() {
		f.serve(view, simTime, true)
	}
}

func (f *Feed) serve(view ecs.View, simTime time.Duration, newcomersOnly bool) {
	for _, s := range f.current() {
		if s.tracker == nil {
			s.tracker = view.Track()
		} else if newcomersOnly || s.pending.Load() != nil || !s.tracker.Changed() {
			continue
		}
		s.pending.Store(&Update{s.tracker.Take(), simTime})
		signal(s.ready)
	}
}

// current drops the closed subscriptions and returns the rest, so that the
// copying of a large world does not hold the lock that Subscribe needs.
func (f *Feed) current() []*Subscription {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	f.subscriptions = slices.DeleteFunc(f.subscriptions, func(s *Subscription) bool {
		closed := s.closed.Load()
		if closed && s.tracker != nil {
			s.tracker.Close()
		}
		return closed
	})
	f.count.Store(int32(len(f.subscriptions)))
	f.hasNewcomers.Store(false)
	return f.subscriptions // only this goroutine removes, and Subscribe only appends
}

// Ready signals that there may be an update to take.
func (s *Subscription) Ready() <-chan struct{} { return s.ready }

// Take returns the waiting update, or nil if there is none.
func (s *Subscription) Take() *Update { return s.pending.Swap(nil) }

// Close ends the subscription.
func (s *Subscription) Close() { s.closed.Store(true) }
