// Package minimalscene is the MinimalScene plugin: the 3D view. By itself it shows
// a grid; other plugins fill it and move its camera.
//
// Its parameters are engine, ambient_light, background_color, sky, camera_pose,
// camera_clip with near and far, horizontal_fov in degrees, and view_controller.
package minimalscene

import (
	"context"
	"math"

	"fyne.io/fyne/v2"

	"github.com/pergola-sim/pergola/app/plugin"
	"github.com/pergola-sim/pergola/render"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/server/xmlfile"
)

func (r *Renderer) load(host plugin.Host, parameters *xmlfile.Reader) (fyne.CanvasObject, error) {
	engine, name := r.Engines.read(parameters)
	if engine == nil {
		return r.show(host, parameters), nil
	}
	// Another engine has a thread of its own, on which it may do as it likes with OpenGL.
	guest := start(context.Background(), engine)
	host.OnClose(func() {
		guest.stop()
		go guest.view.Close() // The window does not wait for an engine that may hang.
	})
	host.Report(problem.Place{}.Warningf("the render engine %s draws only the world: the grid, outlines, handles and markers are not loaded", name).
		Advise("g3n draws those too"))
	return guest.show(host, parameters), nil
}

func (r *Renderer) show(host plugin.Host, parameters *xmlfile.Reader) fyne.CanvasObject {
	look := readLook(parameters, host.World().Scene)
	s := newScene(host, r.view, look)
	r.view.SetLook(look)
	s.SetCamera(readCamera(parameters))
	if r.scene = s; r.failure != nil {
		s.showFailure(r.failure)
	}
	host.OnClose(func() {
		r.scene = nil
		r.view.SetSize(0, 0)
		r.view.Follow(nil)
		r.view.HideGhost()
		r.view.SetOverlays()
	})
	host.ShareScene(s)
	return s.content
}

func readLook(parameters *xmlfile.Reader, world sdf.Scene) render.Look {
	// The world's <scene> beats the values of the default gui.config, as in Gazebo,
	// but not a colour that someone chose.
	choose := func(name string, stock float64, worlds sdf.Color) sdf.Color {
		grey := func(level float64) sdf.Color { return sdf.Color{R: level, G: level, B: level, A: 1} }
		color := sdf.ReadColor(parameters, name, grey(0.3))
		if world.Element != nil && (!parameters.Has(name) || color == grey(stock)) {
			return worlds
		}
		return color
	}
	sky := parameters.Has("sky") && parameters.Bool("sky", true)
	return render.Look{
		Ambient:    choose("ambient_light", 0.4, world.Ambient),
		Background: choose("background_color", 0.8, world.Background),
		Grid:       world.Element == nil || world.Grid,
		Sky:        sky,
	}
}

func readCamera(parameters *xmlfile.Reader) plugin.Camera {
	const near, far, degrees = 0.01, 1000, 90
	clip := parameters.Child("camera_clip")
	camera := plugin.Camera{
		Pose: parameters.Pose("camera_pose", spatial.At(0, 0, 5)),
		Near: clip.Float("near", near), Far: clip.Float("far", far),
	}
	if camera.Near <= 0 || camera.Far <= camera.Near {
		parameters.Report(parameters.Place("camera_clip").Errorf("<camera_clip> needs 0 < near < far, found %g and %g", camera.Near, camera.Far))
		camera.Near, camera.Far = near, far
	}
	fov := parameters.Float("horizontal_fov", degrees)
	if fov <= 0 || fov >= 180 {
		parameters.Report(parameters.Place("horizontal_fov").Errorf("<horizontal_fov> must be between 0 and 180 degrees, found %g", fov))
		fov = degrees
	}
	camera.HorizontalFOV = fov * math.Pi / 180
	switch controller := parameters.String("view_controller", "orbit"); controller {
	case "orbit":
	case "ortho":
		camera.OrthoWidth = 2 * max(camera.Pose.Position.Length(), 1) * math.Tan(camera.HorizontalFOV/2)
	default:
		parameters.Report(parameters.Place("view_controller").Errorf("<view_controller> must be orbit or ortho, found %q", controller))
	}
	return camera
}
