package crew_test

import (
	"sync/atomic"
	"testing"

	"go.uber.org/goleak"

	"github.com/pergola-sim/pergola/server/physics/rigid/internal/crew"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func TestEveryItemIsDoneOnce(t *testing.T) {
	const size = 4
	c := crew.New(size)
	defer c.Close()
	var busy [size]atomic.Bool
	for items := range 300 {
		done := make([]int, items)
		c.Run(func(worker, first, end int) {
			if busy[worker].Swap(true) {
				t.Errorf("worker %d has two batches at once", worker)
			}
			for i := first; i < end; i++ {
				done[i]++
			}
			busy[worker].Store(false)
		}, items, 7)
		for i, count := range done {
			if count != 1 {
				t.Fatalf("item %d of %d was done %d times", i, items, count)
			}
		}
	}
}

func TestHelpersTakePartAndTheirPanicsReachTheCaller(t *testing.T) {
	c := crew.New(2)
	defer c.Close()
	defer func() {
		if r := recover(); r != "helper" {
			t.Errorf("recovered %v, want the helper's panic", r)
		}
	}()
	// Each worker waits for the other, so each must take one of the two items.
	meeting := make(chan struct{})
	c.Run(func(worker, _, _ int) {
		if worker == 0 {
			<-meeting
			return
		}
		meeting <- struct{}{}
		panic("helper")
	}, 2, 1)
}

func TestClosedCrewStillWorks(t *testing.T) {
	c := crew.New(3)
	var total atomic.Int64
	count := func(_, first, end int) { total.Add(int64(end - first)) }
	c.Run(count, 50, 1)
	c.Close()
	c.Close()
	c.Run(count, 50, 1)
	if total.Load() != 100 {
		t.Errorf("%d items were done, want 100", total.Load())
	}
}
