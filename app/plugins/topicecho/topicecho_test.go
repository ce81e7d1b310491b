package topicecho

import (
	"fmt"
	"strings"
	"testing"

	"github.com/pergola-sim/pergola/app/internal/plugintest"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/transport"
)

func TestTheLatestMessagesAreShownNewestFirst(t *testing.T) {
	f := plugintest.New(t, "")
	f.Load(Register, "<topic>/chat</topic><buffer>2</buffer>")
	f.UntilShown("Waiting for /chat")
	publisher, _ := transport.Advertise[*msgs.StringMsg](f.Host().Node(), "/chat")
	for n := range 500 {
		publisher.Publish(&msgs.StringMsg{Data: fmt.Sprint(n)})
	}
	publisher.Publish(&msgs.StringMsg{Data: strings.Repeat("x", 1000)})
	f.UntilShown("Message 501|")
	if rows := f.Rows(); len(rows) != 4 || len(rows[1].Detail) > 200 || rows[3].Text != "data" || rows[3].Detail != `"499"` {
		t.Errorf("the rows are %+v", rows)
	}
	if f.Load(Register, "<buffer>0</buffer>") != nil {
		t.Error("a buffer of nothing is accepted")
	}
}
