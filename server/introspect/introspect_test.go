package introspect

import (
	"context"
	"errors"
	"math"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"google.golang.org/protobuf/encoding/prototext"
	"google.golang.org/protobuf/proto"

	"github.com/pergola-sim/pergola/server/msgs/classic"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/server/transport"
)

// pair is a manager, and a client whose callbacks run when the test drains its inbox.
type pair struct {
	*Manager
	t        *testing.T
	client   *Client
	node     *transport.Node
	inbox    *transport.Inbox
	problems problem.List
}

func newPair(t *testing.T) *pair {
	t.Helper()
	bus := transport.NewBus()
	p := &pair{t: t, inbox: transport.NewInbox()}
	serving := bus.NewNode()
	t.Cleanup(serving.Close)
	var err error
	p.Manager, err = NewManager(serving, Options{Report: func(found problem.Problem) { p.problems.Add(found) }})
	p.must(err)
	p.node = bus.NewNodeWithInbox(p.inbox)
	p.client = NewClient(p.node)
	return p
}

func (p *pair) must(err error) {
	p.t.Helper()
	if err != nil {
		p.t.Fatal(err)
	}
}

// counted registers an item whose value is the number of times that it has been read.
func (p *pair) counted(name string) *int {
	p.t.Helper()
	reads := new(int)
	p.must(Register(p.Scope, name, func() int { *reads++; return *reads }))
	return reads
}

// watch makes a filter, and returns the messages that it receives as "a=1 b=2".
func (p *pair) watch(items ...string) (*Filter, *[]string) {
	p.t.Helper()
	got := new([]string)
	f, err := p.client.NewFilter(p.t.Context(), p.ID(), items, func(message *classic.Param_V) {
		text := regexp.MustCompile(`param { name: "(\w+)" value { type: INT32 int_value: (\d+) } }\n`).ReplaceAllString(Text(message), "$1=$2 ")
		*got = append(*got, strings.TrimSpace(text))
	})
	p.must(err)
	return f, got
}

func (p *pair) update() {
	p.Update()
	p.inbox.Drain()
}

func (p *pair) want(got *[]string, want ...string) {
	p.t.Helper()
	if !slices.Equal(*got, want) {
		p.t.Errorf("got %q, want %q", *got, want)
	}
}

func (p *pair) publishes(f *Filter) bool {
	publishers, _ := p.node.Bus().TopicEnds(f.Topic)
	return len(publishers) > 0
}

func TestOnlyWatchedItemsAreReadAndEachOnce(t *testing.T) {
	p := newPair(t)
	p.counted("a")
	p.counted("b")
	unwatched := p.counted("c")
	if allocations := testing.AllocsPerRun(10, p.Update); allocations > 0 {
		t.Errorf("an update that nobody watches allocates %v times", allocations)
	}
	_, first := p.watch("b", "a", "b")
	_, second := p.watch("b")
	p.update()
	p.update()
	p.want(first, "a=1 b=1", "a=2 b=2")
	p.want(second, "b=1", "b=2")
	if *unwatched != 0 {
		t.Errorf("an unwatched item was read %d times", *unwatched)
	}
}

func TestAFilterLeavesOutWhatIsNotThere(t *testing.T) {
	p := newPair(t)
	_, got := p.watch("late", "broken")
	p.must(Register(p.Scope, "broken", func() int { panic("no value") }))
	p.update()
	p.counted("late")
	p.update()
	p.Unregister("late")
	p.update()
	p.want(got, "late=1")
	if len(p.problems) != 1 || !strings.Contains(p.problems.Error(), "broken is left out: its callback panicked: no value") {
		t.Errorf("problems = %v", p.problems)
	}
}

func TestACallbackMayUseTheManager(t *testing.T) {
	p := newPair(t)
	p.must(Register(p.Scope, "once", func() int { p.Unregister("once"); return len(p.Items()) }))
	_, got := p.watch("once")
	p.update()
	p.update()
	p.want(got, "once=0")
}

func TestScopesShareNamesButClearOnlyTheirOwn(t *testing.T) {
	p := newPair(t)
	other := p.NewScope()
	p.counted("mine")
	p.must(Register(other, "theirs", func() bool { return true }))
	if err := Register(other, "mine", func() bool { return true }); !errors.Is(err, ErrTaken) || other.Unregister("mine") {
		t.Errorf("error = %v, or one scope withdrew another's item", err)
	}
	both, err := p.client.IsRegistered(t.Context(), p.ID(), "mine", "theirs")
	other.Clear()
	stillBoth, _ := p.client.IsRegistered(t.Context(), p.ID(), "mine", "theirs")
	items, _ := p.client.Items(t.Context(), p.ID())
	if !both || stillBoth || err != nil || !slices.Equal(items, []string{"mine"}) {
		t.Errorf("registered: %v then %v (%v); items = %v", both, stillBoth, err, items)
	}
}

