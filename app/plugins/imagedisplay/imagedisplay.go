// Package imagedisplay is the ImageDisplay plugin, which shows a camera's pictures.
//
// Its parameter topic names the pictures; without it the first image topic is
// shown. With topic_picker false the user cannot choose another.
package imagedisplay

import (
	"fmt"
	"slices"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/widget"

	"github.com/pergola-sim/pergola/app/plugin"
	"github.com/pergola-sim/pergola/app/plugins/internal/pulse"
	"github.com/pergola-sim/pergola/app/plugins/internal/topics"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/xmlfile"
	"github.com/pergola-sim/pergola/widgets"
	"github.com/pergola-sim/pergola/widgets/icon"
)

// pollInterval is how often the topics and the frame rate are brought up to date.
const pollInterval = time.Second

// Register offers the plugin.
func Register(registry *plugin.Registry) {
	registry.Add(plugin.Definition{
		Filename: "ImageDisplay", Title: "Image display", Summary: "A camera's pictures", Group: plugin.InspectGroup,
		Size: fyne.NewSize(350, 360), Many: true, Load: load,
	})
}

type display struct {
	host plugin.Host
	// chosen is the topic that the user or the configuration asked for, if any.
	chosen string
	stream *stream

	picker      *widget.Select
	picture     *canvas.Image
	placeholder *widgets.Placeholder
	caption     *widgets.Text
	saveButton  *widgets.Button
}

func load(host plugin.Host, parameters *xmlfile.Reader) (fyne.CanvasObject, error) {
	topic, err := topics.Parameter(parameters)
	if err != nil {
		return nil, err
	}
	d := &display{host: host, chosen: topic}
	hasPicker := parameters.Bool("topic_picker", true)
	if !hasPicker && d.chosen == "" {
		parameters.Report(parameters.Place("topic_picker").Warningf("the topic picker is shown, since there is no <topic>"))
		hasPicker = true
	}
	content := d.build(hasPicker)
	d.refresh()
	plugin.On(host, func(plugin.SystemsChanged) { d.refresh() })
	host.KeepParameters(func(element *xmlfile.Draft) {
		if d.chosen != "" {
			element.Set("topic", d.chosen, element.Place)
		}
	})
	new(pulse.Pulse).Start(host, pollInterval, func() {
		d.stream.measureRate(time.Now())
		d.refresh()
	})
	return content, nil
}

func (d *display) build(hasPicker bool) fyne.CanvasObject {
	d.picker = widget.NewSelect(nil, func(topic string) {
		d.chosen = topic
		d.refresh()
	})
	d.picker.PlaceHolder = "No image topics"
	d.picture = &canvas.Image{FillMode: canvas.ImageFillContain, ScaleMode: canvas.ImageScaleFastest}
	d.placeholder = widgets.NewPlaceholder(icon.Camera, widgets.Message{})
	d.caption = widgets.NewCaption("")
	d.caption.Shrinks = true
	d.saveButton = widgets.NewButton(icon.Save, "Save this frame", d.save)
	refreshButton := widgets.NewButton(icon.Refresh, "Look for topics now", d.refresh)
	d.saveButton.IconSize, refreshButton.IconSize = 18, 18

	var top fyne.CanvasObject
	if hasPicker {
		top = container.New(layout.NewCustomPaddedLayout(0, 4, 0, 0), container.NewBorder(nil, nil, nil, refreshButton, d.picker))
	}
	bottom := container.NewBorder(nil, nil, d.saveButton, nil, d.caption)
	return container.New(layout.NewCustomPaddedLayout(8, 4, 8, 8),
		container.NewBorder(top, bottom, nil, nil, container.NewStack(d.picture, d.placeholder)))
}

// refresh lists the image topics, and follows the chosen one or else the first.
func (d *display) refresh() {
	names := topics.Publishing(d.host.Node().Bus(), &msgs.Image{})
	topic := d.chosen
	switch {
	case topic != "":
	case d.stream != nil && slices.Contains(names, d.stream.topic):
		topic = d.stream.topic
	case len(names) > 0:
		topic = names[0]
	}
	if !slices.Contains(names, topic) {
		topic = ""
	}
	if d.stream == nil || topic != d.stream.topic {
		d.stream.close()
		d.stream = openStream(d.host, topic, d.show)
	}
	if !slices.Equal(names, d.picker.Options) || topic != d.picker.Selected {
		d.picker.Options, d.picker.Selected, d.picker.PlaceHolder = names, topic, "No image topics"
		if len(names) > 0 {
			d.picker.PlaceHolder = "Choose a topic"
		}
		d.picker.Refresh()
	}
	d.show()
}

// show brings the widgets into line with the stream, touching only those that differ.
func (d *display) show() {
	s := d.stream
	if empty := s.picture == nil; empty != d.saveButton.Disabled || empty != d.placeholder.Visible() {
		d.saveButton.Disabled, d.placeholder.Hidden, d.picture.Hidden = empty, !empty, empty
		d.saveButton.Refresh()
	}
	if s.picture == nil {
		d.placeholder.SetMessage(d.whyEmpty())
		d.caption.SetText("")
		return
	}
	if d.picture.Image != s.picture {
		d.picture.Image = s.picture
		d.picture.Refresh()
	}
	size := s.picture.Rect.Size()
	caption := fmt.Sprintf("%d × %d  ·  %s", size.X, size.Y, s.format)
	if s.rate > 0.5 { // A paused world has no rate to speak of.
		caption += fmt.Sprintf("  ·  %.0f fps", s.rate)
	}
	d.caption.SetText(caption)
}

func (d *display) whyEmpty() widgets.Message {
	s := d.stream
	switch {
	case s.err != nil:
		return widgets.Message{Level: widgets.Warning, Title: "No picture from " + s.topic, Body: s.err.Error()}
	case s.topic != "":
		return widgets.Message{Title: "Waiting for " + s.topic, Body: "A camera takes pictures while the world plays, or when it is triggered."}
	case !d.host.HasSystem("sensors") && d.host.HasSystem("log") && !d.host.HasSystem("physics"):
		return widgets.Message{Title: "No image topic", Body: "A log has pictures only if their topic was recorded, as with --record-topic."}
	case !d.host.HasSystem("sensors"):
		return widgets.Message{Title: "No image topic", Body: "Cameras need the Sensors system. Add gz-sim-sensors-system to server.config or to the world."}
	case d.chosen != "":
		return widgets.Message{Title: "No image topic " + d.chosen, Body: "No camera in this world publishes on it."}
	}
	return widgets.Message{Title: "No image topic", Body: "This world has no camera."}
}
