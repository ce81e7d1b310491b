// Package publisher is the Publisher plugin, which sends a message that is written as text.
//
// Its parameters topic, message_type, message and frequency fill in the form. A frequency
// of zero sends the message once; any other is in hertz of real time.
package publisher

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoregistry"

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
	minFrequency, maxFrequency = 0.001, 1000
	// patience is how long the first message waits for a subscriber in another process.
	patience = time.Second
)

// Register offers the plugin.
func Register(registry *plugin.Registry) {
	registry.Add(plugin.Definition{
		Filename: "Publisher", Summary: "Send a message, once or at a rate", Group: plugin.RunGroup,
		Size: fyne.NewSize(380, 360), Many: true, Load: load,
	})
}

type form struct {
	host  plugin.Host
	types func() *msgtext.Catalog
	// inputs are the topics that something subscribes to.
	inputs []transport.TopicInfo
	// stop is nil unless a message is being sent.
	stop context.CancelFunc

	topic                    *widget.SelectEntry
	kind, message, frequency *widget.Entry
	button                   *widgets.Button
	status                   *widget.Label
}

// order is what the form held as the button was pressed.
type order struct {
	topic, kind, text string
	frequency         float64
}

func load(host plugin.Host, parameters *xmlfile.Reader) (fyne.CanvasObject, error) {
	f := &form{
		host: host, types: topics.Types(host), topic: widget.NewSelectEntry(nil),
		kind: widget.NewEntry(), message: widget.NewMultiLineEntry(), frequency: widget.NewEntry(),
	}
	f.topic.Text, f.kind.Text = parameters.String("topic", "/echo"), parameters.String("message_type", "gz.msgs.StringMsg")
	f.message.Text, f.frequency.Text = parameters.String("message", ""), fmt.Sprint(parameters.Float("frequency", 1))
	if !parameters.Has("message") { // An empty one is a message too, such as a Twist that stops a robot.
		f.message.Text = `data: "Hello"`
	}
	f.topic.OnChanged = f.suggestType
	host.KeepParameters(func(element *xmlfile.Draft) {
		element.Set("topic", f.topic.Text, element.Place)
		element.Set("message_type", f.kind.Text, element.Place)
		element.Set("message", f.message.Text, element.Place)
		if frequency, err := f.readFrequency(); err == nil {
			element.Set("frequency", fmt.Sprint(frequency), element.Place)
		}
	})
	f.listInputs()
	new(pulse.Pulse).Start(host, time.Second, f.listInputs)
	return f.build(), nil
}

func (f *form) build() fyne.CanvasObject {
	f.message.TextStyle.Monospace, f.message.Wrapping, f.message.PlaceHolder = true, fyne.TextWrapWord, "field: value"
	f.message.SetMinRowsVisible(2)
	f.button = widgets.NewButton(icon.Send, "Send the message; at 0 Hz, once", f.toggle)
	f.button.Label, f.button.Primary, f.button.IconSize = "Publish", true, 16
	f.status = &widget.Label{Wrapping: fyne.TextWrapWord, SizeName: theme.SizeNameCaptionText}
	f.status.Hide()
	head := container.New(layout.NewFormLayout(), widgets.NewCaption("Topic"), f.topic, widgets.NewCaption("Type"), f.kind)
	rate := container.NewHBox(container.NewGridWrap(fyne.NewSize(64, f.frequency.MinSize().Height), f.frequency), widgets.NewCaption("Hz"))
	return panel.Padded(container.NewBorder(head, container.NewVBox(container.NewBorder(nil, nil, rate, f.button), f.status), nil, nil, f.message))
}

func (f *form) listInputs() {
	inputs := slices.DeleteFunc(f.host.Node().Bus().Topics(), func(topic transport.TopicInfo) bool {
		return topic.Subscribers == 0 || strings.HasPrefix(topic.Type, "google.") || strings.HasPrefix(topic.Name, "/introspection/")
	})
	if slices.Equal(inputs, f.inputs) {
		return
	}
	f.inputs = inputs
	var names []string
	for _, input := range inputs {
		names = append(names, input.Name)
	}
	f.topic.SetOptions(slices.Compact(names))
}

