package transport

import (
	"strings"
	"sync"
	"testing"

	"go.uber.org/goleak"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/wrapperspb"

	"github.com/pergola-sim/pergola/server/problem"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

type (
	text   = *wrapperspb.StringValue
	number = *wrapperspb.Int64Value
)

// fixture is a bus whose nodes share an inbox, and the problems that it reported.
type fixture struct {
	*Bus
	inbox *Inbox

	problemsMu sync.Mutex
	problems   problem.List
}

func newFixture() *fixture {
	f := &fixture{Bus: NewBus(), inbox: NewInbox()}
	f.OnProblem(func(p problem.Problem) {
		f.problemsMu.Lock()
		defer f.problemsMu.Unlock()
		f.problems.Add(p)
	})
	return f
}

func (f *fixture) node() *Node { return f.NewNodeWithInbox(f.inbox) }

func (f *fixture) wantOneProblem(t *testing.T, parts ...string) {
	t.Helper()
	if len(f.problems) != 1 {
		t.Fatalf("problems = %v, want one", f.problems)
	}
	wantText(t, f.problems[0], parts...)
}

func wantText(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("error = %v, want it to say %q", err, part)
		}
	}
}

func advertise[M proto.Message](t testing.TB, node *Node, topic string) *Publisher[M] {
	t.Helper()
	p, err := Advertise[M](node, topic)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func subscribe[M proto.Message](t testing.TB, node *Node, topic string, callback func(M)) *Subscription {
	t.Helper()
	s, err := Subscribe(node, topic, callback)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func serve[Req, Rep proto.Message](t *testing.T, node *Node, name string, handler func(Req, func(Rep))) {
	t.Helper()
	if err := Serve(node, name, handler); err != nil {
		t.Fatal(err)
	}
}
