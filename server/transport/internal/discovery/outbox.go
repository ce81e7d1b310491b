package discovery

import "time"

// A burst of datagrams overflows the listeners' buffers, so they go in small batches.
const (
	batchSize     = 10
	batchInterval = 4 * time.Millisecond
	maxOutbox     = 100_000
)

// letter is a datagram that waits its turn.
type letter struct {
	kind   Kind
	record *Record
	// name is what a SUBSCRIBE asks about.
	name string
}

func (l letter) datagram() *Datagram {
	d := &Datagram{Kind: l.kind}
	if l.record != nil {
		d.Content = &Datagram_Record{Record: l.record}
	} else if l.name != "" {
		d.Content = &Datagram_Query{Query: &Query{Name: l.name}}
	}
	return d
}

// outbox is a queue that holds no letter twice, so a flood of questions earns one answer.
type outbox struct {
	letters []letter
	queued  map[letter]bool
}

func (o *outbox) push(l letter) {
	if o.queued[l] || len(o.letters) >= maxOutbox {
		return
	}
	if o.queued == nil {
		o.queued = map[letter]bool{}
	}
	o.letters, o.queued[l] = append(o.letters, l), true
}

func (o *outbox) pop() (l letter, ok bool) {
	if len(o.letters) == 0 {
		return l, false
	}
	l, o.letters = o.letters[0], o.letters[1:]
	delete(o.queued, l)
	return l, true
}
