package transport

import (
	"fmt"
	"io"
	"net"
	"os"
	"runtime"
	"strings"
	"testing"
	"time"

	"google.golang.org/protobuf/types/known/wrapperspb"

	"github.com/pergola-sim/pergola/server/transport/internal/discovery"
	"github.com/pergola-sim/pergola/server/transport/internal/network"
)

func descriptors(t *testing.T) int {
	t.Helper()
	open, err := os.ReadDir("/proc/self/fd")
	if err != nil {
		t.Skip("descriptors cannot be counted here")
	}
	return len(open)
}

// Each visitor subscribes, publishes and calls, so it makes a connection of every kind.
func TestAThousandVisitorsLeaveNothingBehind(t *testing.T) {
	s := newSite(t)
	host := s.start(t)
	news, greetings := advertise[number](t, host.node, "/news"), collect[number](t, host.node, "/greeting")
	serve(t, host.node, "/double", double)
	goroutines, files := runtime.NumGoroutine(), descriptors(t)

	for i := range int64(1000) {
		f := newFixture()
		visitor := process{f, f.NewNode()}
		visitor.JoinNetwork(s.getenv)
		heard := make(chan number, 1)
		subscribe(t, visitor.node, "/news", func(message number) { heard <- message })
		greeting := advertise[number](t, visitor.node, "/greeting")
		reply, err := callPatiently(t, visitor, "/double", i)
		must(t, err)
		must(t, host.Await(patient(t), news.HasSubscribers))
		must(t, visitor.Await(patient(t), greeting.HasSubscribers))
		news.Publish(wrapperspb.Int64(i))
		greeting.Publish(wrapperspb.Int64(i))
		if a, b := next(t, heard), next(t, greetings); reply != 2*i || a.GetValue() != i || b.GetValue() != i {
			t.Fatalf("visitor %d got %d and %v, and sent %v", i, reply, a, b)
		}
		visitor.exit()
		must(t, host.Await(patient(t), func() bool { return !news.HasSubscribers() }))
	}
	eventually(t, fmt.Sprintf("the %d goroutines and %d descriptors of before are all that is left", goroutines, files), func() bool {
		return runtime.NumGoroutine() <= goroutines && descriptors(t) <= files
	})
	t.Logf("goroutines: %d before, %d after; descriptors: %d before, %d after", goroutines, runtime.NumGoroutine(), files, descriptors(t))
}

func openingOf(socket string) string {
	ready := fmt.Sprintf("\x05READY\x0bSocket-Type\x00\x00\x00%c%s", len(socket), socket)
	return "\xff" + strings.Repeat("\x00", 8) + "\x7f\x03\x00NULL" + strings.Repeat("\x00", 48) + fmt.Sprintf("\x04%c%s", len(ready), ready)
}

func frames(parts ...string) (text string) {
	for i, part := range parts {
		text += fmt.Sprintf("%c%c%s", min(1, len(parts)-1-i), len(part), part)
	}
	return text
}

func say(t *testing.T, address, text string) net.Conn {
	t.Helper()
	conn, err := net.Dial("tcp", strings.TrimPrefix(address, "tcp://"))
	must(t, err)
	t.Cleanup(func() { conn.Close() })
	_, err = io.WriteString(conn, text)
	must(t, err)
	return conn
}

