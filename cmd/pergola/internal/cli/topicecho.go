package cli

import (
	"context"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"time"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protopath"
	"google.golang.org/protobuf/reflect/protorange"

	"github.com/pergola-sim/pergola/server/msgs/msgtext"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/transport"
)

const (
	// lonelyAfter is how long a listener waits before it says that it has found no publisher.
	lonelyAfter = 3 * time.Second
	// rateWindow is how many intervals make one report of the rate.
	rateWindow = 10
)

// listen gives the topic's messages to show, until there have been enough or the time is up.
func (o *topicOptions) listen(ctx context.Context, c *client, show func(proto.Message) error) error {
	interrupted := ctx.Err
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	if o.seconds >= 0 {
		defer time.AfterFunc(time.Duration(o.seconds*float64(time.Second)), stop).Stop()
	}
	var received int
	var failure error
	_, err := transport.Subscribe(c.node, o.topic, func(message proto.Message) {
		if ctx.Err() != nil {
			return
		}
		received++
		if failure = show(message); failure != nil || received == o.count {
			stop()
		}
	})
	if err != nil {
		return err
	}
	unpublished := func() bool {
		publishers, _ := c.bus.TopicEnds(o.topic)
		return received == 0 && len(publishers) == 0
	}
	for lonely := time.After(lonelyAfter); ctx.Err() == nil; {
		select {
		case <-c.inbox.Ready():
			c.inbox.Drain()
		case <-lonely:
			if unpublished() {
				c.report(problem.Place{}.Warningf("nothing publishes %s yet", o.topic).Advise("%s", adviceOn(o.topic, c.topicNames(), "topic")))
			}
		case <-ctx.Done():
		}
	}
	switch {
	case failure != nil:
		return failure
	case received < o.count:
		return fmt.Errorf("interrupted after %d of %d messages", received, o.count)
	case interrupted() == nil && unpublished():
		return fmt.Errorf("nothing publishes %s; %s", o.topic, adviceOn(o.topic, c.topicNames(), "topic"))
	}
	return nil
}

// messagePrinter returns a function that prints a message, as text with an empty line after it or as a line of JSON.
func (c *client) messagePrinter(asJSON bool) func(proto.Message) error {
	types, warned := c.types(), false
	return func(message proto.Message) error {
		message, err := types.Complete(message)
		if err != nil && asJSON {
			return err
		}
		if err != nil && !warned {
			warned = true
			c.report(problem.Place{}.Warningf("fields are shown by number: %v", err))
		}
		if asJSON && !warned && hasUnknownFields(message) {
			warned = true
			c.report(problem.Place{}.Warningf("a %s has fields that are not known here, and JSON leaves them out", proto.MessageName(message)).
				Advise("put its descriptor set in GZ_DESCRIPTOR_PATH, or leave out --json-output to see them by number"))
		}
		var text []byte
		if !asJSON {
			text = msgtext.Text(message)
		} else if text, err = types.JSON(message); err != nil {
			return err
		}
		_, err = c.out.Write(append(text, '\n'))
		return err
	}
}

func hasUnknownFields(message proto.Message) (found bool) {
	_ = protorange.Range(message.ProtoReflect(), func(at protopath.Values) error { // Only this function could make it fail.
		found = found || at.Index(-1).Step.Kind() == protopath.UnknownAccessStep
		return nil
	})
	return found
}

// rateMeter prints the intervals between messages, a window at a time.
type rateMeter struct {
	out       io.Writer
	last      time.Time
	intervals []float64
}

func (m *rateMeter) note(proto.Message) error {
	now := time.Now()
	if !m.last.IsZero() {
		m.intervals = append(m.intervals, now.Sub(m.last).Seconds())
	}
	if m.last = now; len(m.intervals) < rateWindow {
		return nil
	}
	_, err := io.WriteString(m.out, describeRate(m.intervals))
	m.intervals = m.intervals[:0]
	return err
}

func describeRate(intervals []float64) string {
	var text strings.Builder
	var mean, variance float64
	count := float64(len(intervals))
	text.WriteString("\n\n")
	for i, interval := range intervals {
		fmt.Fprintf(&text, "interval [%d]:    %.6gs\n", i, interval)
		mean += interval / count
	}
	for _, interval := range intervals {
		variance += (interval - mean) * (interval - mean) / count
	}
	fmt.Fprintf(&text, "average rate: %.6g\nmin: %.6gs max: %.6gs std dev: %.6gs window: %d\n",
		1/mean, slices.Min(intervals), slices.Max(intervals), math.Sqrt(variance), len(intervals))
	return text.String()
}
