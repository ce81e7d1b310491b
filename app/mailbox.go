package app

import (
	"context"
	"sync"

	"github.com/pergola-sim/pergola/app/internal/host"
)

// maxOffers bounds what a system that complains at every step can queue.
const maxOffers = 1000

// mailbox takes work for the UI thread from goroutines that must not wait, and
// keeps it until the window is ready for it.
type mailbox struct {
	mutex   sync.Mutex
	waiting []func()
	arrived chan struct{}
}

func newMailbox() *mailbox { return &mailbox{arrived: make(chan struct{}, 1)} }

func (m *mailbox) send(work func()) {
	m.mutex.Lock()
	m.waiting = append(m.waiting, work)
	m.mutex.Unlock()
	select {
	case m.arrived <- struct{}{}:
	default:
	}
}

// offer is send for work that may be dropped while the window is far behind.
func (m *mailbox) offer(work func()) {
	m.mutex.Lock()
	full := len(m.waiting) >= maxOffers
	m.mutex.Unlock()
	if !full {
		m.send(work)
	}
}

// deliver does the waiting work. It is called on the UI thread.
func (m *mailbox) deliver() {
	m.mutex.Lock()
	waiting := m.waiting
	m.waiting = nil
	m.mutex.Unlock()
	for _, work := range waiting {
		work()
	}
}

// forward has the UI thread deliver whatever comes, until ctx ends.
func (m *mailbox) forward(ctx context.Context) { host.Pump(ctx, m.arrived, m.deliver) }