func TestMisbehavingPeersHarmNobodyElse(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	host, guest := s.start(t), s.start(t)
	news := advertise[number](t, host.node, "/news")
	serve(t, host.node, "/double", double)
	provider, err := guest.WaitForService(patient(t), "/double")
	must(t, err)
	var publishers []TopicEnd
	must(t, guest.Await(patient(t), func() bool { publishers, _ = guest.TopicEnds("/news"); return len(publishers) > 0 }))

	const integer = "google.protobuf.Int64Value"
	name := "@/" + s["GZ_PARTITION"] + "@/double"
	for address, opening := range map[string]string{publishers[0].Address: openingOf("SUB"), provider.Address: openingOf("ROUTER")} {
		say(t, address, "")
		say(t, address, opening[:20])
		say(t, address, opening+frames("")+frames("\x00never subscribed")+frames("a", "b")+
			frames(name, "nowhere", "", "", "", "\xff", integer, integer)+frames(name, "", "", "", "", "", "wrong", "types"))
		for _, fatal := range []string{strings.Repeat("GET / ", 11), opening + "\x02\x7f\xff\xff\xff\xff\xff\xff\xff"} {
			conn := say(t, address, fatal)
			must(t, conn.SetDeadline(time.Now().Add(time.Minute)))
			if _, err := io.ReadAll(conn); os.IsTimeout(err) {
				t.Errorf("the connection stayed open after %q", fatal)
			}
		}
	}
	noise, err := net.Dial("udp", "127.0.0.1:"+s["GZ_DISCOVERY_MSG_PORT"])
	must(t, err)
	defer noise.Close()
	for _, datagram := range []string{"", "\x01", "\xff\xffabc", "\x02\x00\xff\xff"} {
		_, err = io.WriteString(noise, datagram)
		must(t, err)
	}

	received := collect[number](t, guest.node, "/news")
	must(t, news.WaitForSubscribers(patient(t)))
	news.Publish(wrapperspb.Int64(7))
	if reply, err := callPatiently(t, guest, "/double", next(t, received).GetValue()); reply != 14 {
		t.Errorf("the reply is %v, %v", reply, err)
	}
}

func TestRepliesToACallerThatDoesNotReadAreLostWithOneWarning(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	provider, answered := s.start(t), make(chan struct{}, 10)
	large := wrapperspb.String(strings.Repeat("x", 33<<20))
	serve(t, provider.node, "/map", func(_ text, reply func(text)) { reply(large); answered <- struct{}{} })
	offer, err := s.start(t).WaitForService(patient(t), "/map")
	must(t, err)
	deaf, err := net.Listen("tcp4", "127.0.0.1:0")
	must(t, err)
	defer deaf.Close()
	request := frames("@/"+s["GZ_PARTITION"]+"@/map", "tcp://"+deaf.Addr().String(), "", "node", "id", "", offer.RequestType, offer.ReplyType)
	say(t, offer.Address, openingOf("ROUTER")+strings.Repeat(request, 3))
	for range 3 {
		next(t, answered)
	}
	eventually(t, "the loss was told", func() bool { return provider.problemCount() > 0 })
	deaf.Close()
	provider.exit()
	provider.wantOneProblem(t, "a caller of /map", "losing replies")
}

func TestMalformedMessagesAreDroppedWithOneWarning(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	listener := s.start(t)
	received := collect[number](t, listener.node, "/n")
	settings, _ := discovery.ReadSettings(s.getenv, func(string) bool { return true })
	sender, err := network.Open(settings, listener.report, func() {})
	must(t, err)
	defer sender.Close()
	raw := sender.Advertise("/n", "google.protobuf.Int64Value")
	eventually(t, "the listener subscribes", raw.Wanted)
	for _, payload := range []string{"\xff", "\x08", "\x08\x05"} {
		raw.Send([]byte(payload))
	}
	if got := next(t, received); got.GetValue() != 5 {
		t.Errorf("received %v", got)
	}
	listener.wantOneProblem(t, "malformed", "/n")
}

func BenchmarkRemoteCall(b *testing.B) {
	s := newSite(b)
	provider, caller := s.start(b), s.start(b)
	must(b, Serve(provider.node, "/double", double))
	for b.Loop() {
		_, err := Call[number](b.Context(), caller.node, "/double", wrapperspb.Int64(1))
		must(b, err)
	}
}

func BenchmarkJoinAndLeave(b *testing.B) {
	s := newSite(b)
	for b.Loop() {
		bus := NewBus()
		bus.JoinNetwork(s.getenv)
		bus.Close()
	}
}
