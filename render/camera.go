package render

import (
	"math"

	"github.com/pergola-sim/pergola/render/internal/draw"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/spatial"
)

// Camera is where a view looks from.
type Camera struct {
	// Pose is in the world frame. The camera looks along its +X, with +Z up.
	Pose spatial.Pose
	// HorizontalFOV is the field of view across the picture, in radians.
	HorizontalFOV float64
	// Near and Far are the distances of the clip planes.
	Near, Far float64
	// OrthoWidth, if above zero, makes the view orthographic and this many metres wide.
	OrthoWidth float64
}

func (c Camera) sized(width, height int) draw.Camera {
	focal := float64(width) / (2 * math.Tan(c.HorizontalFOV/2))
	if c.OrthoWidth > 0 {
		focal = float64(width) / c.OrthoWidth
	}
	return draw.Camera{
		Pose: c.Pose, Width: width, Height: height,
		Fx: focal, Fy: focal, Cx: float64(width) / 2, Cy: float64(height) / 2,
		Orthographic: c.OrthoWidth > 0, Near: c.Near, Far: c.Far, Mask: math.MaxUint32,
	}
}

// Hit is the surface under a pixel.
type Hit struct {
	// Model is the top-level model that holds Visual.
	Visual, Model ecs.Entity
	// Point and Normal are in the world frame. Normal faces the camera.
	Point, Normal spatial.Vec3
}

// Ray returns the line of sight through a point of the picture, in device pixels
// from its top left corner. The direction is a unit vector.
func (v *View) Ray(x, y float64) (origin, direction spatial.Vec3) {
	camera := v.current().sizedCamera()
	origin, direction = camera.Ray(x, y)
	return origin, direction.Normalized()
}

// Pick returns the surface of the world that is seen at a point of the picture,
// if there is one. It overlooks the ghost, the grid and the lights' markers, and
// needs no OpenGL.
func (v *View) Pick(x, y float64) (Hit, bool) {
	camera := v.current().sizedCamera()
	origin, perMetre := camera.Ray(x, y)
	v.sceneLock.RLock()
	defer v.sceneLock.RUnlock()
	hit, found := v.scene.Pick(origin.AddScaled(perMetre, camera.Near), perMetre.Normalized(), (camera.Far-camera.Near)*perMetre.Length())
	return Hit(hit), found
}

// Project returns where in the picture a point of the world lies, and whether it is before the camera.
func (v *View) Project(point spatial.Vec3) (x, y float64, ahead bool) {
	camera := v.current().sizedCamera()
	return camera.Project(point)
}

// Bounds returns the box, along the world's axes, round the visuals that an entity
// holds, and whether it holds any.
func (v *View) Bounds(entity ecs.Entity) (low, high spatial.Vec3, found bool) {
	v.sceneLock.RLock()
	defer v.sceneLock.RUnlock()
	return v.scene.Extent(entity)
}
