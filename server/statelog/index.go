package statelog

import (
	"math"
	"sort"
	"sync"
	"sync/atomic"
	"time"
)

const maxIndexBytes = 32 << 20

// index makes key frames for a log that has none, by reading it through in the
// background. Whenever they outgrow their memory, every other one is dropped.
type index struct {
	reader  sync.WaitGroup
	stopped atomic.Bool

	mutex  sync.Mutex
	frames []keyframe
}

func startIndex(l *Log, maxBytes int) *index {
	x := &index{}
	x.reader.Go(func() { x.read(l, maxBytes) })
	return x
}

func (x *index) read(l *Log, maxBytes int) {
	c := l.newCursor(newTableau(), beginning)
	defer c.close()
	unkeyed, spacing := 0, keyframeSpacing
	for !x.stopped.Load() && c.take(math.MaxInt64) {
		if unkeyed += rowWeight + len(c.next.data); unkeyed < spacing {
			continue
		}
		c.world.takeTouched()
		frame := c.world.pack(c.at)
		unkeyed, spacing = 0, max(spacing, len(frame.state))
		if x.add(frame, maxBytes) {
			spacing *= 2
		}
	}
}

func (x *index) add(frame keyframe, maxBytes int) (thinned bool) {
	x.mutex.Lock()
	defer x.mutex.Unlock()
	x.frames = append(x.frames, frame)
	size := 0
	for _, each := range x.frames {
		size += cap(each.state)
	}
	if size <= maxBytes {
		return false
	}
	var kept []keyframe
	for i := 1; i < len(x.frames); i += 2 {
		kept = append(kept, x.frames[i])
	}
	x.frames = kept
	return true
}

// keyframe returns the last one so far that is at or before a time, or else the beginning.
func (x *index) keyframe(at time.Duration) (*tableau, position) {
	x.mutex.Lock()
	defer x.mutex.Unlock()
	if after := sort.Search(len(x.frames), func(i int) bool { return x.frames[i].time > at }); after > 0 {
		if world, err := x.frames[after-1].unpack(); err == nil {
			return world, x.frames[after-1].position
		}
	}
	return newTableau(), beginning
}

func (x *index) stop() {
	x.stopped.Store(true)
	x.reader.Wait()
}
