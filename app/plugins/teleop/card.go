package teleop

import (
	"fmt"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"github.com/pergola-sim/pergola/app/plugins/internal/form"
	"github.com/pergola-sim/pergola/app/plugins/internal/panel"
	"github.com/pergola-sim/pergola/widgets"
	"github.com/pergola-sim/pergola/widgets/icon"
)

// card is the plugin's widgets.
type card struct {
	topic   *widget.SelectEntry
	offered []string
	keys    [axisCount][2]*keycap
	sliders [axisCount]*form.Slider
	status  *widgets.Text
}

// sliderSign puts a turn or a slide to the left, which is positive, on the left.
var sliderSign = [axisCount]float64{forward: 1, yaw: -1, sideways: -1, vertical: 1}

func (c *card) build(t *teleop) fyne.CanvasObject {
	c.topic, c.status = widget.NewSelectEntry(nil), widgets.NewCaption("")
	c.status.Shrinks = true
	// A text field that kept the focus would take the keys that drive.
	leave := func(string) { t.host.Window().Canvas().Unfocus() }
	c.topic.OnSubmitted = leave
	c.topic.OnChanged = func(topic string) {
		if topic == t.topic {
			return
		}
		t.chosen = true
		if t.aim(topic); slices.Contains(c.offered, topic) && !c.continues(topic) {
			t.host.Do(func() { leave(topic) })
		}
	}
	rows := []fyne.CanvasObject{c.topic, c.buildPad(t), c.status}
	for i := range t.axes {
		a := &t.axes[i]
		c.sliders[i] = form.NewSlider(-1, 1, func(share float64) {
			a.cruise = share*sliderSign[i] + 0 // Adding zero keeps -0 out of the messages.
			t.update()
		})
		top := form.NewNumber(t.host, form.Range{Name: "The top speed", Unit: a.unit, Most: fastest, Step: 0.01}, a.top, func(top float64) {
			a.top = top
			t.update()
		})
		rows = append(rows, form.Row(a.name, form.WithNumber(c.sliders[i], top)))
	}
	stop := widgets.NewButton(icon.Stop, "Stop the robot, whoever set it moving", func() {
		t.halt()
		t.send()
	})
	stop.Label, stop.ColorName, stop.IconSize = "Stop", theme.ColorNameError, 16
	return form.Card(append(rows, form.Row("Keyboard", form.NewToggle(&t.keyboard, t.halt), framed(stop)))...)
}

// continues reports whether what has been typed may be the start of a longer topic.
func (c *card) continues(typed string) bool {
	return slices.ContainsFunc(c.offered, func(name string) bool { return name != typed && strings.HasPrefix(name, typed) })
}

// buildPad lays the buttons out as their keys lie.
func (c *card) buildPad(t *teleop) fyne.CanvasObject {
	for i := range t.axes {
		for j := range t.axes[i].ways {
			w := &t.axes[i].ways[j]
			c.keys[i][j] = newKeycap(pictures[i][j], w.key, w.name, func(down bool) {
				if w.byMouse = down; down {
					t.host.Window().Canvas().Unfocus()
				}
				t.update()
			})
		}
	}
	return container.NewGridWithColumns(4,
		framed(c.keys[sideways][0]), framed(c.keys[forward][0]), framed(c.keys[sideways][1]), framed(c.keys[vertical][0]),
		framed(c.keys[yaw][0]), framed(c.keys[forward][1]), framed(c.keys[yaw][1]), framed(c.keys[vertical][1]))
}

func (c *card) offer(names []string) {
	if !slices.Equal(names, c.offered) {
		c.offered = names
		c.topic.SetOptions(names)
	}
}

func (c *card) show(t *teleop) {
	if c.topic.Text != t.topic {
		c.topic.SetText(t.topic)
	}
	for i := range t.axes {
		a := &t.axes[i]
		c.sliders[i].Set(a.share()*sliderSign[i], a.share()*sliderSign[i], a.top > 0)
		for j, w := range a.ways {
			c.keys[i][j].set(w.pressed(), a.top > 0)
		}
	}
	text, ink := t.status()
	if c.status.Text != text {
		c.status.ColorName = ink
		c.status.SetText(text)
	}
}

func (t *teleop) status() (string, fyne.ThemeColorName) {
	switch {
	case t.publisher == nil:
		return "That cannot be the name of a topic.", theme.ColorNameError
	case !t.publisher.HasSubscribers():
		return "Nothing listens on this topic.", theme.ColorNameWarning
	case t.paused:
		return panel.PausedAdvice, theme.ColorNameWarning
	}
	var speeds []string
	for i, speed := range t.sent {
		if speed != 0 {
			speeds = append(speeds, fmt.Sprintf("%s %.3g %s", t.axes[i].name, speed, t.axes[i].unit))
		}
	}
	if len(speeds) == 0 {
		return "Hold a key or a button, or set a slider.", theme.ColorNamePlaceHolder
	}
	return strings.Join(speeds, ", "), theme.ColorNameForeground
}
