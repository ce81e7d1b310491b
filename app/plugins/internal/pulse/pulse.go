// Package pulse calls a plugin back at a steady rate.
package pulse

import (
	"context"
	"time"

	"github.com/pergola-sim/pergola/app/plugin"
)

// Frame is the interval of an animation.
const Frame = time.Second / 60

// Pulse belongs to the UI thread. The zero value is stopped, and a stopped one costs nothing.
type Pulse struct{ stopped chan struct{} }

// Start has beat called on the UI thread at each interval, in place of any other.
// Beats that the thread is too busy for are dropped.
func (p *Pulse) Start(host plugin.Host, interval time.Duration, beat func()) {
	p.Stop()
	stopped, ready := make(chan struct{}), make(chan struct{}, 1)
	p.stopped = stopped
	ready <- struct{}{}
	once := func() {
		if p.stopped == stopped {
			beat()
		}
		ready <- struct{}{}
	}
	host.Go(func(ctx context.Context) {
		ticker := time.NewTicker(interval)
		defer ticker.Stop()
		for {
			select {
			case <-ctx.Done():
				return
			case <-stopped:
				return
			case <-ticker.C:
			}
			select {
			case <-ready:
				host.Do(once)
			default:
			}
		}
	})
}

// Stop ends the beats at once.
func (p *Pulse) Stop() {
	if p.stopped != nil {
		close(p.stopped)
		p.stopped = nil
	}
}

// Running reports whether the pulse has been started and not stopped.
func (p *Pulse) Running() bool { return p.stopped != nil }
