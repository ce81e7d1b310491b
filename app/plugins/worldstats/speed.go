package worldstats

import (
	"fmt"
	"math"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"github.com/pergola-sim/pergola/app/plugin"
	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/transport"
	"github.com/pergola-sim/pergola/widgets"
)

// speeds are the real-time factors on offer, the slowest first.
var speeds = []float64{0.1, 0.25, 0.5, 1, 2, 5, math.Inf(1)}

// speedControl sets the real-time factor that the world aims for, and shows it whoever has set it.
type speedControl struct {
	host    plugin.Host
	service string
	factor  float64

	content *fyne.Container
	caption *widgets.Text
	buttons []*widgets.Button
}

func addSpeedControl(host plugin.Host) {
	c := &speedControl{host: host, service: plugin.WorldTopic(host, "set_physics"), caption: widgets.NewCaption("Speed"), factor: math.NaN()}
	c.content = container.New(layout.NewCustomPaddedHBoxLayout(0), container.New(layout.NewCustomPaddedLayout(0, 0, 8, 4), c.caption))
	for _, speed := range speeds {
		button := widgets.NewButton("", fmt.Sprintf("Run at %g times real time", speed), func() { c.set(speed) })
		button.Label, button.IconSize, button.LabelSize = fmt.Sprintf("%g×", speed), 12, theme.SizeNameCaptionText
		if speed == 1 {
			button.Tooltip = `Run in real time (\)`
		} else if math.IsInf(speed, 1) {
			button.Label, button.Tooltip = "Max", "Run as fast as it goes"
		}
		c.buttons = append(c.buttons, button)
		c.content.Add(container.NewCenter(button))
	}
	c.content.Add(container.New(layout.NewCustomPaddedLayout(5, 5, 8, 0), widget.NewSeparator()))
	host.AddStatus(c.content)

	command := func(label string, key fyne.KeyName, run func()) {
		host.AddCommand(plugin.Command{Section: "Speed", Label: label, Shortcut: plugin.Shortcut{Key: key}, Run: run})
	}
	command("Slower", fyne.KeyLeftBracket, func() { c.shift(-1) })
	command("Faster", fyne.KeyRightBracket, func() { c.shift(1) })
	command("Real time", fyne.KeyBackslash, func() { c.set(1) })
	plugin.On(host, func(plugin.EntitiesChanged) { c.follow() })
	plugin.On(host, func(plugin.SystemsChanged) { c.followSystems() })
	c.followSystems()
	c.follow()
}

func (c *speedControl) followSystems() {
	if c.host.HasSystem("user-commands") {
		c.content.Show()
		c.content.Refresh()
	} else {
		c.content.Hide()
	}
}

func (c *speedControl) follow() {
	entities := c.host.Entities()
	physics, known := component.Physics.Get(entities, component.WorldEntity(entities))
	factor := physics.RealTimeFactor
	if factor <= 0 {
		factor = math.Inf(1)
	}
	if !known || factor == c.factor {
		return
	}
	c.factor, c.caption.Text = factor, "Speed"
	if !slices.Contains(speeds, factor) {
		c.caption.Text = fmt.Sprintf("Speed %.3g×", factor)
	}
	for i, button := range c.buttons {
		button.Active, button.ColorName = speeds[i] == factor, theme.ColorNamePlaceHolder
	}
	c.content.Refresh()
}

func (c *speedControl) shift(direction int) {
	at, offered := slices.BinarySearch(speeds, c.factor)
	if offered || direction < 0 {
		at += direction
	}
	if at >= 0 && at < len(speeds) {
		c.set(speeds[at])
	}
}

func (c *speedControl) set(factor float64) {
	transport.CallAsync(c.host.Node(), c.service, &msgs.Physics{RealTimeFactor: factor}, func(reply *msgs.Boolean, err error) {
		if err == nil && !reply.GetData() {
			err = fmt.Errorf("%s refused the request", c.service)
		}
		if err != nil {
			c.host.Report(problem.Place{}.Errorf("the speed cannot be changed: %v", err).Advise("it needs the UserCommands system"))
		}
	})
}
