package transport

import (
	"context"
	"errors"
	"fmt"
	"net"
	"runtime"
	"slices"
	"strconv"
	"testing"
	"time"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/wrapperspb"

	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/transport/internal/discovery"
)

// site is the environment of processes that find each other, and nobody else.
type site map[string]string

// newSite takes ports of its own, so that its datagrams do not reach a simulator that happens to run.
func newSite(t testing.TB) site {
	t.Helper()
	s := site{"GZ_PARTITION": discovery.NewUUID()}
	for _, variable := range []string{"GZ_DISCOVERY_MSG_PORT", "GZ_DISCOVERY_SRV_PORT"} {
		conn, err := net.ListenUDP("udp4", &net.UDPAddr{IP: net.IPv4(127, 0, 0, 1)})
		if err != nil {
			t.Fatal(err)
		}
		defer conn.Close()
		s[variable] = strconv.Itoa(conn.LocalAddr().(*net.UDPAddr).Port)
	}
	return s
}

func (s site) getenv(name string) string { return s[name] }

// process is a bus on the network, with one node.
type process struct {
	*fixture
	node *Node
}

func (s site) start(t testing.TB) process {
	t.Helper()
	f := newFixture()
	p := process{f, f.NewNode()}
	t.Cleanup(p.exit)
	if !f.JoinNetwork(s.getenv) {
		t.Fatal(f.problems)
	}
	return p
}

func (p process) exit() {
	p.node.Close()
	p.Close()
}

func patient(t testing.TB) context.Context {
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	t.Cleanup(cancel)
	return ctx
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func collect[M proto.Message](t testing.TB, node *Node, topic string) <-chan M {
	t.Helper()
	received := make(chan M, 20_000)
	subscribe(t, node, topic, func(message M) { received <- message })
	return received
}

func next[T any](t testing.TB, from <-chan T) T {
	t.Helper()
	select {
	case value := <-from:
		return value
	case <-time.After(time.Minute):
		t.Fatal("nothing came")
		panic("unreachable")
	}
}

func eventually(t testing.TB, what string, condition func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !condition(); time.Sleep(2 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("it never happened that %s", what)
		}
	}
}

func TestMessagesPublishedJustBeforeExitReachEveryProcessInOrder(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	sender := s.start(t)
	typed, untyped := collect[number](t, s.start(t).node, "/count"), collect[proto.Message](t, s.start(t).node, "count")
	publisher := advertise[number](t, sender.node, "/count")
	must(t, sender.Await(patient(t), func() bool { connected, _ := publisher.outlet.reach(); return connected == 2 }))
	for i := range int64(5000) {
		publisher.Publish(wrapperspb.Int64(i))
	}
	sender.exit()
	for i := range int64(5000) {
		if a, b := next(t, typed), next(t, untyped); a.GetValue() != i || !proto.Equal(a, b) {
			t.Fatalf("message %d came as %v and %v", i, a, b)
		}
	}
}

func TestEndsMadeBeforeJoiningAreShared(t *testing.T) {
	t.Parallel()
	s, f := newSite(t), newFixture()
	early := process{f, f.NewNode()}
	defer early.exit()
	serve(t, early.node, "/double", double)
	received := collect[text](t, early.node, "/in")
	out := advertise[text](t, early.node, "/out")
	early.JoinNetwork(s.getenv)

	other := s.start(t)
	if reply, err := callPatiently(t, other, "/double", 4); reply != 8 {
		t.Errorf("double(4) = %v, %v", reply, err)
	}
	in := advertise[text](t, other.node, "/in")
	must(t, in.WaitForSubscribers(patient(t)))
	in.Publish(wrapperspb.String("hello"))
	if got := next(t, received); got.GetValue() != "hello" {
		t.Errorf("received %v", got)
	}
	subscription := subscribe(t, other.node, "/out", func(text) {})
	must(t, early.Await(patient(t), out.HasSubscribers))
	subscription.Close()
	must(t, early.Await(patient(t), func() bool { return !out.HasSubscribers() }))
}

func callPatiently(t testing.TB, from process, service string, value int64) (int64, error) {
	t.Helper()
	_, err := from.WaitForService(patient(t), service)
	must(t, err)
	reply, err := Call[number](patient(t), from.node, service, wrapperspb.Int64(value))
	return reply.GetValue(), err
}

