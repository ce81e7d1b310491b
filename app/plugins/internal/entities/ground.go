package entities

import (
	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/sdf"
)

// IsGround reports whether a visual is a plane or a terrain, on which a drag is meant for the camera.
func IsGround(view ecs.View, visual ecs.Entity) bool {
	shape := component.Geometry.Of(view, visual).Shape
	return shape == sdf.Plane || shape == sdf.Heightmap
}
