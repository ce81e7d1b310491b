package draw

import (
	"math"

	"github.com/pergola-sim/pergola/render/internal/scene"
	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/spatial"
)

// WarmUp draws a tiny picture of a box on the ground in the sun, which has the
// driver compile the shaders that most worlds need. Software OpenGL compiles only
// when it draws.
func (r *Renderer) WarmUp(look Look) error {
	const size = 16
	var world ecs.Store
	component.CreateLight(&world, ecs.None, &sdf.Light{
		Type: sdf.DirectionalLight, Pose: spatial.Identity(), On: true, Intensity: 1, CastShadows: true,
	})
	for _, geometry := range [...]sdf.Geometry{
		{Shape: sdf.Box, Size: spatial.V(0.5, 0.5, 0.5)},
		{Shape: sdf.Plane, Size: spatial.V(100, 100, 0), Normal: spatial.V(0, 0, 1)},
	} {
		visual := world.Create(ecs.None)
		component.Visual.Set(&world, visual, component.VisualStyle{CastShadows: true, VisibilityFlags: math.MaxUint32})
		component.Geometry.Set(&world, visual, geometry)
	}
	s := scene.New()
	defer s.Clear()
	s.Apply(world.View().Snapshot())
	camera := Camera{
		Pose: spatial.At(-3, 0, 1), Width: size, Height: size,
		Fx: size, Fy: size, Cx: size / 2, Cy: size / 2, Near: 0.1, Far: 100, Mask: math.MaxUint32,
	}
	return r.Color(s, camera, look, make([]byte, 4*size*size))
}
