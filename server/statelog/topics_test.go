package statelog_test

import (
	"context"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/pergola-sim/pergola/server"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/statelog"
	"github.com/pergola-sim/pergola/server/transport"
)

func TestALogOfTopicsAlone(t *testing.T) {
	file, wanted := filepath.Join(t.TempDir(), "chat.tlog"), regexp.MustCompile("^/chat$")
	bus := transport.NewBus()
	node := bus.NewNode()
	defer node.Close()
	ctx, stop := context.WithTimeout(t.Context(), time.Minute)
	go func() {
		defer stop()
		chat, _ := transport.Advertise[*msgs.Double](node, "/chat")
		other, _ := transport.Advertise[*msgs.Double](node, "/other")
		_ = chat.WaitForSubscribers(ctx) // If it fails, so does the count.
		for _, value := range []float64{1, 2, 3} {
			chat.Publish(&msgs.Double{Data: value})
			other.Publish(&msgs.Double{})
		}
	}()
	if count, err := statelog.RecordTopics(ctx, bus, wanted, file, false); count != 3 || err != nil {
		t.Fatalf("%d messages are recorded: %v", count, err)
	}
	if _, err := statelog.RecordTopics(ctx, bus, wanted, file, false); err == nil {
		t.Error("a log is overwritten unasked")
	}
	precious := filepath.Join(t.TempDir(), "thesis")
	write(t, precious, []byte("years of work"))
	_, err := statelog.RecordTopics(ctx, bus, wanted, precious, true)
	if content, _ := os.ReadFile(precious); err == nil || string(content) != "years of work" {
		t.Error("a file that is not a log is overwritten")
	}
	if _, err := server.New(server.Config{Playback: file}); err == nil || !strings.Contains(err.Error(), "holds no state of a world") {
		t.Errorf("playing it as a world gives %v", err)
	}

	log, err := statelog.Open(t.Context(), file, func(p problem.Problem) { t.Error(p) })
	must(t, err)
	defer log.Close()
	var heard []float64
	inbox := transport.NewInbox()
	_, err = transport.Subscribe(bus.NewNodeWithInbox(inbox), "/echo", func(m *msgs.Double) { heard = append(heard, m.GetData()) })
	must(t, err)
	must(t, log.PublishTopics(t.Context(), node, statelog.Broadcast{Topics: wanted, Renames: map[string]string{"/chat": "/echo"}}))
	if inbox.Drain(); !slices.Equal(heard, []float64{1, 2, 3}) {
		t.Errorf("there came %v", heard)
	}
}
