package transport

import (
	"context"
	"errors"
	"slices"
	"sync"
	"testing"

	"google.golang.org/protobuf/types/known/wrapperspb"
)

func double(request number, reply func(number)) { reply(wrapperspb.Int64(2 * request.GetValue())) }

func TestConcurrentCallsEachGetTheirOwnReply(t *testing.T) {
	bus := NewBus()
	provider, caller := bus.NewNode(), bus.NewNode()
	defer provider.Close()
	defer caller.Close()
	serve(t, provider, "double", double)
	var calls sync.WaitGroup
	for i := range int64(200) {
		calls.Go(func() {
			reply, err := Call[number](t.Context(), caller, "/double", wrapperspb.Int64(i))
			if err != nil || reply.GetValue() != 2*i {
				t.Errorf("double(%d) = %v, %v", i, reply, err)
			}
		})
	}
	calls.Wait()
	if len(provider.held) != 1 || len(caller.held) != 0 {
		t.Errorf("the nodes still hold %d and %d things, want only the service", len(provider.held), len(caller.held))
	}
}

func TestOnlyTheFirstReplyCountsAndItMayComeLater(t *testing.T) {
	f := newFixture()
	var kept func(number)
	serve(t, f.node(), "/later", func(_ number, reply func(number)) { kept = reply })
	var got []int64
	CallAsync(f.node(), "/later", wrapperspb.Int64(0), func(reply number, _ error) { got = append(got, reply.GetValue()) })
	f.inbox.Drain()
	kept(wrapperspb.Int64(1))
	kept(wrapperspb.Int64(2))
	f.inbox.Drain()
	if !slices.Equal(got, []int64{1}) {
		t.Errorf("replies = %v, want [1]", got)
	}
}

func TestCallsThatCannotBeServedSayWhy(t *testing.T) {
	f := newFixture()
	node, closed := f.node(), f.node()
	closed.Close()
	serve(t, node, "/double", double)
	_, missing := Call[number](t.Context(), node, "/triple", wrapperspb.Int64(1))
	_, request := Call[number](t.Context(), node, "/double", wrapperspb.String(""))
	_, reply := Call[text](t.Context(), node, "/double", wrapperspb.Int64(1))
	_, none := Call[number](t.Context(), node, "/double", nil)
	_, late := Call[number](t.Context(), closed, "/double", wrapperspb.Int64(1))
	for range maxBacklog {
		CallAsync(node, "/double", wrapperspb.Int64(1), func(number, error) {})
	}
	_, busy := Call[number](t.Context(), node, "/double", wrapperspb.Int64(1))
	for _, c := range [][2]error{
		{missing, ErrNoService}, {request, ErrWrongType}, {reply, ErrWrongType},
		{none, ErrWrongType}, {late, ErrClosed}, {busy, ErrBusy},
	} {
		if !errors.Is(c[0], c[1]) {
			t.Errorf("error = %v, want %v", c[0], c[1])
		}
	}
	wantText(t, request, "/double", "takes google.protobuf.Int64Value")
}

func TestAServiceHasOneProviderAtATime(t *testing.T) {
	f := newFixture()
	first, second := f.node(), f.node()
	serve(t, first, "/double", double)
	if err := Serve(second, "double", double); !errors.Is(err, ErrServiceTaken) {
		t.Errorf("second provider: %v, want ErrServiceTaken", err)
	}
	second.StopServing("/double")
	if !f.HasService("double") {
		t.Error("a node withdrew the service of another")
	}
	first.StopServing("/double")
	serve(t, second, "/double", double)
	second.Close()
	if f.HasService("/double") {
		t.Error("the service outlived its node")
	}
}

func TestClosingTheProviderFailsPendingCallsInOrder(t *testing.T) {
	f := newFixture()
	provider, caller := f.node(), f.node()
	serve(t, provider, "/never", func(number, func(number)) {})
	var failed []int
	for i := range 20 {
		CallAsync(caller, "/never", wrapperspb.Int64(0), func(_ number, err error) {
			if errors.Is(err, ErrClosed) {
				failed = append(failed, i)
			}
		})
		if i == 9 {
			f.inbox.Drain() // Half of the calls have reached the handler.
		}
	}
	provider.Close()
	f.inbox.Drain()
	if len(failed) != 20 || !slices.IsSorted(failed) {
		t.Errorf("failed calls = %v, want all 20 in order", failed)
	}
}

func TestACancelledRequestIsNotServed(t *testing.T) {
	f := newFixture()
	serve(t, f.node(), "/a", func(number, func(number)) { t.Error("the handler ran") })
	ctx, cancel := context.WithCancel(t.Context())
	go func() { <-f.inbox.Ready(); cancel() }()
	if _, err := Call[number](ctx, f.node(), "/a", wrapperspb.Int64(0)); !errors.Is(err, context.Canceled) {
		t.Errorf("error = %v, want context.Canceled", err)
	}
	f.inbox.Drain()
}

func TestAHandlerThatPanicsFailsItsCall(t *testing.T) {
	f := newFixture()
	serve(t, f.node(), "/a", func(number, func(number)) { panic("broken") })
	var failure error
	CallAsync(f.node(), "/a", wrapperspb.Int64(0), func(_ number, err error) { failure = err })
	f.inbox.Drain()
	f.inbox.Drain()
	wantText(t, failure, "/a", "panicked")
	f.wantOneProblem(t, "broken")
}
