package plugintest

import (
	"math"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"github.com/pergola-sim/pergola/app/plugin"
	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/widgets"
)

const lensWidth, lensHeight = 1000, 800

// Lens is a [Scene] that projects as its camera would, for tools that are steered in the picture.
type Lens struct{ *Scene }

// ShareLens gives the plugins a view with a field of 90 degrees, that looks at the origin from a point.
func (f *Fixture) ShareLens(from spatial.Vec3) Lens {
	lens := Lens{&Scene{Host: f.Host(), Hits: map[[2]float64]plugin.Hit{}}}
	facing := spatial.RPY(0, math.Atan2(from.Z, math.Hypot(from.X, from.Y)), math.Atan2(-from.Y, -from.X))
	lens.camera = plugin.Camera{Pose: spatial.Pose{Position: from, Rotation: facing}, HorizontalFOV: math.Pi / 2, Near: 0.1, Far: 1000}
	lens.Host.ShareScene(lens)
	return lens
}

// Size implements plugin.Scene.
func (Lens) Size() (width, height int) { return lensWidth, lensHeight }

// Ray implements plugin.Scene.
func (l Lens) Ray(x, y float64) (origin, direction spatial.Vec3) {
	pose, aside := l.camera.Pose, spatial.V(0, lensWidth/2-x, lensHeight/2-y).Scale(1.0/lensWidth)
	if l.camera.OrthoWidth > 0 {
		return pose.Apply(aside.Scale(l.camera.OrthoWidth)), pose.Rotation.Rotate(spatial.V(1, 0, 0))
	}
	return pose.Position, pose.Rotation.Rotate(spatial.V(0.5, 0, 0).Add(aside)).Normalized()
}

// Project implements plugin.Scene.
func (l Lens) Project(point spatial.Vec3) (x, y float64, ahead bool) {
	seen, size := l.camera.Pose.Inverse().Apply(point), plugin.PixelSize(l, point)
	return lensWidth/2 - seen.Y/size, lensHeight/2 - seen.Z/size, seen.X > 0
}

// Mouse does something with the left button where a point of the world is seen.
func (l Lens) Mouse(action widgets.PointerAction, at spatial.Vec3, keys fyne.KeyModifier) {
	x, y, _ := l.Project(at)
	l.Point(widgets.Pointer{Action: action, X: x, Y: y, Button: desktop.MouseButtonPrimary, Modifiers: keys})
}

// Show has Pick find a hit where its point is seen.
func (l Lens) Show(hit plugin.Hit) {
	x, y, _ := l.Project(hit.Point)
	l.Hits[[2]float64{x, y}] = hit
}
