// Package worldcontrol is the WorldControl plugin: play, pause, step and reset.
//
// Its parameters are play_pause and step, which show those buttons; start_paused,
// the state shown until the server is heard from; and service and stats_topic,
// which replace the world's own.
package worldcontrol

import (
	"fmt"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/theme"

	"github.com/pergola-sim/pergola/app/plugin"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/transport"
	"github.com/pergola-sim/pergola/server/xmlfile"
	"github.com/pergola-sim/pergola/widgets"
	"github.com/pergola-sim/pergola/widgets/icon"
)

const maxStride = 1000

// Register offers the plugin.
func Register(registry *plugin.Registry) {
	registry.Add(plugin.Definition{Filename: "WorldControl", Title: "World control", Load: load})
}

type control struct {
	host    plugin.Host
	service string
	paused  bool
	// stride is how many steps the step button takes.
	stride uint32
	// unanswered counts requests in flight, during which statistics are out of date.
	unanswered int

	play, step, strideButton *widgets.Button
}

func load(host plugin.Host, parameters *xmlfile.Reader) (fyne.CanvasObject, error) {
	c := &control{
		host: host, stride: 1,
		service: parameters.String("service", plugin.WorldTopic(host, "control")),
		paused:  parameters.Bool("start_paused", true),
	}
	parameters.Skip("use_event") // It chooses between two ways to Gazebo's server that have the same effect.
	buttons := c.buttons(parameters.Bool("play_pause", true), parameters.Bool("step", true))
	c.update()

	topic := parameters.String("stats_topic", plugin.WorldTopic(host, "stats"))
	_, err := transport.Subscribe(host.Node(), topic, func(stats *msgs.WorldStatistics) {
		if c.unanswered == 0 {
			c.setPaused(stats.GetPaused())
		}
	})
	return container.New(layout.NewCustomPaddedLayout(4, 4, 10, 10), container.NewCenter(buttons)), err
}

func (c *control) buttons(playPause, step bool) *fyne.Container {
	c.play = widgets.NewButton(icon.Play, "", c.toggle)
	c.play.Primary, c.play.IconSize = true, 24
	c.step = widgets.NewButton(icon.Step, "", func() { c.send(&msgs.WorldControl{Pause: true, MultiStep: c.stride}) })
	c.strideButton = widgets.NewButton("", "Change how many steps are taken at a time", c.lengthenStride)
	c.strideButton.ColorName, c.strideButton.LabelSize = theme.ColorNamePlaceHolder, theme.SizeNameCaptionText
	reset := widgets.NewButton(icon.Reset, "Reset the world", func() {
		c.send(&msgs.WorldControl{Pause: true, Reset_: &msgs.WorldReset{All: true}})
	})

	row := container.NewHBox()
	add := func(button *widgets.Button, width float32) {
		row.Add(container.NewGridWrap(fyne.NewSize(width, 44), button))
	}
	if playPause {
		add(c.play, 44)
		c.host.OnKey(fyne.KeySpace, c.toggle)
	}
	if step {
		add(c.step, 36)
		add(c.strideButton, 40)
	}
	add(reset, 36)
	return row
}

func (c *control) toggle() { c.send(&msgs.WorldControl{Pause: !c.paused}) }

func (c *control) lengthenStride() {
	if c.stride *= 10; c.stride > maxStride {
		c.stride = 1
	}
	c.update()
}

func (c *control) send(request *msgs.WorldControl) {
	wasPaused := c.paused
	c.setPaused(request.GetPause())
	c.unanswered++
	transport.CallAsync(c.host.Node(), c.service, request, func(reply *msgs.Boolean, err error) {
		c.unanswered--
		if err == nil && !reply.GetData() {
			err = fmt.Errorf("%s refused the request", c.service)
		}
		if err != nil {
			c.setPaused(wasPaused)
			c.host.Report(problem.Place{}.Errorf("the world cannot be controlled: %v", err))
		}
	})
}

func (c *control) setPaused(paused bool) {
	if paused != c.paused {
		c.paused = paused
		c.update()
	}
}

func (c *control) update() {
	c.play.Icon, c.play.Tooltip = icon.Pause, "Pause (Space)"
	if c.paused {
		c.play.Icon, c.play.Tooltip = icon.Play, "Play (Space)"
	}
	c.step.Disabled, c.step.Tooltip = !c.paused, "Take one step"
	if c.stride > 1 {
		c.step.Tooltip = fmt.Sprintf("Take %d steps", c.stride)
	}
	c.strideButton.Disabled, c.strideButton.Label = !c.paused, fmt.Sprintf("×%d", c.stride)
	c.play.Refresh()
	c.step.Refresh()
	c.strideButton.Refresh()
}
