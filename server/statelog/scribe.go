package statelog

import (
	"sync/atomic"
	"time"

	"google.golang.org/protobuf/proto"
)

// scribe runs a writer on a goroutine of its own.
type scribe struct {
	queue         *queue
	closing, done chan struct{}
	failed        atomic.Bool
}

// startScribe calls fail, on that goroutine, if writing stops. Saved is the time that the file reaches.
func startScribe(w *writer, fail func(err error, saved time.Duration)) *scribe {
	s := &scribe{queue: newQueue(), closing: make(chan struct{}), done: make(chan struct{})}
	go func() {
		defer close(s.done)
		defer w.close()
		if saved, err := s.write(w); err != nil {
			s.queue.abandon()
			s.failed.Store(true)
			fail(err, saved)
		}
	}()
	return s
}

func (s *scribe) write(w *writer) (saved time.Duration, err error) {
	ticker := time.NewTicker(batchSpan)
	defer ticker.Stop()
	var batch []entry
	for open := true; open; {
		select {
		case <-ticker.C:
		case <-s.queue.full:
		case <-s.closing:
			open = false
		}
		if batch = s.queue.take(batch); len(batch) > 0 {
			if err := w.write(batch); err != nil {
				return saved, err
			}
			saved = w.last.time
		}
	}
	return saved, w.finish()
}

func (s *scribe) putMessage(at time.Duration, topic string, message proto.Message) {
	s.queue.put(entry{at: at, topic: topic, message: message}, 1+proto.Size(message)/bytesPerWeight)
}

// close returns when all that was put has been written.
func (s *scribe) close() {
	close(s.closing)
	<-s.done
}
