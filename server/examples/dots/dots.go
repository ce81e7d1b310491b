// Package dots is a render engine that draws each visual as a square of its colour. It needs no OpenGL.
package dots

import (
	"math"
	"slices"

	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/rendering"
	"github.com/pergola-sim/pergola/server/system"
)

// Register offers the engine.
func Register(registry *system.Registry) {
	registry.AddRenderEngine(func(rendering.Options) (rendering.Engine, error) { return new(engine), nil }, "dots")
}

const halfSide = 0.2 // metres

// engine keeps a copy of the world, since it runs beside the simulation.
type engine struct{ world ecs.Store }

func (e *engine) Apply(delta *ecs.Delta) { e.world.Apply(delta) }
func (e *engine) Close()                 {}

func (e *engine) Render(camera rendering.Camera) (rendering.Frame, error) {
	pixels := camera.Width * camera.Height
	frame := rendering.Frame{Color: make([]byte, 3*pixels), Depth: slices.Repeat([]float32{float32(math.Inf(1))}, pixels)}
	for visual := range component.Visual.All(&e.world) {
		seen := camera.Pose.Inverse().Apply(component.WorldPose(&e.world, visual).Position)
		if seen.X < camera.Near || seen.X > camera.Far {
			continue
		}
		color := component.Material.Of(&e.world, visual).Diffuse
		u, v, reach := camera.Cx-camera.Fx*seen.Y/seen.X, camera.Cy-camera.Fy*seen.Z/seen.X, camera.Fx*halfSide/seen.X
		for y := max(0, int(v-reach)); y < min(camera.Height, int(v+reach)); y++ {
			for x := max(0, int(u-reach)); x < min(camera.Width, int(u+reach)); x++ {
				if at := y*camera.Width + x; float32(seen.X) < frame.Depth[at] {
					frame.Depth[at] = float32(seen.X)
					copy(frame.Color[3*at:], []byte{byte(255 * color.R), byte(255 * color.G), byte(255 * color.B)})
				}
			}
		}
	}
	return frame, nil
}
