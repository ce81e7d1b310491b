// Package transport carries topics and services between the parts of a simulation,
// and between processes.
//
// A [Bus] is the name space. Each participant has a [Node], through which it
// calls [Advertise], [Subscribe], [Serve], [Call] and [CallAsync]. A message is
// a protobuf message and is passed by pointer, so nobody may change it once it
// is sent. Sending never waits: callbacks queue in the receiver's [Inbox].
//
// [Bus.JoinNetwork] extends a bus to other processes, by the protocol of Gazebo's
// gz-transport. Only then is a message encoded, and only if one of them subscribes.
//
// Everything here is safe to use from any goroutine.
package transport

import (
	"log"
	"sync"
	"sync/atomic"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/transport/internal/network"
)

// Bus joins nodes. Topics and services are separate name spaces on it.
type Bus struct {
	reporter atomic.Pointer[problem.Reporter]
	// bridge is nil off the network. It changes only with mu held.
	bridge  atomic.Pointer[bridge]
	changes signal

	// mu guards the maps, what is in them, and what each node holds.
	// No callback runs while it is held.
	mu       sync.Mutex
	topics   map[string]*topic
	services map[string]*service
}

// NewBus returns a bus with no topics or services.
func NewBus() *Bus {
	return &Bus{topics: map[string]*topic{}, services: map[string]*service{}}
}

// OnProblem sets where the bus reports what no caller can be told: dropped
// messages, ends of a topic whose types differ, panics that no node handles, and
// trouble with the network. The default is the standard logger.
func (b *Bus) OnProblem(report problem.Reporter) { b.reporter.Store(&report) }

func (b *Bus) report(p problem.Problem) {
	if report := b.reporter.Load(); report != nil && *report != nil {
		(*report)(p)
		return
	}
	log.Print(p)
}

// typeOf returns the protobuf type of M, or nil if M is an interface and so stands for any type.
func typeOf[M proto.Message]() protoreflect.MessageType {
	var zero M
	if proto.Message(zero) == nil {
		return nil
	}
	return zero.ProtoReflect().Type()
}

// typeName returns the name by which Gazebo knows a type.
func typeName(t protoreflect.MessageType) string {
	if t == nil {
		return network.AnyType
	}
	return string(t.Descriptor().FullName())
}