func (f *form) suggestType(topic string) {
	if at := slices.IndexFunc(f.inputs, func(input transport.TopicInfo) bool { return input.Name == topic }); at >= 0 {
		f.kind.SetText(f.inputs[at].Type)
	}
}

func (f *form) readFrequency() (float64, error) {
	frequency, err := strconv.ParseFloat(strings.TrimSpace(f.frequency.Text), 64)
	if err != nil || frequency != 0 && !(frequency >= minFrequency && frequency <= maxFrequency) {
		return 0, fmt.Errorf("the frequency must be 0, for once, or from %v to %v Hz", minFrequency, maxFrequency)
	}
	return frequency, nil
}

func (f *form) toggle() {
	if f.stop != nil {
		f.finish()
		return
	}
	frequency, err := f.readFrequency()
	if err != nil {
		f.say(widget.DangerImportance, "Nothing was sent: "+err.Error())
		return
	}
	o := order{strings.TrimSpace(f.topic.Text), strings.TrimSpace(f.kind.Text), f.message.Text, frequency}
	ctx, stop := context.WithCancel(context.Background())
	f.stop = stop
	f.showButton(icon.Pause, "Stop")
	bus := f.host.Node().Bus()
	f.host.Go(func(plugin context.Context) {
		defer context.AfterFunc(plugin, stop)()
		err := f.publish(ctx, bus, o)
		f.host.Do(func() {
			if ctx.Err() != nil {
				return
			}
			if f.finish(); err != nil {
				f.say(widget.DangerImportance, "Nothing was sent: "+err.Error())
			}
		})
	})
}

func (f *form) finish() {
	f.stop()
	f.stop = nil
	f.showButton(icon.Send, "Publish")
}

func (f *form) showButton(picture icon.Icon, label string) {
	f.button.Icon, f.button.Label = picture, label
	f.button.Refresh()
}

func (f *form) say(importance widget.Importance, text string) {
	f.status.Importance, f.status.Hidden = importance, false
	f.status.SetText(text)
}

// publish runs off the UI thread until the order is done or ctx ends.
func (f *form) publish(ctx context.Context, bus *transport.Bus, o order) error {
	message, err := f.types().Parse(o.kind, o.text)
	if err != nil {
		return err
	}
	message = asBuiltIn(message)
	node := bus.NewNode()
	defer node.Close()
	publisher, err := transport.AdvertiseType(node, o.topic, message.ProtoReflect().Type())
	if err != nil {
		return err
	}
	waiting, stopWaiting := context.WithTimeout(ctx, patience)
	defer stopWaiting()
	_ = publisher.WaitForSubscribers(waiting) // If none comes, the status says so.

	ticker := time.NewTicker(time.Duration(float64(time.Second) / max(o.frequency, minFrequency)))
	defer ticker.Stop()
	var told time.Time
	for sent := 1; ctx.Err() == nil; sent++ {
		heard := publisher.HasSubscribers()
		if publisher.Publish(message); time.Since(told) > time.Second/4 {
			told = time.Now()
			f.host.Do(func() { f.tell(sent, heard) })
		}
		if o.frequency == 0 {
			break
		}
		select {
		case <-ctx.Done():
		case <-ticker.C:
		}
	}
	return nil
}

func (f *form) tell(sent int, heard bool) {
	if heard {
		f.say(widget.MediumImportance, fmt.Sprintf("Sent %d.", sent))
	} else {
		f.say(widget.WarningImportance, fmt.Sprintf("Sent %d, but nothing subscribes to that topic with that type.", sent))
	}
}

// asBuiltIn gives a message the Go type that subscribers in this process expect, if there is one.
func asBuiltIn(message proto.Message) proto.Message {
	builtIn, err := protoregistry.GlobalTypes.FindMessageByName(proto.MessageName(message))
	if err != nil {
		return message
	}
	converted := builtIn.New().Interface()
	if data, err := proto.Marshal(message); err != nil || proto.Unmarshal(data, converted) != nil {
		return message
	}
	return converted
}
