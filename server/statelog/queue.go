package statelog

import (
	"sync"
	"time"

	"google.golang.org/protobuf/proto"

	"github.com/pergola-sim/pergola/server/ecs"
)

// One batch is being written while the next fills, so a killed process loses at most two.
const (
	// batchSpan bounds a batch in both real and simulated time.
	batchSpan = 250 * time.Millisecond
	// batchWeight bounds its memory and the time to write it. A moving entity weighs one.
	batchWeight    = 20_000
	bytesPerWeight = 1024
)

// entry is a delta or a topic's message.
type entry struct {
	at      time.Duration
	delta   *ecs.Delta
	final   bool
	topic   string
	message proto.Message
}

// queue carries entries from the step loop to the writer. It loses none: if the
// world outruns the disk, the world waits.
type queue struct {
	// full asks the writer to take the batch.
	full chan struct{}

	mutex     sync.Mutex
	room      sync.Cond
	batch     []entry
	weight    int
	abandoned bool
}

func newQueue() *queue {
	q := &queue{full: make(chan struct{}, 1)}
	q.room.L = &q.mutex
	return q
}

func signal(channel chan<- struct{}) {
	select {
	case channel <- struct{}{}:
	default:
	}
}

func (q *queue) put(e entry, weight int) {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	for len(q.batch) > 0 && (q.weight >= batchWeight || e.at-q.batch[0].at > batchSpan) {
		signal(q.full)
		q.room.Wait()
	}
	if !q.abandoned {
		q.batch, q.weight = append(q.batch, e), q.weight+weight
	}
}

// take returns the batch, and fills the room of one that has been written.
func (q *queue) take(written []entry) (batch []entry) {
	clear(written)
	q.mutex.Lock()
	defer q.mutex.Unlock()
	batch, q.batch, q.weight = q.batch, written[:0], 0
	q.room.Signal()
	return batch
}

// abandon discards all entries, present and to come.
func (q *queue) abandon() {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	q.batch, q.abandoned = nil, true
	q.room.Signal()
}
