package transport

import (
	"errors"
	"fmt"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/pergola-sim/pergola/server/transport/internal/network"
)

// ErrServiceTaken is the cause of an error when a service already has a provider in this process.
var ErrServiceTaken = errors.New("another node provides it")

type service struct {
	node           *Node
	name           string
	request, reply protoreflect.MessageType
	handle         func(request proto.Message, finish func(proto.Message, error))
	// waiting counts the requests in the node's inbox.
	waiting int
	// remote is nil off the network.
	remote *network.Provision
}

// Serve provides a service until the node closes. The handler runs as one of the
// node's callbacks. It may keep reply and call it later, from any goroutine;
// only the first reply counts.
func Serve[Req, Rep proto.Message](node *Node, serviceName string, handler func(request Req, reply func(Rep))) error {
	return serveWith(node, serviceName, func(request Req, finish func(Rep, error)) {
		handler(request, func(reply Rep) { finish(reply, nil) })
	})
}

// ServeNow is Serve for a handler that answers at once, and may fail. A caller in
// this process gets the handler's error, and one in another gets ErrFailed.
func ServeNow[Req, Rep proto.Message](node *Node, serviceName string, handler func(request Req) (Rep, error)) error {
	return serveWith(node, serviceName, func(request Req, finish func(Rep, error)) { finish(handler(request)) })
}

func serveWith[Req, Rep proto.Message](node *Node, serviceName string, handler func(Req, func(Rep, error))) error {
	name, err := fullName(serviceName)
	if err != nil {
		return fmt.Errorf("cannot serve: %w", err)
	}
	s := &service{node: node, name: name, request: typeOf[Req](), reply: typeOf[Rep]()}
	s.handle = func(request proto.Message, finish func(proto.Message, error)) {
		typed, _ := request.(Req) // The caller's types were checked.
		handler(typed, func(reply Rep, err error) { finish(reply, err) })
	}
	if err := node.bus.provide(s); err != nil {
		return fmt.Errorf("cannot serve %s: %w", name, err)
	}
	return nil
}

// StopServing withdraws one of the node's services, if it has one of that name.
// The requests that were already made still reach the handler.
func (n *Node) StopServing(serviceName string) {
	n.bus.mu.Lock()
	defer n.bus.mu.Unlock()
	if s := n.bus.service(serviceName); s != nil && s.node == n {
		s.withdraw()
	}
}

// HasService reports whether a node of this bus provides the service. For those of
// other processes too, see [Bus.Providers].
func (b *Bus) HasService(serviceName string) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.service(serviceName) != nil
}

// service returns the service of that name, or nil. The bus must be locked.
func (b *Bus) service(serviceName string) *service {
	name, err := fullName(serviceName)
	if err != nil {
		return nil
	}
	return b.services[name]
}

func (b *Bus) provide(s *service) error {
	if s.request == nil || s.reply == nil {
		return errAbstractType
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.services[s.name] != nil {
		return ErrServiceTaken
	}
	if err := s.node.hold(s); err != nil {
		return err
	}
	b.services[s.name] = s
	s.share(b.bridge.Load())
	b.changes.notify()
	return nil
}

func (s *service) withdraw() {
	if s.node.release(s) {
		delete(s.node.bus.services, s.name)
		s.unshare()
		s.node.bus.changes.notify()
	}
}