func TestRemoteCallsAreServedInTheOrderSent(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	provider := s.start(t)
	served := make(chan int64, 1000)
	for i := range 3 {
		serve(t, provider.node, fmt.Sprint("/s", i), func(request number, reply func(number)) {
			served <- request.GetValue()
			reply(request)
		})
	}
	// The caller has heard of none of the services yet.
	caller, answered := s.start(t), make(chan int64, 1000)
	for i := range int64(1000) {
		CallAsync(caller.node, fmt.Sprint("/s", 2-i%3), wrapperspb.Int64(i), func(reply number, err error) {
			if err != nil {
				t.Error(err)
			}
			answered <- reply.GetValue()
		})
	}
	for i := range int64(1000) {
		if request, reply := next(t, served), next(t, answered); request != i || reply != i {
			t.Fatalf("call %d: request %d was served and %d answered", i, request, reply)
		}
	}
}

func TestAReplySentJustBeforeExitArrives(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	caller := s.start(t)
	for i := range int64(30) {
		provider, name := s.start(t), fmt.Sprint("/stop", i)
		serve(t, provider.node, name, func(request number, reply func(number)) {
			reply(request)
			provider.exit()
		})
		if reply, err := callPatiently(t, caller, name, i); err != nil || reply != i {
			t.Fatalf("round %d: %v, %v", i, reply, err)
		}
	}
}

func TestAOneWayRequestSentJustBeforeExitArrivesAndHoldsNothing(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	provider, caller, served := s.start(t), s.start(t), make(chan string, 1)
	serve(t, provider.node, "/note", func(request text, _ func(*msgs.Empty)) { served <- request.GetValue() })
	_, err := Call[*msgs.Empty](patient(t), caller.node, "/note", wrapperspb.String("bye"))
	must(t, err)
	caller.exit()
	if got := next(t, served); got != "bye" {
		t.Errorf("the request was %q", got)
	}
	eventually(t, "the provider holds only its service", func() bool {
		provider.mu.Lock()
		defer provider.mu.Unlock()
		return len(provider.node.held) == 1
	})
}

func TestRemoteCallsThatFailSayWhy(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	provider, caller, asked := s.start(t), s.start(t), make(chan bool, 1)
	serve(t, provider.node, "/panic", func(number, func(number)) { panic("broken") })
	serve(t, provider.node, "/never", func(number, func(number)) { asked <- true })

	_, failed := callPatiently(t, caller, "/panic", 0)
	_, wrong := Call[text](patient(t), caller.node, "/panic", wrapperspb.Int64(0))
	_, missing := Call[number](patient(t), caller.node, "/missing", wrapperspb.Int64(0))
	go func() { <-asked; provider.Close() }()
	_, gone := callPatiently(t, caller, "/never", 0)
	for _, c := range [][2]error{{failed, ErrFailed}, {wrong, ErrWrongType}, {missing, ErrNoService}, {gone, ErrGone}} {
		if !errors.Is(c[0], c[1]) {
			t.Errorf("error = %v, want %v", c[0], c[1])
		}
	}
	wantText(t, wrong, "returns google.protobuf.Int64Value")
}

func TestASurveyListsThePartitionAndNoOther(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	peer := s.start(t)
	const many = 2000
	for i := range many {
		advertise[number](t, peer.node, fmt.Sprint("/many/", i))
	}
	subscribe(t, peer.node, "/wanted", func(text) {})
	serve(t, peer.node, "/double", double)
	asker := s.start(t)
	s["GZ_PARTITION"] = "elsewhere"
	stranger := s.start(t)
	serve(t, stranger.node, "/foreign", double)

	for ctx := patient(t); len(asker.Topics()) < many+1 || len(asker.Services()) == 0; {
		must(t, asker.Survey(ctx)) // One is enough, unless the machine is overloaded.
	}
	must(t, stranger.Survey(patient(t)))
	if got, want := asker.Topics()[many], (TopicInfo{"/wanted", "google.protobuf.StringValue", 0, 1}); got != want {
		t.Errorf("the last topic is %v, want %v", got, want)
	}
	if got := asker.Services(); len(got) != 1 || got[0].Name != "/double" || got[0].Address[:16] != "tcp://127.0.0.1:" {
		t.Errorf("the services are %v", got)
	}
	if got := stranger.Topics(); len(got) != 0 || asker.HasService("/double") {
		t.Errorf("another partition sees %d topics, or a remote service passes for a local one", len(got))
	}
	peer.exit()
	must(t, asker.Await(patient(t), func() bool { return len(asker.Topics())+len(asker.Services()) == 0 }))
}

func TestASubscriberFollowsARestartedPublisher(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	received := collect[number](t, s.start(t).node, "/count")
	for i := range int64(3) {
		sender := s.start(t)
		publisher := advertise[number](t, sender.node, "/count")
		must(t, publisher.WaitForSubscribers(patient(t)))
		publisher.Publish(wrapperspb.Int64(i))
		sender.exit()
		if got := next(t, received); got.GetValue() != i {
			t.Fatalf("run %d gave %v", i, got)
		}
	}
}

