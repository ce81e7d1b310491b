package statelog

import (
	"bytes"
	"encoding/binary"
	"maps"
	"slices"
	"strconv"
	"time"
)

// tableau is a world as a log has it: every component still encoded. States merge
// into it at the cost of a copy, so only the one that is shown need be decoded.
type tableau struct {
	entities map[uint64]*entity
	// touched lists the entities that have changed or gone since takeTouched.
	touched []uint64
	// latest holds, by topic, the id of its last message. States are not in it.
	latest map[int64]int64
}

type entity struct {
	parts   []part
	touched bool
}

type part struct {
	kind uint64
	data []byte
}

func newTableau() *tableau {
	return &tableau{entities: map[uint64]*entity{}, latest: map[int64]int64{}}
}

func (e *entity) index(kind uint64) int {
	if e == nil {
		return -1
	}
	return slices.IndexFunc(e.parts, func(p part) bool { return p.kind == kind })
}

func (e *entity) has(kind uint64) bool { return e.index(kind) >= 0 }

func (e *entity) get(kind uint64) []byte {
	if at := e.index(kind); at >= 0 {
		return e.parts[at].data
	}
	return nil
}

// reference returns the id that a component holds, or zero.
func (e *entity) reference(kind uint64) uint64 {
	id, _ := strconv.ParseUint(string(bytes.TrimSpace(e.get(kind))), 10, 64)
	return id
}

// set keeps a copy of data, and reports whether that is news.
func (e *entity) set(kind uint64, data []byte) bool {
	at := e.index(kind)
	switch {
	case at < 0:
		e.parts = append(e.parts, part{kind, append([]byte{}, data...)})
	case bytes.Equal(e.parts[at].data, data):
		return false
	default:
		e.parts[at].data = append(e.parts[at].data[:0], data...)
	}
	return true
}

func (e *entity) unset(kind uint64) bool {
	at := e.index(kind)
	if at >= 0 {
		e.parts = slices.Delete(e.parts, at, at+1)
	}
	return at >= 0
}

// apply reports whether a change made a difference.
func (t *tableau) apply(c change) (differs bool) {
	e := t.entities[c.entity]
	if e == nil {
		if c.operation == remove {
			return false
		}
		e, differs = &entity{}, true
		t.entities[c.entity] = e
	}
	switch c.operation {
	case set:
		differs = e.set(c.kind, c.data)
	case unset:
		differs = e.unset(c.kind)
	case remove:
		differs = true
		delete(t.entities, c.entity)
	}
	if differs && !e.touched {
		e.touched, t.touched = true, append(t.touched, c.entity)
	}
	return differs
}

// takeTouched returns a list that lasts until the next change.
func (t *tableau) takeTouched() []uint64 {
	touched := t.touched
	for _, id := range touched {
		if e := t.entities[id]; e != nil {
			e.touched = false
		}
	}
	t.touched = touched[:0]
	return touched
}

// position is a place between two messages: just after the one with this time and id.
type position struct {
	time    time.Duration
	message int64
}

func (p position) before(other position) bool {
	return p.time < other.time || p.time == other.time && p.message < other.message
}

// keyframe is a tableau, packed.
type keyframe struct {
	position
	latest, state []byte
}

// The spacing of key frames, in bytes of states, bounds the work of a seek. In a large
// world it grows, so that key frames stay a small share of the file.
const (
	keyframeSpacing = 256 << 10
	keyframeShare   = 8
	// rowWeight is what reading any message counts for, beside a state's own bytes.
	rowWeight = 128
)

func (t *tableau) pack(at position) keyframe {
	var changes []change
	for _, id := range slices.Sorted(maps.Keys(t.entities)) {
		changes = append(changes, change{entity: id})
		for _, p := range t.entities[id].parts {
			changes = append(changes, change{id, p.kind, p.data, set})
		}
	}
	frame := keyframe{position: at, state: new(printer).print(changes, false)}
	for _, topic := range slices.Sorted(maps.Keys(t.latest)) {
		frame.latest = binary.AppendVarint(binary.AppendVarint(frame.latest, topic), t.latest[topic])
	}
	return frame
}

func (k keyframe) unpack() (*tableau, error) {
	t := newTableau()
	changes, err := new(parser).parse(k.state, true)
	for _, c := range changes {
		t.apply(c)
	}
	for pairs := bytes.NewReader(k.latest); pairs.Len() > 0 && err == nil; {
		var topic int64
		if topic, err = binary.ReadVarint(pairs); err == nil {
			t.latest[topic], err = binary.ReadVarint(pairs)
		}
	}
	return t, err
}
