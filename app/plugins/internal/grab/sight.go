package grab

import (
	"math"

	"fyne.io/fyne/v2"

	"github.com/pergola-sim/pergola/app/plugin"
	"github.com/pergola-sim/pergola/render/overlay"
	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/widgets"
)

// OnPlane returns where the pointer's line of sight meets a plane, unless that is out of sight.
func OnPlane(scene plugin.Scene, pointer widgets.Pointer, through, normal spatial.Vec3) (point spatial.Vec3, found bool) {
	const farthest = 50 // times as far as the plane's own point; beyond that a pixel is a leap
	origin, direction := scene.Ray(pointer.X, pointer.Y)
	distance := through.Sub(origin).Dot(normal) / direction.Dot(normal)
	found = math.Abs(distance) < farthest*through.Sub(origin).Length() && (distance > 0 || scene.Camera().OrthoWidth > 0)
	return origin.AddScaled(direction, distance), found
}

// Forward returns the direction in which the camera looks.
func Forward(scene plugin.Scene) spatial.Vec3 {
	return scene.Camera().Pose.Rotation.Rotate(spatial.V(1, 0, 0))
}

// Scale returns how many of the picture's pixels make one of the window's units.
func Scale(host plugin.Host) float64 {
	const span = 1000
	pixels, _ := host.Window().Canvas().PixelCoordinateForPosition(fyne.NewPos(span, 0))
	return float64(pixels) / span
}

// Label returns a read-out that stands some units above a point.
func Label(text string, at spatial.Vec3, rise float64) overlay.Shape {
	form := overlay.Text{Text: text, Rise: rise, Background: overlay.Faded(overlay.Ink, 0.88)}
	return overlay.Shape{Form: form, Color: overlay.White, Pose: spatial.Pose{Position: at}, OnTop: true}
}

// BoxEdges returns the ends of the twelve edges of a box about the origin.
func BoxEdges(size spatial.Vec3) (points []spatial.Vec3) {
	corner := func(bits int) spatial.Vec3 {
		return spatial.V(float64(bits&1)-0.5, float64(bits>>1&1)-0.5, float64(bits>>2)-0.5).Mul(size)
	}
	for from := range 8 {
		for _, bit := range [...]int{1, 2, 4} {
			if from&bit == 0 {
				points = append(points, corner(from), corner(from|bit))
			}
		}
	}
	return points
}
