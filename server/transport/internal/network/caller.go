package network

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/pergola-sim/pergola/server/transport/internal/discovery"
	"github.com/pergola-sim/pergola/server/transport/internal/zmtp"
)

// The causes of a failed call.
var (
	ErrNoService = errors.New("no such service")
	ErrWrongType = errors.New("wrong message type")
	ErrBusy      = errors.New("too many requests are waiting")
	ErrFailed    = errors.New("the service reported a failure")
	ErrGone      = errors.New("the provider has gone")
)

const (
	// lookupTime is how long a call waits to hear of a provider. It spans a heartbeat, in case the question is lost.
	lookupTime = 2 * discovery.HeartbeatInterval
	// lastWordTime is how long a reply may trail the end of the request's connection, as it comes on another.
	lastWordTime = 2 * time.Second
)

// Request is one call of another process's service.
type Request struct {
	// Sender names the caller. Its requests leave in the order in which they were made.
	Sender string
	Name   string
	// Type is that of the payload. ReplyType may be AnyType.
	Type, ReplyType string
	Payload         []byte
	// Done gets the outcome, at most once, with the endpoint locked. It must not wait.
	Done func(replyType string, payload []byte, err error)

	id string
	// route is nil while no provider is known.
	route            *route
	timer            *time.Timer
	overdue, retried bool
}

// caller sends requests, and takes all their replies on one port.
type caller struct {
	*Endpoint
	address, identity string
	pending           map[string]*Request
	// unsent holds, in order, the requests that wait for a provider or behind one that does.
	unsent []*Request
	routes map[string]*route
}

func (c *caller) open(e *Endpoint) (err error) {
	c.Endpoint, c.identity = e, discovery.NewUUID()
	c.pending, c.routes = map[string]*Request{}, map[string]*route{}
	role := zmtp.Role{Socket: zmtp.Router, Identity: c.identity, MaxIncoming: maxMessageBytes}
	c.address, err = e.listen(role, func(*zmtp.Link) zmtp.Handler { return zmtp.Handler{Receive: c.receive, TooLarge: c.refuseReply} })
	return err
}

// Call sends a request, first looking for a provider if none is known, and returns at once.
func (e *Endpoint) Call(r *Request) {
	c := &e.caller
	e.mu.Lock()
	defer e.mu.Unlock()
	if len(c.pending) >= maxCalls {
		r.Done("", nil, ErrBusy)
		return
	}
	r.id = discovery.NewUUID()
	c.pending[r.id] = r
	if slices.ContainsFunc(c.unsent, func(other *Request) bool { return other.Sender == r.Sender }) || !c.trySend(r) {
		c.unsent = append(c.unsent, r)
		c.lookUp(r)
	}
}

// Cancel gives up on a request. One that has not left yet never will.
func (e *Endpoint) Cancel(r *Request) {
	c := &e.caller
	e.mu.Lock()
	defer e.mu.Unlock()
	if c.forget(r) && r.route == nil {
		c.sendUnsent()
	}
}

func (c *caller) lookUp(r *Request) {
	c.AskProviders(r.Name)
	c.after(r, lookupTime, func() {
		r.overdue = true
		c.sendUnsent()
	})
}

// after runs action, with the endpoint locked, if r is still pending then.
func (c *caller) after(r *Request, delay time.Duration, action func()) {
	if r.timer != nil {
		r.timer.Stop()
	}
	r.timer = time.AfterFunc(delay, func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		if c.pending[r.id] == r {
			action()
		}
	})
}

func (c *caller) offered(offer *discovery.Record) {
	c.mu.Lock()
	defer c.mu.Unlock()
	name := c.plainName(offer.GetName())
	if slices.ContainsFunc(c.unsent, func(r *Request) bool { return r.Name == name }) {
		c.sendUnsent()
	}
}

func (c *caller) sendUnsent() {
	blocked := map[string]bool{}
	c.unsent = slices.DeleteFunc(c.unsent, func(r *Request) bool {
		if c.pending[r.id] != r || !blocked[r.Sender] && c.trySend(r) {
			return true
		}
		blocked[r.Sender] = true
		return false
	})
}

// trySend reports whether r has been dealt with, by sending it or by failing it.
func (c *caller) trySend(r *Request) bool {
	offers := c.services.Offers(c.wireName(r.Name))
	match := slices.IndexFunc(offers, func(offer *discovery.Record) bool {
		service := offer.GetService()
		return service.GetRequestType() == r.Type && (r.ReplyType == AnyType || service.GetReplyType() == r.ReplyType)
	})
	switch {
	case match >= 0:
		c.send(r, offers[match])
	case len(offers) > 0:
		service := offers[0].GetService()
		c.finish(r, nil, fmt.Errorf("%w: it takes %s and returns %s", ErrWrongType, service.GetRequestType(), service.GetReplyType()))
	case r.overdue:
		c.finish(r, nil, ErrNoService)
	default:
		return false
	}
	return true
}

func (c *caller) send(r *Request, offer *discovery.Record) {
	r.ReplyType, r.route = offer.GetService().GetReplyType(), c.route(offer.GetAddress())
	message := zmtp.Message{
		[]byte(offer.GetName()), []byte(c.address), []byte(c.identity), []byte(r.Sender), []byte(r.id),
		r.Payload, []byte(r.Type), []byte(r.ReplyType),
	}
	switch {
	case r.route == nil || !r.route.link.Send(message):
		c.finish(r, nil, ErrBusy)
	case !r.route.up:
		r.route.early = append(r.route.early, r)
	case r.ReplyType == NoReply:
		c.finish(r, nil, nil)
	}
}

func (c *caller) receive(reply zmtp.Message) {
	if len(reply) != replyFrames {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	r := c.pending[string(reply[replyID])]
	switch {
	case r == nil:
	case string(reply[replyResult]) == resultSuccess:
		c.finish(r, reply[replyPayload], nil)
	default:
		c.finish(r, nil, ErrFailed)
	}
}

// refuseReply fails the call, which would otherwise wait for ever.
func (c *caller) refuseReply(start zmtp.Message) {
	if len(start) <= replyID {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if r := c.pending[string(start[replyID])]; r != nil {
		c.finish(r, nil, errReplyTooLarge)
	}
}

func (c *caller) finish(r *Request, payload []byte, err error) {
	if c.forget(r) {
		r.Done(r.ReplyType, payload, err)
	}
}

// forget reports whether r was pending.
func (c *caller) forget(r *Request) bool {
	if c.pending[r.id] != r {
		return false
	}
	delete(c.pending, r.id)
	if r.timer != nil {
		r.timer.Stop()
	}
	return true
}

func (c *caller) close() {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, r := range c.pending {
		c.finish(r, nil, ErrGone)
	}
}
