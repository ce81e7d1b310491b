// Package viewcontrol is the InteractiveViewControl plugin, which moves the 3D
// view's camera about the point under the cursor.
//
// A left drag pans, a middle drag or a left drag with Shift orbits, and a right
// drag or the wheel zooms. The service /gui/camera/view_control takes "orbit" for
// perspective and "ortho" for a parallel projection.
package viewcontrol

import (
	"math"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"github.com/pergola-sim/pergola/app/plugin"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/server/transport"
	"github.com/pergola-sim/pergola/server/xmlfile"
	"github.com/pergola-sim/pergola/widgets"
)

const (
	zoomPerNotch = 0.88 // of the distance to the point under the cursor
	// notchesPerHeight is the zoom of a right drag down the whole view.
	notchesPerHeight = 24
)

// Register offers the plugin.
func Register(registry *plugin.Registry) {
	registry.Add(plugin.Definition{Filename: "InteractiveViewControl", Title: "View control", Load: load})
}

type control struct {
	host plugin.Host
	// pivot is the point that was under the cursor as the drag began.
	pivot spatial.Vec3
}

func load(host plugin.Host, _ *xmlfile.Reader) (fyne.CanvasObject, error) {
	c := &control{host: host}
	plugin.On(host, c.point)
	return nil, transport.Serve(host.Node(), "/gui/camera/view_control", func(request *msgs.StringMsg, reply func(*msgs.Boolean)) {
		reply(&msgs.Boolean{Data: c.project(request.GetData())})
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
		scene.SetCamera(zoom(scene.Camera(), plugin.Aim(scene, event.X, event.Y).Point, event.Notches))
	case widgets.Drag:
		scene.SetCamera(c.drag(scene, event.Pointer))
	default:
	}
}

func (c *control) drag(scene plugin.Scene, event widgets.Pointer) plugin.Camera {
	width, height := scene.Size()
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
