package transport

import (
	"errors"
	"slices"
	"sync"
	"testing"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/wrapperspb"
)

func TestMessagesArriveByPointerInPublishingOrderAcrossNodes(t *testing.T) {
	f := newFixture()
	var got []text
	record := func(m text) { got = append(got, m) }
	subscribe(t, f.node(), "/a", record)
	subscribe(t, f.node(), "b/", record)
	a, b := advertise[text](t, f.node(), "a"), advertise[text](t, f.node(), "/b")

	var want []text
	for _, p := range []*Publisher[text]{b, a, a, b, a, b, b, b, a} {
		want = append(want, wrapperspb.String(p.Topic()))
		p.Publish(want[len(want)-1])
	}
	if len(got) > 0 {
		t.Fatal("a callback ran before Drain")
	}
	<-f.inbox.Ready()
	f.inbox.Drain()
	if !slices.Equal(got, want) {
		t.Errorf("received %v, want the same pointers as %v", got, want)
	}
}

func TestDrainLeavesWhatCallbacksPublish(t *testing.T) {
	f := newFixture()
	echo := advertise[text](t, f.node(), "/echo")
	heard := 0
	subscribe(t, f.node(), "/echo", func(m text) { heard++; echo.Publish(m) })
	echo.Publish(wrapperspb.String(""))
	f.inbox.Drain()
	f.inbox.Drain()
	if heard != 2 {
		t.Errorf("two drains ran %d callbacks, want 2", heard)
	}
}

func TestPublishingAndDrainingDoNotAllocate(t *testing.T) {
	f := newFixture()
	subscribe(t, f.node(), "/a", func(text) {})
	p, message := advertise[text](t, f.node(), "/a"), wrapperspb.String("")
	if n := testing.AllocsPerRun(100, func() { p.Publish(message); f.inbox.Drain(); f.inbox.Drain() }); n != 0 {
		t.Errorf("%v allocations, want none", n)
	}
}

func TestClosingEndsDeliveryAndFreesTheTopic(t *testing.T) {
	f := newFixture()
	p := advertise[text](t, f.node(), "/a")
	if p.HasSubscribers() {
		t.Error("HasSubscribers with no subscriber")
	}
	unwanted := func(text) { t.Error("a callback ran after Close") }
	node := f.node()
	s := subscribe(t, f.node(), "/a", unwanted)
	subscribe(t, node, "/a", unwanted)
	want := []TopicInfo{{Name: "/a", Type: "google.protobuf.StringValue", Publishers: 1, Subscribers: 2}}
	if got := f.Topics(); !slices.Equal(got, want) || !p.HasSubscribers() {
		t.Errorf("Topics = %v, HasSubscribers = %v; want %v, true", got, p.HasSubscribers(), want)
	}

	p.Publish(wrapperspb.String(""))
	for range 2 {
		s.Close()
		node.Close()
	}
	f.inbox.Drain()
	if p.HasSubscribers() {
		t.Error("HasSubscribers after they all closed")
	}
	p.Close()
	if got := f.Topics(); len(got) != 0 {
		t.Errorf("Topics = %v, want none", got)
	}
	if _, err := Subscribe(node, "/a", unwanted); !errors.Is(err, ErrClosed) {
		t.Errorf("subscribing on a closed node: %v, want ErrClosed", err)
	}
}

func TestTypesThatDifferAreReportedOnceAndKeptApart(t *testing.T) {
	f := newFixture()
	subscribe(t, f.node(), "/a", func(number) { t.Error("text reached a subscriber to numbers") })
	p := advertise[text](t, f.node(), "/a")
	if p.HasSubscribers() {
		t.Error("a subscriber of another type counts as one")
	}
	heard := 0
	subscribe(t, f.node(), "/a", func(proto.Message) { heard++ })
	p.Publish(wrapperspb.String(""))
	f.inbox.Drain()
	if heard != 1 {
		t.Errorf("a subscriber to any type heard %d messages, want 1", heard)
	}
	f.wantOneProblem(t, "/a", "StringValue", "Int64Value")
}

