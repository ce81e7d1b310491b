package transport

import (
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/transport/internal/network"
)

// The limits on what may wait for one subscriber or one service.
const (
	maxBacklog      = 10_000
	maxBacklogBytes = 256 << 20
	// freeBacklog messages wait without being measured, which spares the usual case that work.
	freeBacklog = 4
)

// Subscription is a node's interest in a topic.
type Subscription struct {
	node  *Node
	topic string
	// messageType is nil if any type will do.
	messageType protoreflect.MessageType
	callback    func(proto.Message)
	// deliver is s.deliverNext, made once so that publishing does not allocate.
	deliver func()
	// remote is nil off the network.
	remote atomic.Pointer[network.Subscription]
	// fedLocally says that a publisher in this process has the right type.
	fedLocally atomic.Bool
	warned     atomic.Bool

	mu sync.Mutex
	// backlog holds the messages. The inbox only holds turns, so that the oldest can be dropped.
	backlog queue[waitingMessage]
	bytes   int
	turns   int
	dropped uint64
	closed  bool
}

type waitingMessage struct {
	message proto.Message
	bytes   int
}

// Subscribe has callback called with each message of type M that is published
// on a topic from now on. With proto.Message as M it receives every type; one that
// this program lacks comes with the right name, and all its fields unknown.
//
// A subscriber that falls 10,000 messages or 256 MiB behind loses the oldest
// ones. The bus reports the first loss and Dropped counts them all.
func Subscribe[M proto.Message](node *Node, topicName string, callback func(M)) (*Subscription, error) {
	return subscribeAs(node, topicName, typeOf[M](), callback)
}

// SubscribeType is [Subscribe] for a type that is known only at run time.
func SubscribeType(node *Node, topicName string, messageType protoreflect.MessageType, callback func(proto.Message)) (*Subscription, error) {
	return subscribeAs(node, topicName, messageType, callback)
}

func subscribeAs[M proto.Message](node *Node, topicName string, messageType protoreflect.MessageType, callback func(M)) (*Subscription, error) {
	name, err := fullName(topicName)
	if err != nil {
		return nil, fmt.Errorf("cannot subscribe: %w", err)
	}
	s := &Subscription{node: node, topic: name, messageType: messageType}
	s.deliver = s.deliverNext
	s.callback = func(message proto.Message) {
		if typed, ok := message.(M); ok {
			callback(typed)
		}
	}
	add := func(t *topic) { t.subscribers = append(t.subscribers, s) }
	if err := node.bus.join(node, s, name, add); err != nil {
		return nil, fmt.Errorf("cannot subscribe to %s: %w", name, err)
	}
	return s, nil
}

// Dropped returns how many messages were lost because the subscriber fell behind.
func (s *Subscription) Dropped() uint64 {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.dropped
}

// Close ends the subscription and drops the messages that wait for it.
func (s *Subscription) Close() {
	s.node.bus.mu.Lock()
	defer s.node.bus.mu.Unlock()
	s.withdraw()
}

func (s *Subscription) withdraw() {
	s.mu.Lock()
	s.closed, s.backlog = true, queue[waitingMessage]{}
	s.mu.Unlock()
	s.unshare()
	s.node.bus.leave(s.node, s, s.topic, func(t *topic) {
		t.subscribers = slices.DeleteFunc(t.subscribers, func(other *Subscription) bool { return other == s })
	})
}

func (s *Subscription) accepts(t protoreflect.MessageType) bool {
	return s.messageType == nil || s.messageType == t
}

func (s *Subscription) offer(message proto.Message) {
	if firstLoss := s.enqueue(message); firstLoss {
		s.node.bus.report(problem.Place{}.
			Warningf("a subscriber to %s cannot keep up and is losing its oldest messages", s.topic).
			Advise("publish less often, or do less in the callback"))
	}
}

func (s *Subscription) enqueue(message proto.Message) (firstLoss bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closed {
		return false
	}
	entry := waitingMessage{message: message}
	if s.backlog.size >= freeBacklog {
		entry.bytes = proto.Size(message)
	}
	s.backlog.push(entry)
	s.bytes += entry.bytes
	intact := s.dropped == 0
	for s.backlog.size > maxBacklog || (s.bytes > maxBacklogBytes && s.backlog.size > 1) {
		oldest, _ := s.backlog.pop()
		s.bytes -= oldest.bytes
		s.dropped++
	}
	if s.turns < s.backlog.size {
		s.turns++
		s.node.post(s.topic, s.deliver)
	}
	return intact && s.dropped > 0
}

func (s *Subscription) deliverNext() {
	s.mu.Lock()
	next, ok := s.backlog.pop()
	s.bytes -= next.bytes
	s.turns--
	s.mu.Unlock()
	if ok {
		s.callback(next.message)
	}
}
