// Package sensortest collects what sensors publish, for tests.
package sensortest

import (
	"slices"
	"testing"

	"google.golang.org/protobuf/proto"

	"github.com/pergola-sim/pergola/server/transport"
)

// Listen subscribes to a topic, and returns a function that gives the messages since its last call.
func Listen[M proto.Message](t testing.TB, server interface{ Bus() *transport.Bus }, topic string) func() []M {
	t.Helper()
	inbox := transport.NewInbox()
	node := server.Bus().NewNodeWithInbox(inbox)
	t.Cleanup(node.Close)
	var messages []M
	if _, err := transport.Subscribe(node, topic, func(m M) { messages = append(messages, m) }); err != nil {
		t.Fatal(err)
	}
	return func() []M {
		messages = nil
		inbox.Drain()
		return messages
	}
}

// Last returns the last of some messages, and ends the test if there is none.
func Last[M proto.Message](t testing.TB, messages []M) M {
	t.Helper()
	if len(messages) == 0 {
		t.Fatal("nothing was published")
	}
	return messages[len(messages)-1]
}

// Same reports whether two runs gave the same messages.
func Same[M proto.Message](a, b []M) bool {
	return slices.EqualFunc(a, b, func(x, y M) bool { return proto.Equal(x, y) })
}
