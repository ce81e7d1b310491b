package transport

import (
	"cmp"
	"slices"

	"github.com/pergola-sim/pergola/server/problem"
)

// TopicInfo describes the ends of a topic that have one message type.
type TopicInfo struct {
	Name string
	// Type is the message's full name, such as "gz.msgs.Image".
	Type                    string
	Publishers, Subscribers int
}

// topic holds the ends that share a name, in the order in which they came.
type topic struct {
	name        string
	publishers  []*outlet
	subscribers []*Subscription
	// warned is set once a clash of types has been reported.
	warned bool
}

// Topics lists the topics that have a publisher or a subscriber, sorted by name.
// A topic whose ends differ in type is listed once for each type.
func (b *Bus) Topics() []TopicInfo {
	b.mu.Lock()
	defer b.mu.Unlock()
	var list []TopicInfo
	for _, t := range b.topics {
		list = append(list, t.describe()...)
	}
	slices.SortFunc(list, func(a, b TopicInfo) int {
		return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.Type, b.Type))
	})
	return list
}

func (t *topic) describe() []TopicInfo {
	var rows []TopicInfo
	row := func(messageType string) *TopicInfo {
		i := slices.IndexFunc(rows, func(info TopicInfo) bool { return info.Type == messageType })
		if i < 0 {
			i = len(rows)
			rows = append(rows, TopicInfo{Name: t.name, Type: messageType})
		}
		return &rows[i]
	}
	for _, o := range t.publishers {
		row(typeName(o.messageType)).Publishers++
	}
	for _, s := range t.subscribers {
		row(typeName(s.messageType)).Subscribers++
	}
	return rows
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
