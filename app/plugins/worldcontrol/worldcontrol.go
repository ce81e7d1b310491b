// Package worldcontrol is the WorldControl plugin: play, pause, step, reset and record.
//
// Its parameters are play_pause, step and record, which show those buttons; start_paused,
// the state shown until the server is heard from; service and stats_topic, which
// replace the world's own; and record_path, record_topic and record_resources, as in LogRecord.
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
	registry.Add(plugin.Definition{
		Filename: "WorldControl", Title: "World control", Summary: "Play, pause, step, reset and record", Group: plugin.RunGroup,
		Load: load,
	})
}

type control struct {
	host    plugin.Host
	service string
	paused  bool
	// stride is how many steps the step button takes.
	stride uint32
	// unanswered counts requests in flight, during which statistics are out of date.
	unanswered int

	play, step, strideButton, reset *widgets.Button
	recorder                        *recorder
	// live holds the buttons that mean nothing while playingLog is set.
	live       *fyne.Container
	playingLog bool
}

func load(host plugin.Host, parameters *xmlfile.Reader) (fyne.CanvasObject, error) {
	c := &control{
		host: host, stride: 1, recorder: newRecorder(host, parameters),
		service: parameters.String("service", plugin.WorldTopic(host, "control")),
		paused:  parameters.Bool("start_paused", true),
	}
	parameters.Skip("use_event") // It chooses between two ways to Gazebo's server that have the same effect.
	buttons := c.buttons(parameters.Bool("play_pause", true), parameters.Bool("step", true), parameters.Bool("record", true))
	c.update()
	c.addCommands()

	topic := parameters.String("stats_topic", plugin.WorldTopic(host, "stats"))
	_, err := transport.Subscribe(host.Node(), topic, c.follow)
	return container.New(layout.NewCustomPaddedLayout(4, 4, 10, 10), container.NewCenter(buttons)), err
}

func (c *control) follow(stats *msgs.WorldStatistics) {
	if c.unanswered == 0 {
		c.setPaused(stats.GetPaused())
	}
	c.recorder.follow(stats)
	if c.playingLog = stats.GetLogPlaybackStats() != nil; c.playingLog {
		c.live.Hide()
	}
}

func (c *control) addCommands() {
	for _, command := range c.resets() {
		command.Menu, command.Submenu = plugin.EditMenu, "Reset"
		c.host.AddCommand(command)
	}
	c.host.AddCommand(plugin.Command{
		Menu: plugin.FileMenu, Section: "Logs", Label: "Record a log", Run: c.recorder.toggle,
		State: func() plugin.CommandState {
			return plugin.CommandState{Disabled: c.playingLog, Checked: c.recorder.folder != ""}
		},
	})
}

func (c *control) buttons(playPause, step, record bool) *fyne.Container {
	c.play = widgets.NewButton(icon.Play, "", c.toggle)
	c.play.Primary, c.play.IconSize = true, 24
	c.step = widgets.NewButton(icon.Step, "", func() { c.send(&msgs.WorldControl{Pause: true, MultiStep: c.stride}) })
	c.strideButton = widgets.NewButton("", "Change how many steps are taken at a time", c.lengthenStride)
	c.strideButton.ColorName, c.strideButton.LabelSize = theme.ColorNamePlaceHolder, theme.SizeNameCaptionText
	c.reset = widgets.NewButton(icon.Reset, "Reset the world", c.resets()[0].Run)
	more := widgets.NewButton(icon.ChevronDown, "More ways to reset", c.offerResets)
	more.IconSize, more.ColorName = 12, theme.ColorNamePlaceHolder
	sized := func(button *widgets.Button, width float32) fyne.CanvasObject {
		return container.NewGridWrap(fyne.NewSize(width, 44), button)
	}

	row := container.NewHBox()
	add := func(button *widgets.Button, width float32) { row.Add(sized(button, width)) }
	if playPause {
		add(c.play, 44)
		c.host.OnKey(fyne.KeySpace, c.toggle)
		c.host.AddCommand(plugin.Command{Label: "Play or pause", Shortcut: plugin.Shortcut{Key: fyne.KeySpace}})
	}
	if step {
		add(c.step, 36)
		add(c.strideButton, 40)
	}
	c.live = container.New(layout.NewCustomPaddedHBoxLayout(0), sized(c.reset, 32), sized(more, 18))
	if record {
		c.live.Add(container.New(layout.NewCustomPaddedLayout(0, 0, 6, 0), c.recorder.button))
	}
	row.Add(c.live)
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
