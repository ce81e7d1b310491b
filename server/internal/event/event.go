// Package event is the event manager behind system.Events. It lives apart so
// that only the server can make and close its connections.
package event

import (
	"reflect"
	"slices"
)

// Hub passes events, told apart by their Go type, between the systems of one server.
type Hub struct {
	handlers map[reflect.Type][]handler
}

type handler struct {
	owner *Connection
	call  any // a func(E)
}

// Connection is one system's access to a hub.
type Connection struct {
	hub    *Hub
	guard  func(func())
	closed bool
}

// Connect makes a connection whose handlers are called through guard, so that a
// handler's panic is charged to its owner and not to whoever emitted the event.
func Connect(hub *Hub, guard func(func())) *Connection {
	if hub.handlers == nil {
		hub.handlers = map[reflect.Type][]handler{}
	}
	return &Connection{hub: hub, guard: guard}
}

// Disconnect drops a connection's handlers.
func Disconnect(c *Connection) {
	c.closed = true
	owned := func(h handler) bool { return h.owner == c }
	for kind, handlers := range c.hub.handlers {
		// An Emit may be ranging over the old slice.
		c.hub.handlers[kind] = slices.DeleteFunc(slices.Clone(handlers), owned)
	}
}

// On adds a handler for events of type E.
func On[E any](c *Connection, call func(E)) {
	kind := reflect.TypeFor[E]()
	c.hub.handlers[kind] = append(c.hub.handlers[kind], handler{c, call})
}

// Emit calls the handlers of E, in the order in which they were added.
func Emit[E any](c *Connection, event E) {
	for _, h := range c.hub.handlers[reflect.TypeFor[E]()] {
		if call, ok := h.call.(func(E)); ok && !h.owner.closed {
			h.owner.guard(func() { call(event) })
		}
	}
}
