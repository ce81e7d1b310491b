package draw

import (
	"math"

	"github.com/pergola-sim/pergola/render/internal/scene"
	"github.com/pergola-sim/pergola/render/internal/stage"
	"github.com/pergola-sim/pergola/server/spatial"
)

// WarmUp draws a tiny picture of a box on the ground in the sun, which has the
// driver compile the shaders that most worlds need. Software OpenGL compiles only
// when it draws.
func (r *Renderer) WarmUp(look Look) error {
	const size = 16
	world := stage.New()
	world.AddLight(stage.Sun(spatial.V(0, 0, -1)))
	world.AddGround(stage.Matte(stage.Grey(1)))
	world.Add(stage.Box(0.5, 0.5, 0.5), spatial.Identity(), stage.Matte(stage.Grey(1)))
	s := scene.New(scene.Options{})
	defer s.Clear()
	s.Apply(world.View().Snapshot())
	camera := Camera{
		Pose: spatial.At(-3, 0, 1), Width: size, Height: size,
		Fx: size, Fy: size, Cx: size / 2, Cy: size / 2, Near: 0.1, Far: 100, Mask: math.MaxUint32,
	}
	return r.Color(s, camera, look, make([]byte, 4*size*size))
}
