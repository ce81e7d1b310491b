// Package cameratracking is the CameraTracking plugin, which moves the 3D view's
// camera to an entity or a pose, or has it follow or watch an entity.
//
// Its parameters are follow_target, follow_offset and follow_pgain. It serves
// /gui/move_to, /gui/move_to/pose, /gui/follow and /gui/follow/offset, listens to
// /gui/track, and publishes /gui/currently_tracked and /gui/camera/pose.
package cameratracking

import (
	"errors"
	"time"

	"fyne.io/fyne/v2"
	"google.golang.org/protobuf/proto"

	"github.com/pergola-sim/pergola/app/plugin"
	"github.com/pergola-sim/pergola/app/plugins/internal/flight"
	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/server/transport"
	"github.com/pergola-sim/pergola/server/xmlfile"
)

const (
	usualGain = 0.01
	// farthest is the limit, in metres, of a position or an offset that is asked for.
	farthest = 1e9
)

// Register offers the plugin.
func Register(registry *plugin.Registry) {
	registry.Add(plugin.Definition{
		Filename: "CameraTracking", Title: "Camera tracking", Summary: "Move to an entity, or follow it", Group: plugin.BehindGroup, Load: load,
	})
}

func load(host plugin.Host, parameters *xmlfile.Reader) (fyne.CanvasObject, error) {
	t := &tracker{host: host, pilot: flight.NewPilot(host), orders: orders{
		follow: target{offset: parameters.Vec3("follow_offset", spatial.V(-3, 0, 2)), gain: parameters.Float("follow_pgain", usualGain)},
		track:  target{gain: usualGain},
	}}
	if gain := t.follow.gain; gain <= 0 || gain > 1 {
		return nil, parameters.Place("follow_pgain").Errorf("<follow_pgain> must be above 0 and at most 1, found %g", gain)
	}
	if err := t.status.start(host); err != nil {
		return nil, err
	}
	if name := parameters.String("follow_target", ""); name != "" {
		t.mode, t.follow.name, t.patient = msgs.CameraTrack_FOLLOW, name, true
	}
	host.Entities()
	t.obey(t.orders)
	t.addCommands()
	plugin.On(host, func(plugin.EntitiesChanged) { t.resume() })
	plugin.On(host, func(plugin.CameraMoved) { t.cameraMoved() })
	_, err := transport.Subscribe(host.Node(), "/gui/track", func(request *msgs.CameraTrack) { t.answer("/gui/track", t.order(request)) })
	return nil, errors.Join(err,
		serve(t, "/gui/move_to", t.moveToName),
		serve(t, "/gui/move_to/pose", t.moveToPose),
		serve(t, "/gui/follow", func(request *msgs.StringMsg) error { return t.followName(request.GetData()) }),
		serve(t, "/gui/follow/offset", func(offset *msgs.Vector3D) error {
			return t.order(&msgs.CameraTrack{TrackMode: msgs.CameraTrack_USE_LAST, FollowOffset: offset})
		}))
}

func serve[Request proto.Message](t *tracker, name string, carryOut func(Request) error) error {
	return transport.Serve(t.host.Node(), name, func(request Request, reply func(*msgs.Boolean)) { reply(t.answer(name, carryOut(request))) })
}

func (t *tracker) answer(name string, err error) *msgs.Boolean {
	if err != nil {
		t.host.Report(problem.Place{}.Warningf("%s: %v", name, err))
	}
	return &msgs.Boolean{Data: err == nil}
}

func (t *tracker) addCommands() {
	h := t.host
	h.OnKey(fyne.KeyEscape, t.stop)
	h.AddCommand(plugin.Command{
		Menu: plugin.ViewMenu, Section: "Camera", Label: "Move to the selection", Shortcut: plugin.Shortcut{Key: fyne.KeyF},
		State: func() plugin.CommandState { return plugin.CommandState{Disabled: len(h.Selection()) == 0} },
		Run:   func() { t.answer("moving to the selection", t.moveTo(h.Selection()...)) },
	})
	h.AddCommand(plugin.Command{
		Menu: plugin.ViewMenu, Section: "Camera", Label: "Follow the selection",
		State: func() plugin.CommandState {
			if t.active() {
				return plugin.CommandState{Label: "Stop following"}
			}
			return plugin.CommandState{Disabled: len(h.Selection()) == 0}
		},
		Run: func() {
			name := ""
			if selection := h.Selection(); !t.active() && len(selection) > 0 {
				name = component.ScopedName(h.Entities(), selection[len(selection)-1])
			}
			t.answer("following the selection", t.followName(name))
		},
	})
}

var errNoView = errors.New("there is no 3D view")

func (t *tracker) moveToName(request *msgs.StringMsg) error {
	e, err := t.find(request.GetData())
	if err != nil {
		return err
	}
	return t.moveTo(e)
}

func (t *tracker) moveTo(entities ...ecs.Entity) error {
	scene := t.host.Scene()
	if scene == nil {
		return errNoView
	}
	centre, radius := flight.Sphere(t.host, entities...)
	camera := scene.Camera()
	direction := centre.Sub(camera.Pose.Position)
	if camera.OrthoWidth > 0 || direction.Length() < 1e-6 {
		direction = camera.Pose.Rotation.Rotate(spatial.V(1, 0, 0))
	}
	goal := flight.Framing(scene, direction, centre, radius)
	if !goal.Pose.IsFinite() {
		return errors.New("the entity's pose is not a number")
	}
	t.stop()
	t.pilot.Fly(goal, flight.Usual)
	return nil
}

func (t *tracker) moveToPose(request *msgs.GUICamera) error {
	const longest = 86400 // seconds
	scene := t.host.Scene()
	if scene == nil {
		return errNoView
	}
	goal, duration := scene.Camera(), flight.Usual
	if position := request.GetPose().GetPosition(); position != nil {
		goal.Pose.Position = position.Vec3()
	}
	if orientation := request.GetPose().GetOrientation(); orientation != nil {
		goal.Pose.Rotation = orientation.Quat()
	}
	if !goal.Pose.IsFinite() || goal.Pose.Position.Length() > farthest || !(request.GetDuration() <= longest) {
		return errors.New("the pose or the duration is not a number, or is too large")
	}
	if request.GetDuration() > 0 {
		duration = max(time.Duration(request.GetDuration()*float64(time.Second)), 1)
	}
	t.stop()
	t.pilot.Fly(goal, duration)
	return nil
}

func (t *tracker) followName(name string) error {
	if name == "" {
		t.stop()
		return nil
	}
	return t.order(&msgs.CameraTrack{TrackMode: msgs.CameraTrack_FOLLOW, FollowTarget: &msgs.Entity{Name: name}})
}
