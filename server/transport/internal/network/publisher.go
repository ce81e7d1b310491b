package network

import (
	"math"
	"slices"
	"sync/atomic"

	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/transport/internal/discovery"
	"github.com/pergola-sim/pergola/server/transport/internal/zmtp"
)

// The first byte of what a subscriber sends. The topic's name follows.
const (
	cancelByte    = 0
	subscribeByte = 1
)

const (
	maxRequestBytes = 1 + math.MaxUint16
	// maxNameBytes limits the names that one subscriber can make us remember.
	maxNameBytes = 8 << 20
)

// publisher sends all of the process's topics from one port.
type publisher struct {
	*Endpoint
	address   string
	audiences map[string]*audience
}

// audience is who has subscribed to a name. It is taken from live connections,
// not from discovery, so a subscriber that dies leaves it at once.
type audience struct {
	// readers is nil when there are none. The slice is replaced, never changed.
	readers      atomic.Pointer[[]*reader]
	publications int
}

// reader is the connection of one subscribing process.
type reader struct {
	link      *zmtp.Link
	topics    map[string]bool
	nameBytes int
	warned    atomic.Bool
}

func (p *publisher) open(e *Endpoint) (err error) {
	p.Endpoint, p.audiences = e, map[string]*audience{}
	role := zmtp.Role{Socket: zmtp.Pub, MaxIncoming: maxRequestBytes, MaxQueued: e.settings.MaxQueued}
	p.address, err = e.listen(role, func(link *zmtp.Link) zmtp.Handler {
		r := &reader{link: link, topics: map[string]bool{}}
		return zmtp.Handler{Receive: func(m zmtp.Message) { p.receive(r, m[0]) }, Down: func() { p.drop(r) }}
	})
	return err
}

func (p *publisher) receive(r *reader, request []byte) {
	if len(request) == 0 {
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	switch name := string(request[1:]); {
	case request[0] == cancelByte && r.topics[name]:
		p.leave(r, name)
	case request[0] == subscribeByte && !r.topics[name] && r.nameBytes < maxNameBytes:
		r.topics[name], r.nameBytes = true, r.nameBytes+len(name)
		a := p.audience(name)
		p.update(name, append(slices.Clip(a.list()), r))
	}
}

func (p *publisher) drop(r *reader) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for name := range r.topics {
		p.leave(r, name)
	}
}

func (p *publisher) leave(r *reader, name string) {
	delete(r.topics, name)
	r.nameBytes -= len(name)
	p.update(name, slices.DeleteFunc(slices.Clone(p.audiences[name].list()), func(other *reader) bool { return other == r }))
}

func (p *publisher) audience(name string) *audience {
	if p.audiences[name] == nil {
		p.audiences[name] = &audience{}
	}
	return p.audiences[name]
}

// update sets the readers of a name, and forgets a name that nobody uses.
func (p *publisher) update(name string, readers []*reader) {
	defer p.changed()
	a := p.audiences[name]
	if len(readers) > 0 {
		a.readers.Store(&readers)
		return
	}
	if a.readers.Store(nil); a.publications == 0 {
		delete(p.audiences, name)
	}
}

func (a *audience) list() []*reader {
	if readers := a.readers.Load(); readers != nil {
		return *readers
	}
	return nil
}

// Publication is a topic that this process offers.
type Publication struct {
	owner                      *publisher
	record                     *discovery.Record
	audience                   *audience
	name, address, messageType []byte
}

// Advertise offers a topic until the publication is closed.
func (e *Endpoint) Advertise(topic, messageType string) *Publication {
	p := &e.publisher
	record := e.newRecord(topic, p.address)
	record.Detail = &discovery.Record_Topic_{Topic: &discovery.Record_Topic{Publisher: "unused", Type: messageType, MaxRate: math.MaxUint64}}
	e.mu.Lock()
	defer e.mu.Unlock()
	a := p.audience(record.GetName())
	a.publications++
	e.topics.Offer(record)
	return &Publication{
		owner: p, record: record, audience: a,
		name: []byte(record.GetName()), address: []byte(p.address), messageType: []byte(messageType),
	}
}

// Wanted reports whether another process subscribes. It takes no lock, and p may be nil.
func (p *Publication) Wanted() bool { return p != nil && p.audience.readers.Load() != nil }

// Reach returns how many processes are connected, and how many have said that they want this type.
func (p *Publication) Reach() (connected, interested int) {
	processes := map[string]bool{}
	for _, r := range p.owner.topics.Subscribers(p.record.GetName()) {
		if accepts(r, p.record.GetTopic().GetType()) {
			processes[r.GetProcess()] = true
		}
	}
	return len(p.audience.list()), len(processes)
}

// Send queues an encoded message for each subscriber that has room for it.
func (p *Publication) Send(payload []byte) {
	message := zmtp.Message{p.name, p.address, payload, p.messageType}
	for _, r := range p.audience.list() {
		if !r.link.Send(message) && !r.warned.Swap(true) {
			p.owner.report(problem.Place{}.Warningf("a subscriber to %s in another process cannot keep up and is losing messages",
				p.owner.plainName(p.record.GetName())))
		}
	}
}

// Close withdraws the offer. What has been sent is still delivered.
func (p *Publication) Close() {
	p.owner.mu.Lock()
	defer p.owner.mu.Unlock()
	p.owner.topics.Withdraw(p.record)
	p.audience.publications--
	p.owner.update(p.record.GetName(), p.audience.list())
}
