package network

import "github.com/pergola-sim/pergola/server/transport/internal/zmtp"

// route is the connection to one providing process.
type route struct {
	link *zmtp.Link
	up   bool
	// early holds the requests that were queued before the link was up.
	early []*Request
}

// route returns the connection to a provider, or nil if there can be none.
func (c *caller) route(address string) *route {
	if c.routes[address] != nil {
		return c.routes[address]
	}
	to := &route{}
	to.link = c.dial(address, outgoingRouter, zmtp.Handler{
		Up:   func() { c.routeUp(to) },
		Down: func() { c.routeDown(to, address) },
	})
	if to.link == nil {
		return nil
	}
	c.routes[address] = to
	return to
}

func (c *caller) routeUp(to *route) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, r := range to.early {
		if r.ReplyType == NoReply {
			c.finish(r, nil, nil)
		}
	}
	to.up, to.early = true, nil
}

func (c *caller) routeDown(to *route, address string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	delete(c.routes, address)
	c.services.Forget(address)
	c.changed()
	if !to.up {
		c.retry(to.early)
		return
	}
	for _, r := range c.pending {
		if r.route == to {
			c.after(r, lastWordTime, func() { c.finish(r, nil, ErrGone) })
		}
	}
}

// retry gives requests that never left one more chance: the offer may have been that of a process just replaced.
func (c *caller) retry(requests []*Request) {
	var again []*Request
	for _, r := range requests {
		if r.retried {
			c.finish(r, nil, ErrGone)
		} else if c.pending[r.id] == r {
			r.route, r.retried, r.overdue = nil, true, false
			again = append(again, r)
			c.lookUp(r)
		}
	}
	c.unsent = append(again, c.unsent...)
	c.sendUnsent()
}
