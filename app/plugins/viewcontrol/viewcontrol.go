// Package viewcontrol is the InteractiveViewControl plugin, which moves the 3D
// view's camera about the point under the cursor.
//
// A left drag pans, a middle drag or a left drag with Shift orbits, and a right
// drag or the wheel zooms. The service /gui/camera/view_control takes "orbit" for
// perspective and "ortho" for a parallel projection. Under it, sensitivity takes a
// factor for the mouse's speed, and reference_visual whether a dot marks the pivot.
package viewcontrol

import (
	"errors"
	"math"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"github.com/pergola-sim/pergola/app/plugin"
	"github.com/pergola-sim/pergola/render/overlay"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/server/transport"
	"github.com/pergola-sim/pergola/server/xmlfile"
	"github.com/pergola-sim/pergola/widgets"
)

const (
	service       = "/gui/camera/view_control"
	mostSensitive = 100

	zoomPerNotch = 0.88 // of the distance to the point under the cursor
	// notchesPerHeight is the zoom of a right drag down the whole view.
	notchesPerHeight = 24
)

// Register offers the plugin.
func Register(registry *plugin.Registry) {
	registry.Add(plugin.Definition{
		Filename: "InteractiveViewControl", Title: "View control", Summary: "Pan, orbit and zoom with the mouse", Group: plugin.BehindGroup, Load: load,
	})
}

type control struct {
	host plugin.Host
	// pivot is the point that was under the cursor as the drag began.
	pivot spatial.Vec3
	// dot marks the pivot during a drag, if marksPivot.
	dot         *plugin.Layer
	marksPivot  bool
	sensitivity float64
}

func load(host plugin.Host, _ *xmlfile.Reader) (fyne.CanvasObject, error) {
	c := &control{host: host, dot: plugin.NewLayer(host), marksPivot: true, sensitivity: 1}
	plugin.On(host, c.point)
	c.addCommands()
	return nil, errors.Join(
		transport.Serve(host.Node(), service, func(request *msgs.StringMsg, reply func(*msgs.Boolean)) {
			reply(&msgs.Boolean{Data: c.project(request.GetData())})
		}),
		transport.Serve(host.Node(), service+"/reference_visual", func(request *msgs.Boolean, reply func(*msgs.Boolean)) {
			c.marksPivot = request.GetData()
			reply(&msgs.Boolean{Data: true})
		}),
		transport.Serve(host.Node(), service+"/sensitivity", func(request *msgs.Double, reply func(*msgs.Boolean)) {
			valid := request.GetData() > 0 && request.GetData() <= mostSensitive
			if valid {
				c.sensitivity = request.GetData()
			} else {
				host.Report(problem.Place{}.Warningf("%s/sensitivity must be above 0 and at most %d, found %g", service, mostSensitive, request.GetData()))
			}
			reply(&msgs.Boolean{Data: valid})
		}))
}

func (c *control) addCommands() {
	h := c.host
	ortho := func() bool { return h.Scene() != nil && h.Scene().Camera().OrthoWidth > 0 }
	h.AddCommand(plugin.Command{
		Menu: plugin.ViewMenu, Section: "Camera", Label: "Orthographic",
		State: func() plugin.CommandState { return plugin.CommandState{Checked: ortho(), Disabled: h.Scene() == nil} },
		Run: func() {
			if ortho() {
				c.project("orbit")
			} else {
				c.project("ortho")
			}
		},
	})
}

func (c *control) point(event plugin.ScenePointer) {
	scene := c.host.Scene()
	if scene == nil {
		return
	}
	switch event.Action {
	case widgets.Press:
		c.pivot = plugin.Aim(scene, event.X, event.Y).Point
	case widgets.Scroll:
		scene.SetCamera(zoom(scene.Camera(), plugin.Aim(scene, event.X, event.Y).Point, event.Notches*c.sensitivity))
	case widgets.Drag:
		scene.SetCamera(c.drag(scene, event.Pointer))
		if c.marksPivot {
			pivot := []spatial.Vec3{c.pivot}
			c.dot.Show(overlay.Shape{Form: overlay.Dots{Points: pivot, Size: 9}, Color: overlay.Faded(overlay.Ink, 0.6), OnTop: true},
				overlay.Shape{Form: overlay.Dots{Points: pivot, Size: 6}, Color: overlay.White, OnTop: true})
		}
	case widgets.Release:
		c.dot.Clear()
	default:
	}
}

func (c *control) drag(scene plugin.Scene, event widgets.Pointer) plugin.Camera {
	width, height := scene.Size()
	event.DX, event.DY = event.DX*c.sensitivity, event.DY*c.sensitivity
	across, down := event.DX/float64(max(width, 1)), event.DY/float64(max(height, 1))
	switch {
	case event.Button == desktop.MouseButtonSecondary:
		return zoom(scene.Camera(), c.pivot, -down*notchesPerHeight)
	case event.Button == desktop.MouseButtonTertiary, event.Modifiers&fyne.KeyModifierShift != 0:
		return orbit(scene.Camera(), c.pivot, -across*2*math.Pi, down*math.Pi)
	}
	return pan(scene.Camera(), c.pivot, across, event.DY/float64(max(width, 1)))
}

func (c *control) project(controller string) bool {
	scene := c.host.Scene()
	if scene == nil {
		c.host.Report(problem.Place{}.Warningf("%s: there is no 3D view", service))
		return false
	}
	camera := scene.Camera()
	switch controller {
	case "orbit":
		camera.OrthoWidth = 0
	case "ortho":
		width, height := scene.Size()
		camera.OrthoWidth = widthAt(camera, plugin.Aim(scene, float64(width)/2, float64(height)/2).Point)
	default:
		c.host.Report(problem.Place{}.Warningf("/gui/camera/view_control: there is no view controller %q", controller).
			Advise("ask for orbit or ortho"))
		return false
	}
	scene.SetCamera(camera)
	return true
}
