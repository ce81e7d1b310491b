// Package crew shares the items of a loop among long-lived goroutines.
package crew

import (
	"runtime"
	"sync"
	"sync/atomic"
	"time"
)

const (
	// patience is for how long an idle helper looks for the next loop before it parks.
	// It covers the serial part of a step, since waking a thread takes as long.
	patience = 100 * time.Microsecond
	// A worker that waits lets other goroutines run once in so many looks. Each time it
	// may move to another core, and lose its cache.
	looksPerYield = 256
	// grains is into how many batches the least loop that is worth sharing is cut.
	grains = 8
)

// lane is one worker's share of a loop. While it has any left the worker takes no other's,
// so from step to step the same data stays in the same core's cache.
type lane struct {
	// unclaimed counts the batches that nobody has taken. It is set last, so
	// whoever takes one sees the fields of the crew.
	unclaimed atomic.Int64
	first     int
	_         [112]byte // keeps lanes out of each other's cache lines
}

// Task does the items from first up to end. No two calls at once get the same worker.
type Task func(worker, first, end int)

// Crew runs one loop at a time. The caller works too, and never waits for a helper
// to start, so a busy machine costs little more than running alone.
type Crew struct {
	size    int
	started bool
	bell    chan struct{}
	helpers sync.WaitGroup

	// gauge is nil in a crew that always shares.
	gauge *gauge
	// shareable says that the round has had a loop worth sharing, and began when it did.
	shareable bool
	began     time.Time

	task         Task
	items, batch int
	lanes        []lane
	unfinished   atomic.Int64
	failure      atomic.Pointer[any]
}

// New returns a crew of size workers, the caller included. Helpers start when first needed.
func New(size int) *Crew {
	return &Crew{size: size, bell: make(chan struct{}, size), lanes: make([]lane, size)}
}

// NewThrifty is like New, for a crew that works alone while that is as fast. It
// compares rounds, which the caller marks with EndRound.
func NewThrifty(size int) *Crew {
	c := New(size)
	c.gauge = new(gauge)
	return c
}

// EndRound ends a run of loops, and of the work between them, that is much like the last.
func (c *Crew) EndRound() {
	if c.shareable {
		c.shareable = false
		c.gauge.record(time.Since(c.began))
	}
}

func (c *Crew) shares() bool {
	if c.gauge == nil {
		return true
	}
	if !c.shareable {
		c.shareable, c.began = true, time.Now()
	}
	return c.gauge.shares()
}

// Run calls task for all items, in batches, and returns when they are done. Up to few of
// them are not worth sharing. A panic in any worker becomes a panic of the caller.
func (c *Crew) Run(task Task, items, few int) {
	if c.size == 1 || items <= few || !c.shares() {
		task(0, 0, items)
		return
	}
	c.start()
	c.task, c.items, c.batch = task, items, 1+max(few/grains, items/(2*grains*c.size))
	batches := (items + c.batch - 1) / c.batch
	workers := min(c.size, batches, 1+items/max(few, 1))
	c.unfinished.Store(int64(batches))
	for i := range workers {
		l := &c.lanes[i]
		l.first = batches * i / workers
		l.unclaimed.Store(int64(batches*(i+1)/workers - l.first))
	}
	for range workers - 1 - len(c.bell) {
		c.bell <- struct{}{}
	}
	c.work(0)
	for looks := 1; c.unfinished.Load() > 0; looks++ {
		if looks%looksPerYield == 0 {
			runtime.Gosched()
		}
	}
	if failure := c.failure.Swap(nil); failure != nil {
		panic(*failure)
	}
}

// Close ends the helpers. Later loops run on the caller alone.
func (c *Crew) Close() {
	if c.size > 1 {
		close(c.bell)
		c.helpers.Wait()
		c.size = 1
	}
}

func (c *Crew) start() {
	if c.started {
		return
	}
	c.started = true
	for worker := 1; worker < c.size; worker++ {
		c.helpers.Go(func() { c.help(worker) })
	}
}

func (c *Crew) help(worker int) {
	for range c.bell {
		for busy := time.Now(); time.Since(busy) < patience; runtime.Gosched() {
			for range looksPerYield {
				if c.work(worker) {
					busy = time.Now()
				}
			}
		}
	}
}

// work empties the worker's own lane and then the others, and reports whether it found anything.
func (c *Crew) work(worker int) (found bool) {
	for i := range c.lanes {
		for l := &c.lanes[(worker+i)%len(c.lanes)]; l.unclaimed.Load() > 0; {
			if batch := l.unclaimed.Add(-1); batch >= 0 {
				c.do(worker, l.first+int(batch))
				found = true
			}
		}
	}
	return found
}

func (c *Crew) do(worker, batch int) {
	defer func() {
		if r := recover(); r != nil {
			failure := r
			c.failure.Store(&failure)
		}
		c.unfinished.Add(-1)
	}()
	c.task(worker, batch*c.batch, min((batch+1)*c.batch, c.items))
}
