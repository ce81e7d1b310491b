package transport

import (
	"sync"
	"sync/atomic"
)

// Inbox holds the callbacks of one or more nodes, in the order of sending,
// until its owner runs them.
type Inbox struct {
	ready chan struct{}
	// waiting mirrors the queue's size, so that an empty Drain takes no lock.
	waiting atomic.Int64

	mu         sync.Mutex
	deliveries queue[delivery]
}

// delivery is one callback of a node.
type delivery struct {
	node *Node
	// name is the topic or service concerned.
	name string
	run  func()
}

// NewInbox returns an empty inbox.
func NewInbox() *Inbox { return &Inbox{ready: make(chan struct{}, 1)} }

// Ready returns a channel that receives after a callback is queued. The signal
// may be left over from a callback that Drain has already run.
func (in *Inbox) Ready() <-chan struct{} { return in.ready }

// Drain runs, on the calling goroutine, the callbacks that were queued when it
// was called. Those that they give rise to wait for the next Drain.
func (in *Inbox) Drain() {
	for range in.waiting.Load() {
		next, ok := in.take()
		if !ok {
			return
		}
		next.node.invoke(next.name, next.run)
	}
}

// serve runs callbacks as they come, until done is closed.
func (in *Inbox) serve(done <-chan struct{}) {
	for {
		select {
		case <-in.ready:
			in.Drain()
		case <-done:
			return
		}
	}
}

func (in *Inbox) take() (delivery, bool) {
	in.mu.Lock()
	defer in.mu.Unlock()
	next, ok := in.deliveries.pop()
	in.waiting.Store(int64(in.deliveries.size))
	return next, ok
}

func (in *Inbox) put(d delivery) {
	in.mu.Lock()
	in.deliveries.push(d)
	in.waiting.Store(int64(in.deliveries.size))
	in.mu.Unlock()
	select {
	case in.ready <- struct{}{}:
	default:
	}
}
