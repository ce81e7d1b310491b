package viewcontrol

import (
	"math"

	"github.com/pergola-sim/pergola/app/plugin"
	"github.com/pergola-sim/pergola/server/spatial"
)

const (
	// steepest stops the camera short of the vertical, beyond which it is upside down.
	steepest = math.Pi/2 - 1e-3
	// closest is how near, in metres, zooming in comes to a surface.
	closest = 0.02
)

var (
	forward = spatial.V(1, 0, 0)
	left    = spatial.V(0, 1, 0)
	up      = spatial.V(0, 0, 1)
)

// widthAt returns the picture's width in metres at the depth of a point.
func widthAt(camera plugin.Camera, point spatial.Vec3) float64 {
	if camera.OrthoWidth > 0 {
		return camera.OrthoWidth
	}
	return 2 * camera.Pose.Inverse().Apply(point).X * math.Tan(camera.HorizontalFOV/2)
}

// pan slides the camera so that pivot moves right and down by fractions of the picture's width.
func pan(camera plugin.Camera, pivot spatial.Vec3, right, down float64) plugin.Camera {
	slide := spatial.V(0, right, down).Scale(widthAt(camera, pivot))
	camera.Pose.Position = camera.Pose.Apply(slide)
	return camera
}

// orbit turns the camera about pivot, which keeps its place in the picture.
func orbit(camera plugin.Camera, pivot spatial.Vec3, yaw, pitch float64) plugin.Camera {
	rotation := camera.Pose.Rotation
	pitched := math.Asin(max(-1, min(-rotation.Rotate(forward).Z, 1)))
	pitch = max(-steepest, min(pitched+pitch, steepest)) - pitched
	turn := spatial.AxisAngle(up, yaw).Mul(spatial.AxisAngle(rotation.Rotate(left), pitch))
	camera.Pose.Position = pivot.Add(turn.Rotate(camera.Pose.Position.Sub(pivot)))
	camera.Pose.Rotation = turn.Mul(rotation).Normalized()
	return camera
}

// zoom brings pivot nearer, which keeps its place in the picture.
func zoom(camera plugin.Camera, pivot spatial.Vec3, notches float64) plugin.Camera {
	factor := math.Pow(zoomPerNotch, notches)
	seen := camera.Pose.Inverse().Apply(pivot)
	if camera.OrthoWidth > 0 {
		factor = limited(factor, camera.OrthoWidth, closest, camera.Far)
		camera.OrthoWidth *= factor
		seen.X = 0
	} else {
		factor = limited(factor, seen.X, max(closest, 2*camera.Near), camera.Far/2)
	}
	camera.Pose.Position = camera.Pose.Apply(seen.Scale(1 - factor))
	return camera
}

// limited returns the factor nearest to the given one that takes length no further outside its bounds.
func limited(factor, length, least, most float64) float64 {
	if length <= 0 {
		return 1
	}
	return max(min(least/length, 1), min(factor, max(most/length, 1)))
}
