package statelog

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"google.golang.org/protobuf/proto"

	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/transport"
)

// pattern is a topic's name, or a regular expression for whole names.
type pattern struct {
	text       string
	expression *regexp.Regexp
}

func readPatterns(texts []string) (patterns []pattern, err error) {
	for _, text := range texts {
		p := pattern{text: text}
		if strings.ContainsAny(text, "*?[]().") {
			if _, err := regexp.Compile(text); err != nil {
				return nil, fmt.Errorf("the topic to record, %q, is not a regular expression: %w", text, err)
			}
			p.expression, err = regexp.Compile("^(?:" + text + ")$")
		} else if repaired, ok := transport.RepairName(text); ok && repaired == text {
			p.text = "/" + strings.Trim(text, "/")
		} else {
			err = fmt.Errorf("%q cannot be recorded, as it is not the name of a topic", text)
		}
		if err != nil {
			return nil, err
		}
		patterns = append(patterns, p)
	}
	return patterns, nil
}

func (p pattern) matches(topic string) bool {
	return topic == p.text || p.expression != nil && p.expression.MatchString(topic)
}

// tap listens to the topics that are recorded.
type tap struct {
	patterns []pattern
	inbox    *transport.Inbox
	node     *transport.Node
	record   func(topic string, message proto.Message)
	report   problem.Reporter
	// heard holds the topics that are subscribed to, and whether each has spoken.
	heard map[string]bool
	// takesStates is set where no player will take a topic's messages for the world's state.
	takesStates bool

	// stale signals that topics may have come.
	stale       chan struct{}
	stopWatcher func()
}

func listen(patterns []pattern, bus *transport.Bus, record func(string, proto.Message), report problem.Reporter) *tap {
	t := &tap{patterns: patterns, inbox: transport.NewInbox(), record: record, report: report, heard: map[string]bool{}, stale: make(chan struct{}, 1)}
	t.node = bus.NewNodeWithInbox(t.inbox)
	t.node.PreferLocal()
	for _, p := range patterns {
		if p.expression == nil {
			t.subscribe(p.text)
		}
	}
	ctx, cancel := context.WithCancel(context.Background())
	var watcher sync.WaitGroup
	watcher.Go(func() { _ = bus.Await(ctx, func() bool { signal(t.stale); return false }) })
	t.stopWatcher = func() { cancel(); watcher.Wait() }
	t.rescan()
	return t
}

// update records the messages that wait, and subscribes to new topics.
func (t *tap) update() {
	t.inbox.Drain()
	select {
	case <-t.stale:
		t.rescan()
	default:
	}
}

func (t *tap) rescan() {
	for _, topic := range t.node.Bus().Topics() {
		if slices.ContainsFunc(t.patterns, func(p pattern) bool { return p.matches(topic.Name) }) {
			t.subscribe(topic.Name)
		}
	}
}

func (t *tap) subscribe(topic string) {
	if _, subscribed := t.heard[topic]; subscribed {
		return
	}
	t.heard[topic] = false
	_, err := transport.Subscribe(t.node, topic, func(message proto.Message) {
		if name := message.ProtoReflect().Descriptor().FullName(); t.takesStates || name != stateType && name != oldStateType {
			t.record(topic, message)
		} else if !t.heard[topic] {
			t.report(problem.Place{}.Warningf("%s is not recorded: a player would take its messages for the world's state", topic))
		}
		t.heard[topic] = true
	})
	if err != nil {
		t.report(problem.Place{}.Warningf("a topic is not recorded: %v", err))
	}
}

func (t *tap) close() {
	t.inbox.Drain()
	t.stopWatcher()
	t.node.Close()
	for _, p := range t.patterns {
		spoke := false
		for topic, heard := range t.heard {
			spoke = spoke || heard && p.matches(topic)
		}
		if !spoke {
			t.report(problem.Place{}.Warningf("nothing was published on %s while it was recorded", p.text).
				Advise("`pergola topic -l` lists the topics of a running world"))
		}
	}
}
