package transport

import (
	"context"
	"errors"
	"fmt"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/pergola-sim/pergola/server/transport/internal/network"
)

// The causes of a failed call, beside ErrClosed, ErrInvalidName and the context's error.
var (
	// ErrNoService means that no node provides the service.
	ErrNoService = network.ErrNoService
	// ErrWrongType means that the service takes or returns another type of message.
	ErrWrongType = network.ErrWrongType
	// ErrBusy means that 10,000 requests already wait for the service.
	ErrBusy = network.ErrBusy
	// ErrFailed means that a provider in another process answered that it had failed.
	ErrFailed = network.ErrFailed
	// ErrGone means that the connection to a provider in another process ended before it answered.
	ErrGone = network.ErrGone
)

var errHandlerFailed = errors.New("its handler panicked")

// call is one request that awaits its reply. Both nodes hold it, so that it fails if either closes.
type call struct {
	caller    *Node
	name      string
	request   proto.Message
	replyType protoreflect.MessageType
	// done is given the outcome, once, with the bus locked. It must not wait.
	done func(reply proto.Message, err error)

	// incoming says that the request came from another process.
	incoming bool

	// service is set if the provider is in this process, and cancel if it is not.
	service  *service
	cancel   func()
	finished bool
}

// Call sends a request and waits for the reply. If ctx ends before the handler
// has started, the handler never sees the request.
//
// On the network, a service that this process lacks is sought in the others for up to
// two seconds. One whose reply is gz.msgs.Empty sends none, so the call ends once it is sent.
//
// The goroutine that runs the provider's callbacks would wait for itself, so
// systems use CallAsync.
func Call[Rep proto.Message](ctx context.Context, node *Node, serviceName string, request proto.Message) (Rep, error) {
	var reply Rep
	var failure error
	finished := make(chan struct{})
	c := newCall(node, serviceName, request, func(answer Rep, err error) {
		reply, failure = answer, err
		close(finished)
	})
	if ctx.Err() == nil {
		c.start()
	}
	select {
	case <-finished:
	case <-ctx.Done():
		c.finish(nil, ctx.Err())
	}
	return reply, failure
}

// CallAsync sends a request and returns at once. The reply, or the reason why
// there is none, is given to callback as one of the node's callbacks.
func CallAsync[Rep proto.Message](node *Node, serviceName string, request proto.Message, callback func(Rep, error)) {
	newCall(node, serviceName, request, func(reply Rep, err error) {
		node.post(serviceName, func() { callback(reply, err) })
	}).start()
}

func newCall[Rep proto.Message](node *Node, name string, request proto.Message, done func(Rep, error)) *call {
	c := &call{caller: node, name: name, request: request, replyType: typeOf[Rep]()}
	c.done = func(reply proto.Message, err error) {
		typed, _ := reply.(Rep) // A failed call has the zero value.
		done(typed, err)
	}
	return c
}

func (c *call) start() {
	bus := c.caller.bus
	bus.mu.Lock()
	defer bus.mu.Unlock()
	if err := c.admit(); err != nil {
		c.finishLocked(nil, err)
	} else if c.service != nil {
		c.service.waiting++
		c.service.node.post(c.name, c.serve)
	}
}

// admit finds the call's service and checks that it can take the call.
func (c *call) admit() error {
	name, err := fullName(c.name)
	if err != nil {
		return err
	}
	if err := c.caller.hold(c); err != nil {
		return err
	}
	s := c.caller.bus.services[name]
	switch br := c.caller.bus.bridge.Load(); {
	case s == nil && br != nil && !c.incoming:
		return c.sendOut(br, name)
	case s == nil:
		return ErrNoService
	case c.request == nil || c.request.ProtoReflect().Type() != s.request,
		c.replyType != nil && c.replyType != s.reply:
		return fmt.Errorf("%w: it takes %s and returns %s", ErrWrongType, typeName(s.request), typeName(s.reply))
	case s.waiting >= maxBacklog:
		return ErrBusy
	}
	c.service = s
	return s.node.hold(c)
}

// serve runs the handler, as a callback of the provider.
func (c *call) serve() {
	bus := c.caller.bus
	bus.mu.Lock()
	c.service.waiting--
	abandoned := c.finished
	bus.mu.Unlock()
	if abandoned {
		return
	}
	returned := false
	defer func() {
		if !returned {
			c.finish(nil, errHandlerFailed)
		}
	}()
	c.service.handle(c.request, c.finish)
	returned = true
	if c.incoming && typeName(c.replyType) == network.NoReply {
		c.finish(nil, nil) // Nobody waits, so the handler need not reply.
	}
}

func (c *call) withdraw() { c.finishLocked(nil, ErrClosed) }

func (c *call) finish(reply proto.Message, err error) {
	c.caller.bus.mu.Lock()
	defer c.caller.bus.mu.Unlock()
	c.finishLocked(reply, err)
}

func (c *call) finishLocked(reply proto.Message, err error) {
	if c.finished {
		return
	}
	c.finished = true
	c.caller.release(c)
	if c.service != nil {
		c.service.node.release(c)
	}
	if c.cancel != nil {
		c.cancel()
	}
	if err != nil {
		reply, err = nil, fmt.Errorf("calling %s: %w", c.name, err)
	}
	c.done(reply, err)
}
