// Package topicviewer is the TopicViewer plugin, which lists the topics and their
// fields, and passes one to TopicEcho or to Plotting.
package topicviewer

import (
	"fmt"
	"strings"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/pergola-sim/pergola/app/plugin"
	"github.com/pergola-sim/pergola/app/plugins/internal/panel"
	"github.com/pergola-sim/pergola/app/plugins/internal/pulse"
	"github.com/pergola-sim/pergola/app/plugins/internal/topics"
	"github.com/pergola-sim/pergola/server/transport"
	"github.com/pergola-sim/pergola/server/xmlfile"
	"github.com/pergola-sim/pergola/widgets"
	"github.com/pergola-sim/pergola/widgets/icon"
)

// Register offers the plugin.
func Register(registry *plugin.Registry) {
	registry.Add(plugin.Definition{
		Filename: "TopicViewer", Title: "Topic viewer", Summary: "The topics, their types and fields", Group: plugin.InspectGroup,
		Size: fyne.NewSize(400, 420), Load: load,
	})
}

type viewer struct {
	host    plugin.Host
	sampler *topics.Sampler
	// opened has an entry for each topic that shows its fields, which is nil until they are known.
	opened map[string][]field
	// actions has what a click on each row does.
	actions []func()

	search *widgets.SearchField
	rows   *widgets.Rows
}

type field struct {
	path, kind string
	numeric    bool
}

func load(host plugin.Host, _ *xmlfile.Reader) (fyne.CanvasObject, error) {
	v := &viewer{host: host, sampler: topics.NewSampler(host), opened: map[string][]field{}}
	v.rows = widgets.NewRows(func(row int) { v.actions[row]() })
	v.search = widgets.NewSearchField("Search the topics", func(string) { v.update() })
	v.search.OnKey = v.rows.Steer
	v.update()
	new(pulse.Pulse).Start(host, time.Second, v.update)
	return panel.Padded(container.NewBorder(v.search, nil, nil, nil, v.rows)), nil
}

func (v *viewer) update() {
	var rows []widgets.Row
	v.actions = nil
	add := func(row widgets.Row, action func()) { rows, v.actions = append(rows, row), append(v.actions, action) }
	matches := v.search.Matcher()
	for _, topic := range v.host.Node().Bus().Topics() {
		if !matches(topic.Name+" "+topic.Type) || topic.Type == anyType || v.search.Text == "" && strings.HasPrefix(topic.Name, "/introspection/") {
			continue
		}
		fields, open := v.opened[topic.Name]
		row := widgets.Row{Icon: icon.ChevronRight, Text: topic.Name, Detail: topics.ShortType(topic.Type), Tooltip: describe(topic)}
		if topic.Publishers == 0 {
			row.Note = "input"
		}
		if open {
			row.Icon = icon.ChevronDown
		}
		if add(row, func() { v.toggle(topic) }); !open {
			continue
		}
		add(widgets.Row{Depth: 1, Icon: icon.Topic, IconColor: theme.ColorNamePrimary, Text: "Show its messages"}, func() {
			v.host.ShowPlugin("TopicEcho")
			v.host.Emit(topics.EchoRequested{Topic: topic.Name, Taken: new(bool)})
		})
		for _, f := range fields {
			if !f.numeric {
				add(widgets.Row{Depth: 1, Icon: icon.Blank, Text: f.path, Detail: f.kind}, func() {})
				continue
			}
			add(widgets.Row{Depth: 1, Icon: icon.Plot, Text: f.path, Detail: f.kind, Tooltip: "Plot " + f.path}, func() {
				v.host.ShowPlugin("Plotting")
				v.host.Emit(topics.PlotRequested{Topic: topic.Name, Field: f.path, Taken: new(bool)})
			})
		}
	}
	v.rows.Set(rows)
}

// anyType is that of a subscriber which takes whatever comes, such as an echo.
const anyType = "google.protobuf.Message"

func describe(topic transport.TopicInfo) string {
	return fmt.Sprintf("%s: %d publishing, %d subscribing", topic.Name, topic.Publishers, topic.Subscribers)
}

func (v *viewer) toggle(topic transport.TopicInfo) {
	if _, open := v.opened[topic.Name]; open {
		delete(v.opened, topic.Name)
		v.sampler.Stop(topic.Name)
	} else {
		v.opened[topic.Name] = nil
		v.sampler.Sample(topic, func(message proto.Message, isBlank bool) {
			v.opened[topic.Name] = fieldsOf(message.ProtoReflect(), isBlank)
			v.update()
		})
	}
	v.update()
}

// fieldsOf lists a message's own fields, each as the numbers in it if it has any.
func fieldsOf(message protoreflect.Message, isBlank bool) (fields []field) {
	numbers, declared := topics.Numbers(message, isBlank), message.Descriptor().Fields()
	for i := range declared.Len() {
		name, kind, before := string(declared.Get(i).Name()), kindOf(declared.Get(i)), len(fields)
		for _, path := range numbers {
			if rest, within := strings.CutPrefix(path, name); within && rest == "" {
				fields = append(fields, field{path, kind, true})
			} else if within && (rest[0] == '.' || rest[0] == '[') {
				fields = append(fields, field{path, "", true})
			}
		}
		if len(fields) == before {
			fields = append(fields, field{name, kind, false})
		}
	}
	return fields
}

func kindOf(f protoreflect.FieldDescriptor) string {
	kind := f.Kind().String()
	if f.Message() != nil {
		kind = string(f.Message().Name())
	}
	if f.IsList() {
		return "list of " + kind
	}
	return kind
}
