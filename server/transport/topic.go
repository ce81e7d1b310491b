package transport

import (
	"slices"

	"github.com/pergola-sim/pergola/server/problem"
)

// topic holds the ends that share a name, in the order in which they came.
type topic struct {
	name        string
	publishers  []*outlet
	subscribers []*Subscription
	// warned is set once a clash of types has been reported.
	warned bool
}

// join makes end, a publisher or subscription of node, part of a topic by calling add.
func (b *Bus) join(node *Node, end holding, name string, add func(*topic)) error {
	var clashes problem.List
	defer func() { problem.Reporter(b.report).All(clashes) }()
	b.mu.Lock()
	defer b.mu.Unlock()
	if err := node.hold(end); err != nil {
		return err
	}
	t := b.topics[name]
	if t == nil {
		t = &topic{name: name}
		b.topics[name] = t
	}
	add(t)
	t.connect()
	t.share(b.bridge.Load())
	b.changes.notify()
	clashes = t.newClashes()
	return nil
}

// leave takes an end out of its topic by calling remove. The bus must be locked.
func (b *Bus) leave(node *Node, end holding, name string, remove func(*topic)) {
	if !node.release(end) {
		return
	}
	t := b.topics[name]
	remove(t)
	t.connect()
	b.changes.notify()
	if len(t.publishers)+len(t.subscribers) == 0 {
		delete(b.topics, name)
	}
}

// connect gives each publisher its own list of subscribers, so that publishing takes no lock on the bus.
func (t *topic) connect() {
	for _, o := range t.publishers {
		var audience []*Subscription
		for _, s := range t.subscribers {
			if s.accepts(o.messageType) {
				audience = append(audience, s)
			}
		}
		o.setAudience(audience)
	}
	for _, s := range t.subscribers {
		s.fedLocally.Store(slices.ContainsFunc(t.publishers, func(o *outlet) bool { return s.accepts(o.messageType) }))
	}
}

// newClashes warns, once for the topic, of a subscriber that cannot hear a publisher.
// Neither end is refused, as there is no telling which of them is wrong.
func (t *topic) newClashes() problem.List {
	if t.warned {
		return nil
	}
	for _, o := range t.publishers {
		for _, s := range t.subscribers {
			if s.accepts(o.messageType) {
				continue
			}
			t.warned = true
			return problem.List{problem.Place{}.
				Warningf("topic %s is published as %s, which its subscriber to %s will not receive",
					t.name, typeName(o.messageType), typeName(s.messageType)).
				Advise("give both ends the same type, or use two topics")}
		}
	}
	return nil
}
