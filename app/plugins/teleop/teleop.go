// Package teleop is the Teleop plugin, which drives a robot by keys, buttons and sliders.
//
// It publishes gz.msgs.Twist on its parameter topic. Without one it takes /cmd_vel, or else
// the first topic that a robot listens to. The parameters max_forward_velocity,
// max_sideways_velocity, max_vertical_velocity and max_yaw_velocity are the top speeds, and
// keyboard says whether keys drive.
package teleop

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"fyne.io/fyne/v2"

	"github.com/pergola-sim/pergola/app/plugin"
	"github.com/pergola-sim/pergola/app/plugins/internal/panel"
	"github.com/pergola-sim/pergola/app/plugins/internal/pulse"
	"github.com/pergola-sim/pergola/app/plugins/internal/topics"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/transport"
	"github.com/pergola-sim/pergola/server/xmlfile"
)

const (
	usualTopic = "/cmd_vel"
	fastest    = 10000
	// repeatEvery keeps a robot going that gives up on old commands, or that has been reset.
	repeatEvery = time.Second / 10
)

// Register offers the plugin.
func Register(registry *plugin.Registry) {
	registry.Add(plugin.Definition{
		Filename: "Teleop", Summary: "Drive a robot by keys, buttons or sliders", Group: plugin.RunGroup,
		Size: fyne.NewSize(320, 330), Compact: true, Many: true, Load: load,
	})
}

// axis is one way of moving.
type axis struct {
	name, unit, parameter string
	top                   float64
	// ways are the positive direction and the negative.
	ways [2]way
	// cruise is the slider's share of the top speed, which holds while neither way is pressed.
	cruise float64
}

type way struct {
	name                string
	key                 fyne.KeyName
	byKeyboard, byMouse bool
}

func (w way) pressed() bool { return w.byKeyboard || w.byMouse }

// share returns the speed, from -1 to 1.
func (a *axis) share() float64 {
	switch ahead, back := a.ways[0].pressed(), a.ways[1].pressed(); {
	case ahead && back, a.top == 0:
		return 0
	case ahead:
		return 1
	case back:
		return -1
	}
	return a.cruise
}

const (
	forward = iota
	yaw
	sideways
	vertical
	axisCount
)

type teleop struct {
	host plugin.Host
	// node outlasts the host's, so that it can stop the robot as the plugin ends.
	node      *transport.Node
	publisher *transport.Publisher[*msgs.Twist]
	repeat    pulse.Pulse

	axes  [axisCount]axis
	sent  [axisCount]float64
	topic string
	// chosen is whether the topic is the user's, and not a guess.
	chosen, keyboard, paused bool

	card card
}

func load(host plugin.Host, parameters *xmlfile.Reader) (fyne.CanvasObject, error) {
	t := &teleop{host: host, node: topics.NewNode(host), keyboard: parameters.Bool("keyboard", true), axes: [...]axis{
		forward:  {"Forward", "m/s", "max_forward_velocity", 1, [2]way{{name: "Forward", key: fyne.KeyW}, {name: "Back", key: fyne.KeyS}}, 0},
		yaw:      {"Turn", "rad/s", "max_yaw_velocity", 0.5, [2]way{{name: "Turn left", key: fyne.KeyA}, {name: "Turn right", key: fyne.KeyD}}, 0},
		sideways: {"Sideways", "m/s", "max_sideways_velocity", 1, [2]way{{name: "Slide left", key: fyne.KeyQ}, {name: "Slide right", key: fyne.KeyE}}, 0},
		vertical: {"Vertical", "m/s", "max_vertical_velocity", 1, [2]way{{name: "Climb", key: fyne.KeyUp}, {name: "Descend", key: fyne.KeyDown}}, 0},
	}}
	for i := range t.axes {
		a := &t.axes[i]
		if a.top = parameters.Float(a.parameter, a.top); !(a.top >= 0 && a.top <= fastest) {
			return nil, parameters.Place(a.parameter).Errorf("<%s> must be from 0 to %d, found %g", a.parameter, fastest, a.top)
		}
		t.bind(&a.ways[0])
		t.bind(&a.ways[1])
	}
	content := t.card.build(t)
	t.chosen = parameters.Has("topic")
	if topic := parameters.String("topic", usualTopic); !t.aim(topic) {
		return nil, parameters.Place("topic").Errorf("%q cannot be the name of a topic", topic)
	}
	t.findTopics()
	new(pulse.Pulse).Start(host, time.Second, t.findTopics)
	host.KeepParameters(t.keep)
	host.OnClose(t.halt)
	return content, panel.FollowPause(host, &t.paused, t.show)
}

func (t *teleop) bind(w *way) {
	t.host.AddCommand(plugin.Command{Label: w.name, Shortcut: plugin.Shortcut{Key: w.key}})
	t.host.OnKey(w.key, func() {
		w.byKeyboard = t.keyboard
		t.update()
	})
	t.host.OnKeyUp(w.key, func() {
		w.byKeyboard = false
		t.update()
	})
}

func (t *teleop) keep(element *xmlfile.Draft) {
	if t.chosen && t.publisher != nil {
		element.Set("topic", t.topic, element.Place)
	}
	for _, a := range t.axes {
		element.Set(a.parameter, fmt.Sprint(a.top), element.Place)
	}
	element.Set("keyboard", fmt.Sprint(t.keyboard), element.Place)
}

// aim stops the robot that was being driven, and turns to a topic if that is a usable name.
func (t *teleop) aim(topic string) bool {
	t.topic = topic // Or the card would put the old one back into its field, and move the cursor.
	if t.halt(); t.publisher != nil {
		t.publisher.Close()
	}
	t.publisher = nil
	if name, valid := transport.RepairName(strings.TrimSpace(topic)); valid {
		t.publisher, _ = transport.Advertise[*msgs.Twist](t.node, name) // The card says if there is none.
	}
	t.show()
	return t.publisher != nil
}

func (t *teleop) findTopics() {
	names := topics.Subscribed(t.node.Bus(), &msgs.Twist{})
	if !t.chosen && len(names) > 0 && !slices.Contains(names, t.topic) {
		// A key that is down must not set off a robot that the user has not seen chosen.
		t.aim(names[max(slices.Index(names, usualTopic), 0)])
	}
	t.card.offer(names)
	t.show()
}

// halt lets go of everything. A robot that this panel has not set moving is left alone.
func (t *teleop) halt() {
	for i := range t.axes {
		a := &t.axes[i]
		a.cruise = 0
		for j := range a.ways {
			a.ways[j].byKeyboard, a.ways[j].byMouse = false, false
		}
	}
	t.update()
}

// update sends the speeds if they have changed.
func (t *teleop) update() {
	var speeds, still [axisCount]float64
	for i := range t.axes {
		speeds[i] = t.axes[i].share() * t.axes[i].top
	}
	if speeds != t.sent {
		t.sent = speeds
		t.send()
	}
	if speeds == still {
		t.repeat.Stop()
	} else if !t.repeat.Running() {
		t.repeat.Start(t.host, repeatEvery, t.send)
	}
	t.show()
}

func (t *teleop) send() {
	if t.publisher != nil {
		t.publisher.Publish(&msgs.Twist{
			Linear:  &msgs.Vector3D{X: t.sent[forward], Y: t.sent[sideways], Z: t.sent[vertical]},
			Angular: &msgs.Vector3D{Z: t.sent[yaw]},
		})
	}
}

func (t *teleop) show() { t.card.show(t) }
