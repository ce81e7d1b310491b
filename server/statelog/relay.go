package statelog

import (
	"maps"
	"slices"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/transport"
)

// relay publishes a log's recorded topics. A message is read only if someone listens.
type relay struct {
	log     *Log
	report  problem.Reporter
	outlets []*outlet
	byTopic map[int64]*outlet
}

type outlet struct {
	topic       int64
	messageType protoreflect.MessageType
	publisher   *transport.Publisher[proto.Message]
	// sent is the id of the message that the present subscribers last got.
	sent int64
}

func newRelay(l *Log, node *transport.Node, report problem.Reporter) *relay {
	r := &relay{log: l, report: report, byTopic: map[int64]*outlet{}}
	live := map[string]bool{}
	for _, t := range l.topics {
		publishers, _ := node.Bus().TopicEnds(t.name)
		live[t.name] = len(publishers) > 0 && publishers[0].Address == ""
	}
	for _, id := range slices.Sorted(maps.Keys(l.topics)) {
		t := l.topics[id]
		if live[t.name] {
			report(problem.Place{}.Notef("the recorded %s is left out, as the player publishes its own", t.name))
		}
		if !t.isState() && !t.isSDF() && !live[t.name] {
			r.advertise(node, id, t.name)
		}
	}
	return r
}

func (r *relay) advertise(node *transport.Node, topic int64, name string) {
	o := &outlet{topic: topic}
	var err error
	if o.messageType, err = transport.FindType(r.log.topics[topic].typeName); err == nil {
		o.publisher, err = transport.AdvertiseType(node, name, o.messageType)
	}
	if err != nil {
		r.report(problem.Place{}.Warningf("a recorded topic is not loaded: %v", err))
		return
	}
	r.outlets, r.byTopic[topic] = append(r.outlets, o), o
}

func (r *relay) publish(topic, id int64) {
	o := r.byTopic[topic]
	if o == nil || !o.publisher.HasSubscribers() {
		return
	}
	o.sent = id
	var data []byte
	message := o.messageType.New().Interface()
	err := r.log.database.QueryRow("SELECT message FROM messages WHERE id = ?", id).Scan(&data)
	if err == nil {
		err = proto.Unmarshal(data, message)
	}
	if err != nil {
		r.report(problem.Place{}.Warningf("a message on %s is damaged, and left out: %v", o.publisher.Topic(), err))
		return
	}
	o.publisher.Publish(message)
}

// catchUp sends a topic's latest message after a jump, and to its first subscriber, so that
// a paused log shows what the camera saw at that moment.
func (r *relay) catchUp(latest map[int64]int64, jumped bool) {
	for _, o := range r.outlets {
		id := latest[o.topic]
		if id == 0 || !o.publisher.HasSubscribers() {
			o.sent = 0
		} else if o.sent == 0 || jumped && o.sent != id {
			r.publish(o.topic, id)
		}
	}
}

func (r *relay) close() {
	for _, o := range r.outlets {
		o.publisher.Close()
	}
}
