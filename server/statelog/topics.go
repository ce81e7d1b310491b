package statelog

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"time"

	"google.golang.org/protobuf/proto"

	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/transport"
)

// A log of topics alone, as `gz log` has, is one file of the same tables, stamped with the real time.

// RecordTopics writes the topics that match to a new file until ctx ends, and returns the number
// of messages. With overwrite it may replace a file that is a log.
func RecordTopics(ctx context.Context, bus *transport.Bus, topics *regexp.Regexp, file string, overwrite bool) (count int, err error) {
	place := problem.Place{File: file}
	if file, err = filepath.Abs(file); err != nil {
		return 0, err
	}
	if err := claimFile(file, overwrite); err != nil {
		return 0, place.Errorf("cannot record: %v", err)
	}
	w, err := createWriter(file, "", newEncoder(nil))
	if err != nil {
		return 0, place.Errorf("cannot record: %v", err)
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	var failure error
	s := startScribe(w, func(err error, _ time.Duration) {
		failure = place.Errorf("recording has stopped, as the log cannot be written: %v", err).Advise("check that the disk has room")
		stop()
	})
	start := time.Now() // Its monotonic part keeps the stamps in order.
	record := func(topic string, message proto.Message) {
		count++
		s.putMessage(time.Duration(start.UnixNano())+time.Since(start), topic, message)
	}
	t := listen([]pattern{{topics.String(), topics}}, bus, record, func(problem.Problem) {})
	t.takesStates = true
	for t.update(); ctx.Err() == nil; t.update() {
		select {
		case <-ctx.Done():
		case <-t.inbox.Ready():
		case <-t.stale:
			t.rescan()
		}
	}
	t.close()
	s.close()
	return count, failure
}

func claimFile(path string, overwrite bool) error {
	if overwrite && isDatabase(path) {
		for _, suffix := range []string{"-wal", "-shm", "-journal", ""} {
			if err := os.Remove(path + suffix); err != nil && !errors.Is(err, fs.ErrNotExist) {
				return err
			}
		}
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	switch {
	case errors.Is(err, fs.ErrExist) && overwrite:
		return errors.New("the file is not a log, so it is not overwritten")
	case errors.Is(err, fs.ErrExist):
		return errors.New("the file exists; give another name, or --force")
	case err != nil:
		return err
	}
	return file.Close()
}

// Broadcast says how [Log.PublishTopics] publishes.
type Broadcast struct {
	Topics *regexp.Regexp
	// Renames maps recorded names to those on which they are published.
	Renames map[string]string
	// Wait is the time that subscribers are given to connect.
	Wait time.Duration
	// Fast leaves no time between messages.
	Fast bool
}

// PublishTopics publishes a log's messages as they came, without playing its world.
func (l *Log) PublishTopics(ctx context.Context, node *transport.Node, how Broadcast) error {
	r := &relay{log: l, report: once(l.report), byTopic: map[int64]*outlet{}}
	for _, id := range slices.Sorted(maps.Keys(l.topics)) {
		if name := l.topics[id].name; how.Topics.MatchString(name) {
			r.advertise(node, id, cmp.Or(how.Renames[name], name))
		}
	}
	if len(r.outlets) == 0 {
		return fmt.Errorf("no topic of the log matches %s", how.Topics)
	}
	for from := range how.Renames {
		if !slices.ContainsFunc(r.outlets, func(o *outlet) bool { return l.topics[o.topic].name == from }) {
			return fmt.Errorf("%s cannot be renamed, as it is not among the topics that are played", from)
		}
	}
	c := l.newCursor(newTableau(), beginning)
	defer c.close()
	start := time.Now().Add(how.Wait)
	for ctx.Err() == nil && c.take(l.end) {
		due := start
		if !how.Fast {
			due = start.Add(c.at.time - l.start)
		}
		select {
		case <-ctx.Done():
		case <-time.After(time.Until(due)):
			r.publish(c.next.topic, c.at.message)
		}
	}
	c.tellOfDamage()
	return nil
}
