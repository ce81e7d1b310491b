// Package grab holds what the plugins that take hold of things in the 3D view have in
// common. Its Hand drags a body by a spring, whose force the server works out.
package grab

import (
	"errors"
	"math/rand/v2"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"github.com/pergola-sim/pergola/app/plugin"
	"github.com/pergola-sim/pergola/app/plugins/internal/entities"
	"github.com/pergola-sim/pergola/app/plugins/internal/panel"
	"github.com/pergola-sim/pergola/app/plugins/internal/pulse"
	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/server/system"
	"github.com/pergola-sim/pergola/server/transport"
	"github.com/pergola-sim/pergola/widgets"
)

const (
	// renewal is well within the time after which the server lets go by itself.
	renewal = 200 * time.Millisecond
	// turnPerUnit is in radians for each of the window's units that the mouse moves.
	turnPerUnit = 0.01
)

// Settings say how a hand pulls. Stiffnesses are in 1/s².
type Settings struct {
	PositionStiffness float64 `sdf:"position_stiffness,positive"`
	RotationStiffness float64 `sdf:"rotation_stiffness,positive"`
	AtCenterOfMass    bool    `sdf:"apply_at_com"`
}

// Defaults returns the settings of a hand that is given none.
func Defaults() Settings { return Settings{PositionStiffness: 100, RotationStiffness: 100} }

// SettingsWanted is emitted as a body is taken, for a listener to change them.
type SettingsWanted struct{ Settings *Settings }

// Offered asks whether another plugin gives presses to a hand of its own. One that does listens for it.
type Offered struct{}

// GUIEvent implements plugin.Event.
func (SettingsWanted) GUIEvent() {}

// GUIEvent implements plugin.Event.
func (Offered) GUIEvent() {}

// Hand holds one link at a time.
type Hand struct {
	// OnLetGo, if it is set, is called when the hand has cleared its hint.
	OnLetGo func()

	host      plugin.Host
	id        uint64
	layer     *plugin.Layer
	publisher *transport.Publisher[*msgs.Drag]
	renewing  pulse.Pulse
	paused    bool
	placing   bool
	held      *hold
}

type hold struct {
	link     system.Link
	settings Settings
	turning  bool
	// point is in the link's frame. The goal keeps to the plane through start that has the normal.
	point, start, normal spatial.Vec3
	// shift leads from the pressed point to the held one.
	shift   spatial.Vec3
	goal    spatial.Pose
	refusal string
	hint    string
	moved   bool
}

// Refusal says why no force can move a link, or is empty.
func Refusal(host plugin.Host, link ecs.Entity) string {
	view := host.Entities()
	whole := component.TopLevel(view, link)
	switch name := component.Name.Of(view, whole); {
	case !host.HasSystem("user-commands"):
		return "Forces need the UserCommands system, which is not running."
	case !host.HasSystem("physics"):
		return "Forces need the Physics system, which is not running."
	case component.Static.Has(view, view.Parent(link)):
		return name + " is static, so no force moves it."
	case component.Actor.Has(view, whole), component.Kinematic.Has(view, link):
		return name + " is not moved by forces."
	}
	return ""
}

// NewHand returns a hand that holds nothing.
func NewHand(host plugin.Host) (*Hand, error) {
	h := &Hand{host: host, id: rand.Uint64(), layer: plugin.NewLayer(host)}
	var err error
	h.publisher, err = transport.Advertise[*msgs.Drag](host.Node(), plugin.WorldTopic(host, "drag"))
	plugin.On(host, func(event plugin.Spawning) { h.placing = event != plugin.Spawning{} })
	plugin.On(host, func(plugin.EntitiesChanged) { h.show() })
	plugin.On(host, func(plugin.SceneChanged) { h.LetGo() })
	host.OnKey(fyne.KeyEscape, h.LetGo)
	host.OnClose(h.LetGo)
	return h, errors.Join(err, panel.FollowPause(host, &h.paused, h.show))
}

// Press takes the body under a press with Ctrl: the right button pulls it and the left turns
// it. If plain is set, the left button alone also pulls.
func (h *Hand) Press(press widgets.Pointer, plain bool) {
	scene, view := h.host.Scene(), h.host.Entities()
	ctrl, left := press.Modifiers&(fyne.KeyModifierControl|fyne.KeyModifierShortcutDefault) != 0, press.Button == desktop.MouseButtonPrimary
	if wanted := left && (ctrl || plain) || ctrl && press.Button == desktop.MouseButtonSecondary; !wanted || scene == nil || h.placing {
		return
	}
	hit, _ := scene.Pick(press.X, press.Y)
	link := system.Link{Entity: view.Parent(hit.Visual)}
	if !component.Link.Has(view, link.Entity) || entities.IsGround(view, hit.Visual) {
		return
	}
	held := &hold{
		link: link, settings: Defaults(), turning: left && ctrl, refusal: Refusal(h.host, link.Entity),
		start: hit.Point, normal: Forward(scene), goal: link.Pose(view),
	}
	h.host.Emit(SettingsWanted{&held.settings})
	if held.point = held.goal.Inverse().Apply(hit.Point); held.turning || held.settings.AtCenterOfMass {
		held.point = link.CenterOfMass(view)
	}
	held.goal.Position = held.goal.Apply(held.point)
	held.shift = held.goal.Position.Sub(hit.Point)
	if press.Modifiers&fyne.KeyModifierShift != 0 {
		held.normal = spatial.V(0, 0, 1)
	}
	if scene.Capture(h.follow) {
		h.LetGo()
		h.held = held
	}
}

func (h *Hand) follow(pointer widgets.Pointer) {
	held, scene := h.held, h.host.Scene()
	switch {
	case pointer.Action == widgets.Click: // It was no drag, so it selects or opens a menu.
		h.host.Emit(plugin.ScenePointer{Pointer: pointer})
	case held == nil:
	case pointer.Action == widgets.Release:
		h.LetGo()
	default:
		if held.turning {
			axis := scene.Camera().Pose.Rotation.Rotate(spatial.V(0, -pointer.DY, pointer.DX))
			turn := spatial.AxisAngle(axis.Normalized(), axis.Length()*turnPerUnit/Scale(h.host))
			held.goal.Rotation = turn.Mul(held.goal.Rotation).Normalized()
		} else if at, found := OnPlane(scene, pointer, held.start, held.normal); found {
			held.goal.Position = at.Add(held.shift)
		}
		if !held.moved {
			held.moved = true
			h.renewing.Start(h.host, renewal, h.send)
		}
		h.send()
		h.show()
	}
}

func (h *Hand) send() {
	held := h.held
	if held.refusal != "" {
		return
	}
	message := &msgs.Drag{Hand: h.id, Link: uint64(held.link.Entity), Point: msgs.NewVector3d(held.point)}
	if held.turning {
		message.Goal, message.Stiffness = &msgs.Drag_Orientation{Orientation: msgs.NewQuaternion(held.goal.Rotation)}, held.settings.RotationStiffness
	} else {
		message.Goal, message.Stiffness = &msgs.Drag_Position{Position: msgs.NewVector3d(held.goal.Position)}, held.settings.PositionStiffness
	}
	h.publisher.Publish(message)
}

// LetGo ends the drag, if there is one.
func (h *Hand) LetGo() {
	held := h.held
	if h.held = nil; held == nil || !held.moved {
		return
	}
	h.renewing.Stop()
	h.publisher.Publish(&msgs.Drag{Hand: h.id})
	h.layer.Clear()
	h.host.Hint("")
	if h.OnLetGo != nil {
		h.OnLetGo()
	}
}
