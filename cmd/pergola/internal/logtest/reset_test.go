package logtest

import (
	"crypto/sha256"
	"fmt"
	"hash"
	"regexp"
	"testing"

	"github.com/google/go-cmp/cmp"
	"google.golang.org/protobuf/proto"

	"github.com/pergola-sim/pergola/assets"
	"github.com/pergola-sim/pergola/render"
	"github.com/pergola-sim/pergola/server"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/state"
	"github.com/pergola-sim/pergola/server/transport"
)

// byRealTime matches the topics that tell the real time, or are paced by it.
var byRealTime = regexp.MustCompile(`/(clock|stats)$|^/world/[^/]+/(state|(dynamic_)?pose/info|scene/\w+|edit/.*)$|^/introspection/`)

// witness hashes a world's state, and each topic that it publishes.
type witness struct {
	t      *testing.T
	srv    *server.Server
	inbox  *transport.Inbox
	hashes map[string]hash.Hash
}

func newWitness(t *testing.T, srv *server.Server) *witness {
	w := &witness{t: t, srv: srv, inbox: transport.NewInbox()}
	node := srv.Bus().NewNodeWithInbox(w.inbox)
	for _, topic := range srv.Bus().Topics() {
		if topic.Publishers > 0 && !byRealTime.MatchString(topic.Name) {
			_, err := transport.Subscribe(node, topic.Name, func(message proto.Message) { w.note(topic.Name, message) })
			must(t, err)
		}
	}
	return w
}

func (w *witness) note(name string, message proto.Message) {
	data, err := proto.MarshalOptions{Deterministic: true}.Marshal(message)
	if must(w.t, err); w.hashes[name] == nil {
		w.hashes[name] = sha256.New()
	}
	fmt.Fprint(w.hashes[name], w.srv.Iterations())
	w.hashes[name].Write(data)
}

func (w *witness) run(steps int) map[string]string {
	w.hashes = map[string]hash.Hash{}
	w.inbox.Drain()
	clear(w.hashes) // What was said before the run is no part of it.
	for step := range steps {
		w.srv.Step(1)
		if w.inbox.Drain(); step%100 == 0 || step == steps-1 {
			w.note("the state", state.Encode(w.srv.View(), w.srv.View().Snapshot()))
		}
	}
	sums := map[string]string{}
	for name, sum := range w.hashes {
		sums[name] = fmt.Sprintf("%x", sum.Sum(nil)[:8])
	}
	return sums
}

func TestEachExampleRunsTheSameAfterAReset(t *testing.T) {
	// It is long enough for lamps to go dark, and ends part of the way through most periods.
	const steps = 563
	for _, name := range assets.Worlds() {
		t.Run(name, func(t *testing.T) {
			isolate(t)
			srv, err := server.New(server.Config{
				File: name, Seed: 7, Register: render.Register, HeadlessRendering: true,
				Report: func(p problem.Problem) {
					if p.Severity == problem.Error {
						t.Error(p)
					}
				},
			})
			must(t, err)
			defer srv.Close()
			w := newWitness(t, srv)
			fresh := w.run(steps)
			srv.Reset()
			if diff := cmp.Diff(fresh, w.run(steps)); diff != "" {
				t.Errorf("the hashes differ (-fresh +after the reset):\n%s", diff)
			}
		})
	}
}
