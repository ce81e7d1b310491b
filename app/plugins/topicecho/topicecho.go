// Package topicecho is the TopicEcho plugin, which shows a topic's latest messages as text.
//
// Its parameters are topic, which it starts to echo, and buffer, the number of messages that it keeps.
package topicecho

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/widget"
	"google.golang.org/protobuf/proto"

	"github.com/pergola-sim/pergola/app/plugin"
	"github.com/pergola-sim/pergola/app/plugins/internal/panel"
	"github.com/pergola-sim/pergola/app/plugins/internal/pulse"
	"github.com/pergola-sim/pergola/app/plugins/internal/topics"
	"github.com/pergola-sim/pergola/server/msgs/msgtext"
	"github.com/pergola-sim/pergola/server/transport"
	"github.com/pergola-sim/pergola/server/xmlfile"
	"github.com/pergola-sim/pergola/widgets"
	"github.com/pergola-sim/pergola/widgets/icon"
)

const (
	defaultBuffer, maxBuffer = 10, 100
	interval                 = 200 * time.Millisecond
)

// Register offers the plugin.
func Register(registry *plugin.Registry) {
	registry.Add(plugin.Definition{
		Filename: "TopicEcho", Title: "Topic echo", Summary: "A topic's messages, as text", Group: plugin.InspectGroup,
		Size: fyne.NewSize(380, 440), Many: true, Load: load,
	})
}

type echo struct {
	host   plugin.Host
	node   *transport.Node
	types  func() *msgtext.Catalog
	buffer int

	topic        string
	subscription *transport.Subscription
	inbox        *inbox
	// shown is how many messages had come when the text was made. Formatting says that it is being made.
	shown              int
	paused, formatting bool
	latest             proto.Message
	counted            int
	countedAt          time.Time
	rate               float64

	picker      *widget.SelectEntry
	options     []string
	pause       *widgets.Button
	rows        *widgets.Rows
	placeholder *widgets.Placeholder
	caption     *widgets.Text
}

// inbox keeps the latest messages, so that only those are ever turned into text.
type inbox struct {
	mutex    sync.Mutex
	messages []proto.Message
	count    int
}

func load(host plugin.Host, parameters *xmlfile.Reader) (fyne.CanvasObject, error) {
	e := &echo{host: host, node: topics.NewNode(host), types: topics.Types(host), buffer: parameters.Int("buffer", defaultBuffer)}
	if e.buffer < 1 || e.buffer > maxBuffer {
		return nil, parameters.Place("buffer").Errorf("<buffer> is %d", e.buffer).Advise("give 1 to %d messages", maxBuffer)
	}
	content := e.build()
	e.follow(parameters.String("topic", ""))
	plugin.On(host, func(request topics.EchoRequested) {
		if !*request.Taken {
			*request.Taken = true
			e.follow(request.Topic)
		}
	})
	host.KeepParameters(func(element *xmlfile.Draft) { element.Set("topic", e.topic, element.Place) })
	new(pulse.Pulse).Start(host, interval, e.update)
	return content, nil
}

func (e *echo) build() fyne.CanvasObject {
	e.picker = widget.NewSelectEntry(nil)
	e.picker.PlaceHolder, e.picker.OnSubmitted = "Topic", e.follow
	e.picker.OnChanged = func(text string) {
		if text != e.topic && slices.Contains(e.options, text) {
			e.follow(text)
		}
	}
	e.pause = panel.Tool(icon.Pause, "", "Hold the messages that are shown", func() { e.setPaused(!e.paused) })
	copyIt := panel.Tool(icon.Clips, "", "Copy the latest message", func() {
		if message := e.latest; message != nil {
			e.host.Go(func(context.Context) {
				text := string(msgtext.Text(topics.Complete(e.types, message)))
				e.host.Do(func() { fyne.CurrentApp().Clipboard().SetContent(text) })
			})
		}
	})
	e.rows, e.placeholder, e.caption = widgets.NewRows(nil), widgets.NewPlaceholder(icon.Topic, widgets.Message{}), widgets.NewCaption("")
	e.caption.Shrinks = true
	footer := container.NewBorder(nil, nil, nil, panel.Tools(e.pause, copyIt), container.New(layout.NewCustomPaddedLayout(0, 0, 8, 0), e.caption))
	return panel.Padded(container.NewBorder(e.picker, footer, nil, nil, container.NewStack(e.rows, e.placeholder)))
}

