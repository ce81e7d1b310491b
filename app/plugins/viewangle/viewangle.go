// Package viewangle is the ViewAngle plugin, which sets the 3D view's camera: its
// side of the selection, its projection, pose, field of view and clip planes.
//
// It serves /gui/move_to/model.
package viewangle

import (
	"errors"
	"fmt"
	"math"
	"strings"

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

// Register offers the plugin.
func Register(registry *plugin.Registry) {
	registry.Add(plugin.Definition{
		Filename: "ViewAngle", Title: "View angle", Summary: "Look from a side, or without perspective", Group: plugin.ViewGroup,
		Size: fyne.NewSize(330, 276), Compact: true, Load: load,
	})
}

type viewAngle struct {
	host  plugin.Host
	pilot *flight.Pilot
	// home is the camera as the plugin first found it.
	home plugin.Camera
}

func load(host plugin.Host, _ *xmlfile.Reader) (fyne.CanvasObject, error) {
	v := &viewAngle{host: host, pilot: flight.NewPilot(host)}
	findHome := func(plugin.SceneChanged) {
		if scene := host.Scene(); scene != nil {
			v.home = scene.Camera()
		}
	}
	findHome(plugin.SceneChanged{})
	plugin.On(host, findHome)
	host.Entities()
	return newCard(v), transport.Serve(host.Node(), "/gui/move_to/model", func(request *msgs.GUICamera, reply func(*msgs.Boolean)) {
		err := v.moveToModel(request)
		if err != nil {
			host.Report(problem.Place{}.Warningf("/gui/move_to/model: %v", err))
		}
		reply(&msgs.Boolean{Data: err == nil})
	})
}

// look turns the camera to look along a direction at the selection, or else at the origin, from as far as it is.
func (v *viewAngle) look(direction spatial.Vec3) {
	scene := v.host.Scene()
	if scene == nil {
		return
	}
	var at spatial.Vec3
	if selection := v.host.Selection(); len(selection) > 0 {
		at, _ = flight.Sphere(v.host, selection...)
	}
	goal := scene.Camera()
	if goal.Pose = flight.Looking(direction, at, goal.Pose.Position.Sub(at).Length()); goal.Pose.IsFinite() {
		v.pilot.Fly(goal, flight.Usual)
	}
}

func (v *viewAngle) edit(change func(*plugin.Camera)) {
	if scene := v.host.Scene(); scene != nil {
		camera := scene.Camera()
		change(&camera)
		scene.SetCamera(camera)
	}
}

// askControl calls a service of the InteractiveViewControl plugin, which owns the projection.
func (v *viewAngle) askControl(service string, request proto.Message) {
	transport.CallAsync(v.host.Node(), "/gui/camera/view_control"+service, request, func(_ *msgs.Boolean, err error) {
		if err != nil {
			v.host.Report(problem.Place{}.Errorf("the view was not changed: %v", err).Advise("add View control from the Plugins menu"))
		}
	})
}

// moveToModel looks at a model along the axis of the request's orientation, from as far as its Z.
func (v *viewAngle) moveToModel(request *msgs.GUICamera) error {
	scene := v.host.Scene()
	model := component.FindAnywhere(v.host.Entities(), component.Name, request.GetName())
	pose, projection := request.GetPose().Spatial(), strings.ToLower(request.GetProjectionType())
	switch {
	case scene == nil:
		return errors.New("there is no 3D view")
	case model == ecs.None:
		return fmt.Errorf("there is no entity named %q", request.GetName())
	case !pose.IsFinite() || math.Abs(pose.Position.Z) > 1e9:
		return errors.New("the pose is not a number, or is too far")
	case projection != "" && projection != "orbit" && projection != "ortho":
		return fmt.Errorf("the projection_type must be orbit or ortho, found %q", projection)
	}
	direction := spatial.V(pose.Rotation.X, pose.Rotation.Y, pose.Rotation.Z)
	if direction.Length() < 1e-9 {
		direction = spatial.V(1, 0, 0)
	}
	centre, radius := flight.Sphere(v.host, model)
	if projection != "" {
		v.edit(func(camera *plugin.Camera) {
			if camera.OrthoWidth = 0; projection == "ortho" {
				camera.OrthoWidth = 2 * max(centre.Sub(camera.Pose.Position).Length(), 1) * math.Tan(camera.HorizontalFOV/2)
			}
		})
	}
	goal := flight.Framing(scene, direction, centre, radius)
	if distance := pose.Position.Z; distance > 0 {
		goal.Pose = flight.Looking(direction, centre, distance)
	}
	v.pilot.Fly(goal, flight.Usual)
	return nil
}
