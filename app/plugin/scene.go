package plugin

import (
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/server/state"
)

// Scene is the 3D view. No method waits for drawing. Points of the picture are in
// the screen's pixels, from its top left corner.
type Scene interface {
	// Follow shows the entities of a feed. Nil empties the scene.
	Follow(feed *state.Feed)

	Size() (width, height int)
	Camera() Camera
	SetCamera(Camera)

	// Ray returns the line of sight through a point of the picture. Its direction has unit length.
	Ray(x, y float64) (origin, direction spatial.Vec3)
	// Pick returns the entity that is seen at a point of the picture.
	Pick(x, y float64) (Hit, bool)

	// ShowGhost shows something that is not in the world, in place of the last ghost.
	ShowGhost(Ghost)
	HideGhost()
}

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
