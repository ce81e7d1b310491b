package discovery

import (
	"strings"
	"time"
)

// receive acts on a datagram from another process.
func (c *Channel) receive(d *Datagram, fromThisHost bool) {
	r := d.GetRecord()
	// All partitions share the ports. A process speaks only for itself.
	relevant := strings.HasPrefix(r.GetName(), c.prefix+"/") && r.GetProcess() == d.GetProcess()
	switch d.GetKind() {
	case Kind_ADVERTISE:
		relevant = relevant && c.usable(r, fromThisHost)
	case Kind_SUBSCRIBERS_REP:
		_, reachable := c.Resolve(r.GetAddress())
		relevant = relevant && reachable
	}

	c.mu.Lock()
	now := time.Now()
	changed := c.notePeer(d, now)
	c.answer(d)
	if relevant {
		changed = c.others.admit(d.GetProcess(), now) && c.noteRecord(d.GetKind(), r)
	}
	c.mu.Unlock()

	if relevant && d.GetKind() == Kind_ADVERTISE {
		c.events.Offered(r)
	}
	if changed {
		c.events.Changed()
	}
}

// usable reports whether an offer is meant for this process and can be reached.
func (c *Channel) usable(offer *Record, fromThisHost bool) bool {
	address, ok := c.Resolve(offer.GetAddress())
	if !fromThisHost {
		return ok && offer.GetScope() == Record_ALL && !address.Addr().IsLoopback()
	}
	return ok && offer.GetScope() != Record_PROCESS
}

// notePeer counts any datagram as a sign of life, and reports whether there is news.
func (c *Channel) notePeer(d *Datagram, now time.Time) bool {
	p := c.others.peers[d.GetProcess()]
	if p == nil {
		return false
	}
	p.heard = now
	switch d.GetKind() {
	case Kind_HEARTBEAT:
		p.heartbeats++
		return p.heartbeats == 2
	case Kind_BYE:
		return c.others.forget(func(_ string, other *peer) bool { return other == p })
	}
	return false
}

func (c *Channel) answer(d *Datagram) {
	switch name := d.GetQuery().GetName(); {
	case d.GetKind() == Kind_SUBSCRIBE && name != "":
		for _, r := range c.offers.list(name) {
			c.post(&c.prompt, letter{kind: Kind_ADVERTISE, record: r})
		}
	case d.GetKind() == Kind_SUBSCRIBERS_REQ:
		for _, r := range c.subscriptions.list("") {
			c.post(&c.prompt, letter{kind: Kind_SUBSCRIBERS_REP, record: r})
		}
	}
}

// noteRecord reports whether there is news.
func (c *Channel) noteRecord(kind Kind, r *Record) bool {
	switch kind {
	case Kind_ADVERTISE:
		return c.others.offers.put(r)
	case Kind_UNADVERTISE:
		return c.others.offers.remove(r)
	case Kind_SUBSCRIBERS_REP:
		return c.others.subscribers.put(r)
	case Kind_NEW_CONNECTION:
		r.Address = "" // It is the publisher's.
		return r.GetTopic().GetPublisher() == c.socket.process && !c.others.subscribers.has(r) && c.others.subscribers.put(r)
	case Kind_END_CONNECTION:
		return c.others.subscribers.remove(r)
	}
	return false
}