func TestASlowSubscriberKeepsTheNewestMessages(t *testing.T) {
	f := newFixture()
	var got []int64
	s := subscribe(t, f.node(), "/a", func(m number) { got = append(got, m.GetValue()) })
	p := advertise[number](t, f.node(), "/a")
	for i := range int64(maxBacklog + 7) {
		p.Publish(wrapperspb.Int64(i))
	}
	f.inbox.Drain()
	if len(got) != maxBacklog || got[0] != 7 || !slices.IsSorted(got) || s.Dropped() != 7 {
		t.Errorf("kept %d from %d on and dropped %d, want %d from 7 on and 7", len(got), got[0], s.Dropped(), maxBacklog)
	}
	f.wantOneProblem(t, "/a", "cannot keep up")
}

func TestABacklogOfLargeMessagesIsBoundedInBytes(t *testing.T) {
	f := newFixture()
	heard := 0
	subscribe(t, f.node(), "/a", func(*wrapperspb.BytesValue) { heard++ })
	p, mebibyte := advertise[*wrapperspb.BytesValue](t, f.node(), "/a"), wrapperspb.Bytes(make([]byte, 1<<20-4))
	for range 2 {
		heard = 0
		for range 1000 {
			p.Publish(mebibyte)
		}
		f.inbox.Drain()
		if heard != 256 {
			t.Errorf("%d MiB waited, want 256", heard)
		}
	}
}

func TestAPanicGoesToItsNodeAndOthersCarryOn(t *testing.T) {
	f := newFixture()
	var caught error
	handled, heard := f.node(), false
	handled.OnPanic(func(err error) { caught = err; handled.Close() })
	subscribe(t, handled, "/a", func(text) { panic("first") })
	subscribe(t, f.node(), "/a", func(text) { panic("second") })
	subscribe(t, f.node(), "/a", func(text) { heard = true })
	advertise[text](t, f.node(), "/a").Publish(nil)
	f.inbox.Drain()
	wantText(t, caught, "/a", "first", "topic_test.go")
	f.wantOneProblem(t, "second")
	if !heard {
		t.Error("the third subscriber heard nothing")
	}
}

func TestPublishText(t *testing.T) {
	f := newFixture()
	var got int64
	subscribe(t, f.node(), "/speed", func(m number) { got = m.GetValue() })
	if err := f.PublishText("speed", "value: 12"); err != nil {
		t.Fatal(err)
	}
	f.inbox.Drain()
	if got != 12 {
		t.Errorf("received %d, want 12", got)
	}
	wantText(t, f.PublishText("/speed", "velue: 1"), "/speed", "Int64Value", "velue")
	err := f.PublishText("/sped", "value: 1")
	wantText(t, err, "/sped", "/speed")
	if !errors.Is(err, ErrNoSubscriber) {
		t.Errorf("error = %v, want ErrNoSubscriber", err)
	}
}

func TestConcurrentPublishersLoseNothingWhileNodesComeAndGo(t *testing.T) {
	const publishers, each = 4, 1000
	bus := NewBus()
	listener := bus.NewNode()
	defer listener.Close()
	var next [publishers]int64
	var remaining, working sync.WaitGroup
	remaining.Add(publishers * each)
	subscribe(t, listener, "/a", func(m number) {
		who, count := m.GetValue()/each, m.GetValue()%each
		if count != next[who] {
			t.Errorf("publisher %d: message %d came in place of %d", who, count, next[who])
		}
		next[who]++
		remaining.Done()
	})
	for who := range int64(publishers) {
		p := advertise[number](t, listener, "/a")
		working.Go(func() {
			for count := range int64(each) {
				p.Publish(wrapperspb.Int64(who*each + count))
			}
		})
	}
	for range 100 {
		visitor := bus.NewNode()
		subscribe(t, visitor, "/a", func(number) { visitor.Close() })
		working.Go(visitor.Close)
	}
	working.Wait()
	remaining.Wait()
}
