package plugin

import (
	"image"
	"math"

	"github.com/pergola-sim/pergola/render/overlay"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/server/state"
	"github.com/pergola-sim/pergola/widgets"
)

// Scene is the 3D view. No method waits for drawing. Points of the picture are in
// the screen's pixels, from its top left corner.
type Scene interface {
	// Follow shows the entities of a feed. Nil empties the scene.
	Follow(feed *state.Feed)

	Size() (width, height int)
	// Picture returns a copy of what the view shows, or nil before its first picture.
	Picture() *image.RGBA

	Camera() Camera
	// SetCamera moves the camera, and emits [CameraMoved].
	SetCamera(Camera)

	// Ray returns the line of sight through a point of the picture. Its direction has unit length.
	Ray(x, y float64) (origin, direction spatial.Vec3)
	// Pick returns the entity that is seen at a point of the picture.
	Pick(x, y float64) (Hit, bool)
	// Project returns where in the picture a point of the world lies, and whether it is before the camera.
	Project(point spatial.Vec3) (x, y float64, ahead bool)
	// Bounds returns the box, along the world's axes, round the visuals that an entity
	// holds, and whether it holds any.
	Bounds(entity ecs.Entity) (low, high spatial.Vec3, found bool)

	// Capture, called on a [ScenePointer] that is a Press, sends the Drags, Release and
	// Click of that press to handle and to nobody else, so the camera stays still and
	// nothing is selected. It reports false if another plugin was first.
	Capture(handle func(widgets.Pointer)) bool

	// Draw replaces the shapes of a layer. Plugins call [Layer.Show] instead.
	Draw(layer *Layer, shapes []overlay.Shape)
	// Grid reports whether the grid on the ground is shown.
	Grid() bool
	SetGrid(shown bool)

	// ShowGhost shows something that is not in the world, in place of the last ghost.
	ShowGhost(Ghost)
	HideGhost()
}

// CameraMoved says that the 3D view's camera, or the size of its picture, has changed.
type CameraMoved struct{}

// GUIEvent implements Event.
func (CameraMoved) GUIEvent() {}

// Camera is where the view looks from. It looks along its +X axis, with +Z up.
type Camera struct {
	Pose spatial.Pose
	// HorizontalFOV is in radians.
	HorizontalFOV float64
	Near, Far     float64
	// OrthoWidth is the picture's width in metres, or zero for perspective.
	OrthoWidth float64
}

// Hit is a point on a surface, in the world's frame.
type Hit struct {
	// Model is the top-level model that holds Visual.
	Visual, Model ecs.Entity
	Point, Normal spatial.Vec3
}

// Ghost is a preview of a model or a light. Pose replaces that one's own.
type Ghost struct {
	Model *sdf.Model
	Light *sdf.Light
	Pose  spatial.Pose
}

// Aim returns what the user points at: a surface, or else the level of the
// ground, or else a point in the air.
func Aim(scene Scene, x, y float64) Hit {
	const inTheAir, horizon = 10, 200 // metres
	if hit, found := scene.Pick(x, y); found {
		return hit
	}
	origin, direction := scene.Ray(x, y)
	distance := -origin.Z / direction.Z
	if !(distance > 0 && distance < horizon) {
		distance = inTheAir
	}
	return Hit{Point: origin.AddScaled(direction, distance), Normal: spatial.V(0, 0, 1)}
}

// PixelSize returns how many metres a pixel of the picture spans at a point of the
// world. A handle whose lengths are multiples of it keeps its size on the screen.
func PixelSize(scene Scene, at spatial.Vec3) float64 {
	camera := scene.Camera()
	width, _ := scene.Size()
	span := camera.OrthoWidth
	if span <= 0 {
		span = 2 * max(camera.Pose.Inverse().Apply(at).X, camera.Near) * math.Tan(camera.HorizontalFOV/2)
	}
	return span / float64(max(width, 1))
}