func TestFiltersAreUpdatedAndRemoved(t *testing.T) {
	p := newPair(t)
	p.counted("a")
	p.counted("b")
	f, got := p.watch("a")
	other, _ := p.watch("nothing")
	if !regexp.MustCompile(`^/introspection/[a-z]{6}/filter/[a-z]{6}$`).MatchString(f.Topic) {
		t.Errorf("the topic is %s", f.Topic)
	}
	p.update()
	p.must(p.client.UpdateFilter(t.Context(), f, []string{"b"}))
	p.update()
	p.must(p.client.RemoveFilter(t.Context(), f))
	p.update()
	p.want(got, "a=1", "b=1")
	if p.client.UpdateFilter(t.Context(), f, []string{"a"}) == nil || p.publishes(f) || !p.publishes(other) {
		t.Error("the filter is still there, or the other is not")
	}
	if p.must(p.client.Close()); p.publishes(other) {
		t.Error("a filter outlived its client's Close")
	}
}

func TestAFilterWhoseClientHasGoneIsRemoved(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := newPair(t)
		reads := p.counted("a")
		f, _ := p.watch("a")
		pass := func(wait time.Duration) { p.NotifyUpdates(); time.Sleep(wait); p.NotifyUpdates() }
		if pass(time.Hour); !p.publishes(f) {
			t.Fatal("a filter with a client was removed")
		}
		p.node.Close()
		p.Update()
		if pass(9 * time.Second); !p.publishes(f) || *reads > 0 {
			t.Errorf("the filter went at once, or its item was read %d times", *reads)
		}
		if pass(time.Second); p.publishes(f) {
			t.Error("the filter is still there")
		}
	})
}

func TestBadRequestsFail(t *testing.T) {
	p := newPair(t)
	f, _ := p.watch("a")
	id, a := `param {name: "filter_id" value {type: STRING string_value: "`+f.ID+`"}}`, `param {name: "item" value {type: STRING string_value: "a"}}`
	for service, texts := range map[string][]string{
		newService:    {"", id + a, `param {name: "item" value {type: INT32}}`, `param {name: "item"}`, strings.Replace(a, "item", "thing", 1)},
		updateService: {id, a, id + id + a},
		removeService: {"", id + a, strings.Replace(id, f.ID, "absent!", 1)},
	} {
		for _, text := range texts {
			message := &classic.Param_V{}
			p.must(prototext.Unmarshal([]byte(text), message))
			if _, err := call[proto.Message](t.Context(), p.client, p.ID(), service, message); err == nil {
				t.Errorf("%s accepts %q", service, text)
			}
		}
	}
}

func TestTheListIsPublishedWhenItChanges(t *testing.T) {
	p := newPair(t)
	var lists []string
	_, err := transport.Subscribe(p.node, "/introspection/"+p.ID()+"/items_update", func(message *classic.Param_V) {
		list, _ := decode(message)
		lists = append(lists, strings.Join(list.items, " "))
	})
	p.must(err)
	p.counted("b")
	p.counted("a")
	p.update()
	p.update()
	p.NewScope().Clear()
	p.update()
	p.Unregister("b")
	p.update()
	p.want(&lists, "a b", "a")
}

func TestWaitingForManagers(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		node := transport.NewBus().NewNodeWithInbox(transport.NewInbox())
		client := NewClient(node)
		brief, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		time.AfterFunc(time.Minute, func() { _, _ = NewManager(node, Options{}) })
		if ids, err := client.WaitForManagers(brief); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("found %v, %v before there was a manager", ids, err)
		}
		if ids, err := client.WaitForManagers(t.Context()); len(ids) != 1 {
			t.Errorf("found %v, %v", ids, err)
		}
	})
}

func TestEveryTypeOfValueAsText(t *testing.T) {
	for want, value := range map[string]*classic.Any{
		`TIME time_value { sec: 12 nsec: 616000000 }`:          Encode(12616 * time.Millisecond),
		`INT32 int_value: 0`:                                   Encode(0),
		`DOUBLE double_value: 3e+09`:                           Encode(3_000_000_000),
		`DOUBLE double_value: inf`:                             Encode(math.Inf(1)),
		`STRING string_value: "Say \"é\"\n"`:                   Encode("Say \"é\"\n"),
		`BOOLEAN bool_value: false`:                            Encode(false),
		`VECTOR3D vector3d_value { x: 0.1 y: 0 z: -3 }`:        Encode(spatial.V(0.1, 0, -3)),
		`COLOR color_value { r: 0.1 g: 0.2 b: 0.3 a: 1 }`:      Encode(sdf.Color{R: 0.1, G: 0.2, B: 0.3, A: 1}),
		`QUATERNIOND quaternion_value { x: 2 y: 3 z: 4 w: 1 }`: Encode(spatial.Quat{W: 1, X: 2, Y: 3, Z: 4}),
		`POSE3D pose3d_value { position { x: 1 y: 2 z: 3 } orientation { x: 0 y: 0 z: 0 w: 1 } }`: Encode(spatial.At(1, 2, 3)),
	} {
		message, parsed := &classic.Param_V{Param: []*classic.Param{{Name: proto.String("n"), Value: value}}}, &classic.Param_V{}
		got := Text(message)
		if want = `param { name: "n" value { type: ` + want + " } }\n"; got != want {
			t.Errorf("got  %swant %s", got, want)
		}
		if err := prototext.Unmarshal([]byte(got), parsed); err != nil || !proto.Equal(parsed, message) {
			t.Errorf("%s is read back as %v, %v", got, parsed, err)
		}
	}
}