func TestAnUnknownTypeKeepsItsNameAndBytes(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	received := collect[proto.Message](t, s.start(t).node, "/odd")
	odd, err := opaqueType("acme.Odd")
	must(t, err)
	publisher, err := AdvertiseType(s.start(t).node, "/odd", odd)
	must(t, err)
	must(t, publisher.WaitForSubscribers(patient(t)))
	message := odd.New()
	message.SetUnknown([]byte{8, 42})
	publisher.Publish(message.Interface())
	got := next(t, received).ProtoReflect()
	if got.Descriptor().FullName() != "acme.Odd" || !slices.Equal(got.GetUnknown(), []byte{8, 42}) {
		t.Errorf("received %s %v", got.Descriptor().FullName(), got.GetUnknown())
	}
}

func TestAClashOfTypesBetweenProcessesIsToldAtBothEnds(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	listener := s.start(t)
	subscribe(t, listener.node, "/cmd", func(number) {})
	publisher := advertise[text](t, s.start(t).node, "/cmd")
	ctx, cancel := context.WithCancel(patient(t))
	go func() {
		defer cancel()
		eventually(t, "the subscriber warns", func() bool { return listener.problemCount() > 0 })
	}()
	if err := publisher.WaitForSubscribers(ctx); !errors.Is(err, ErrNoSubscriber) {
		t.Errorf("waiting gave %v, want ErrNoSubscriber", err)
	}
	listener.wantOneProblem(t, "/cmd", "StringValue", "Int64Value")
}

func (f *fixture) problemCount() int {
	f.problemsMu.Lock()
	defer f.problemsMu.Unlock()
	return len(f.problems)
}

func TestANodeThatPrefersLocalIgnoresARivalPublisher(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	home := s.start(t)
	home.node.PreferLocal()
	own := advertise[text](t, home.node, "/stats")
	stats, extra := collect[text](t, home.node, "/stats"), collect[text](t, home.node, "/extra")
	rival := s.start(t)
	for _, topic := range []string{"/stats", "/extra"} {
		publisher := advertise[text](t, rival.node, topic)
		must(t, publisher.WaitForSubscribers(patient(t)))
		publisher.Publish(wrapperspb.String("rival"))
	}
	next(t, extra) // It came after the other, on the same connection.
	own.Publish(wrapperspb.String("own"))
	if got := next(t, stats); got.GetValue() != "own" {
		t.Errorf("received %v", got)
	}
}

func TestPublishingCostsNothingWithoutARemoteSubscriber(t *testing.T) {
	p := newSite(t).start(t)
	publisher, message := advertise[text](t, p.node, "/idle"), wrapperspb.String("x")
	if n := testing.AllocsPerRun(1000, func() { publisher.Publish(message) }); n != 0 || publisher.HasSubscribers() {
		t.Errorf("publishing to nobody allocates %v times", n)
	}
}

func TestATakenPortIsOneWarningAndTheBusStillWorks(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("other systems let the port be shared")
	}
	s, f := newSite(t), newFixture()
	squatter, err := net.ListenPacket("udp4", "127.0.0.1:"+s["GZ_DISCOVERY_SRV_PORT"])
	must(t, err)
	defer squatter.Close()
	if f.JoinNetwork(s.getenv) {
		t.Error("the bus claims to have joined")
	}
	f.wantOneProblem(t, "cannot reach other processes", "in use", s["GZ_DISCOVERY_SRV_PORT"])
	subscribe(t, f.node(), "/a", func(text) {})
	if !advertise[text](t, f.node(), "/a").HasSubscribers() {
		t.Error("the bus does not work within the process")
	}
	f.Close()
}

func TestAHandlersErrorFailsTheCallInAnyProcess(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	provider, errOdd := s.start(t), errors.New("it is odd")
	must(t, ServeNow(provider.node, "/halve", func(request number) (number, error) {
		if request.GetValue()%2 != 0 {
			return request, errOdd
		}
		return wrapperspb.Int64(request.GetValue() / 2), nil
	}))
	for want, caller := range map[error]process{errOdd: provider, ErrFailed: s.start(t)} {
		if half, err := callPatiently(t, caller, "/halve", 6); half != 3 {
			t.Errorf("half of 6 is %v, %v", half, err)
		}
		if half, err := callPatiently(t, caller, "/halve", 7); half != 0 || !errors.Is(err, want) {
			t.Errorf("half of 7 is %v, %v; want %v", half, err, want)
		}
	}
}