func (e *echo) setPaused(paused bool) {
	e.paused, e.pause.Active = paused, paused
	e.pause.Refresh()
}

// follow starts afresh with a topic, which need not exist yet. The empty one is none.
func (e *echo) follow(topic string) {
	if e.subscription != nil {
		e.subscription.Close()
	}
	in := &inbox{}
	e.topic, e.subscription, e.inbox, e.latest = strings.TrimSpace(topic), nil, in, nil
	e.shown, e.counted, e.countedAt, e.rate = 0, 0, time.Now(), 0
	message := widgets.Message{Title: "No topic", Body: "Choose one, or type its name and press Return."}
	if e.topic != "" {
		var err error
		e.subscription, err = transport.Subscribe(e.node, e.topic, func(message proto.Message) {
			in.mutex.Lock()
			defer in.mutex.Unlock()
			in.messages, in.count = append(in.messages[max(0, len(in.messages)+1-e.buffer):], message), in.count+1
		})
		message = widgets.Message{Title: "Waiting for " + e.topic, Body: "Most topics speak only while the world plays."}
		if err != nil {
			message = widgets.Message{Level: widgets.Warning, Body: err.Error()}
		}
	}
	if e.picker.Text != e.topic {
		e.picker.SetText(e.topic)
	}
	e.setPaused(false)
	e.rows.Set(nil)
	e.placeholder.SetMessage(message)
	panel.Reveal(e.placeholder, true)
	e.update()
}

func (e *echo) update() {
	in := e.inbox
	in.mutex.Lock()
	messages, count := slices.Clone(in.messages), in.count
	in.mutex.Unlock()
	if span := time.Since(e.countedAt); span >= time.Second || count == 0 && e.options == nil {
		e.rate, e.counted, e.countedAt = float64(count-e.counted)/max(span.Seconds(), 1), count, time.Now()
		e.listTopics()
	}
	if e.caption.SetText(e.describe(messages)); count == e.shown || e.paused || e.formatting {
		return
	}
	e.formatting = true
	e.host.Go(func(context.Context) {
		rows := e.format(messages, count)
		e.host.Do(func() {
			if e.formatting = false; in == e.inbox && !e.paused {
				e.shown, e.latest = count, messages[len(messages)-1]
				e.rows.Set(rows)
				panel.Reveal(e.placeholder, false)
			}
		})
	})
}

func (e *echo) describe(messages []proto.Message) string {
	if len(messages) == 0 {
		return ""
	}
	return fmt.Sprintf("%s  ·  %.0f Hz", topics.ShortType(string(proto.MessageName(messages[0]))), e.rate)
}

func (e *echo) listTopics() {
	names := []string{}
	for _, topic := range topics.Published(e.node.Bus()) {
		names = append(names, topic.Name)
	}
	if e.options == nil || !slices.Equal(names, e.options) {
		e.options = names
		e.picker.SetOptions(names)
	}
}

// format returns the lines of some messages, the newest first. Count is the number of that one.
func (e *echo) format(messages []proto.Message, count int) (rows []widgets.Row) {
	const maxLines, maxLine, maxBytes = 5000, 160, 1 << 18
	bytes := 0
	for _, message := range slices.Backward(messages) {
		if bytes += proto.Size(message); len(rows) > 0 && (bytes > maxBytes || len(rows) > maxLines) {
			break
		}
		rows = append(rows, widgets.Row{Text: "Message " + strconv.Itoa(count), Heading: true})
		count--
		for line := range strings.Lines(string(msgtext.Text(topics.Complete(e.types, message)))) {
			words := strings.TrimSpace(line)
			if words == "}" {
				continue
			}
			name, value, _ := strings.Cut(strings.TrimSuffix(words, " {"), ": ")
			if len(value) > maxLine {
				value = value[:maxLine] + "…" // The text form is ASCII.
			}
			// Without the copies, a row would keep the text of a whole picture alive.
			rows = append(rows, widgets.Row{Depth: strings.Index(line, words) / 2, Text: strings.Clone(name), Detail: strings.Clone(value)})
		}
	}
	return rows
}
