package filetest

import (
	"context"
	"crypto/rand"
	"fmt"
	"net"
	"runtime"
	"strconv"
	"strings"
	"testing"
	"time"

	"google.golang.org/protobuf/types/known/wrapperspb"

	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/transport"
)

type blob = *wrapperspb.BytesValue

// twoProcesses returns nodes that reach each other over loopback, and the problems of the second.
func twoProcesses(t *testing.T) (client, server *transport.Node, problems <-chan problem.Problem) {
	environment := map[string]string{"GZ_PARTITION": rand.Text()}
	for _, variable := range []string{"GZ_DISCOVERY_MSG_PORT", "GZ_DISCOVERY_SRV_PORT"} {
		spare, err := net.ListenUDP("udp4", &net.UDPAddr{IP: net.IPv4(127, 0, 0, 1)})
		must(t, err)
		environment[variable] = strconv.Itoa(spare.LocalAddr().(*net.UDPAddr).Port)
		must(t, spare.Close())
	}
	join := func(report problem.Reporter) *transport.Node {
		bus := transport.NewBus()
		bus.OnProblem(report)
		if !bus.JoinNetwork(func(name string) string { return environment[name] }) {
			t.Fatal("there is no network")
		}
		t.Cleanup(bus.Close)
		node := bus.NewNode()
		t.Cleanup(node.Close)
		return node
	}
	reported := make(chan problem.Problem, 100)
	return join(func(p problem.Problem) { t.Log(p) }), join(func(p problem.Problem) { reported <- p }), reported
}

// The cap covers both ends, and the sender's two copies take half of it.
func TestAMessagePastTheLimitIsRefusedByNameAndTheNextOneArrives(t *testing.T) {
	underMemoryCap(t, refuseMessages)
}

func refuseMessages(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	client, server, problems := twoProcesses(t)
	huge, small := wrapperspb.Bytes(make([]byte, 256<<20)), wrapperspb.Bytes([]byte("small"))
	expectRefusal := func(name string) {
		select {
		case p := <-problems:
			if !strings.Contains(p.Message, "limit of 256 MiB to "+name) {
				t.Errorf("got %v", p)
			}
		case <-ctx.Done():
			t.Fatalf("nothing is said of %s", name)
		}
	}
	// The link that carried a message lets go of it a moment after it has ended.
	freeLastCopy := func() {
		for stats := (runtime.MemStats{HeapAlloc: 1 << 30}); stats.HeapAlloc > 300<<20 && ctx.Err() == nil; runtime.ReadMemStats(&stats) {
			runtime.GC()
		}
	}

	received := make(chan blob, 1000)
	_, err := transport.Subscribe(server, "/scan", func(message blob) { received <- message })
	must(t, err)
	publisher, err := transport.Advertise[blob](client, "/scan")
	must(t, err)
	must(t, client.Bus().Await(ctx, publisher.HasSubscribers))
	publisher.Publish(huge)
	expectRefusal("/scan")
	for ; len(received) == 0; time.Sleep(10 * time.Millisecond) {
		must(t, ctx.Err())
		publisher.Publish(small)
	}
	if got := len((<-received).GetValue()); got != len(small.GetValue()) {
		t.Errorf("a message of %d bytes arrived", got)
	}

	must(t, transport.ServeNow(server, "/echo", func(request blob) (blob, error) { return request, nil }))
	must(t, transport.ServeNow(server, "/map", func(blob) (blob, error) { return huge, nil }))
	freeLastCopy()
	if _, err := transport.Call[blob](ctx, client, "/map", small); !strings.Contains(fmt.Sprint(err), "/map: its reply is larger than the limit of 256 MiB") {
		t.Errorf("a reply past the limit gives %v", err)
	}
	freeLastCopy()
	if _, err := transport.Call[blob](ctx, client, "/echo", small); err != nil {
		t.Errorf("after it, a small one gives %v", err)
	}
	transport.CallAsync(client, "/echo", huge, func(blob, error) {})
	expectRefusal("/echo")
}
