package draw

import (
	"fmt"
	"testing"

	"github.com/pergola-sim/pergola/render/internal/stage"
	"github.com/pergola-sim/pergola/render/overlay"
	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/spatial"
)

// run draws pictures while shapes, if any are given, move and so keep the shadows changing.
// The camera moves too, unless the look asks for patches.
func (b *bench) run(loop *testing.B, moving ...stage.Prop) {
	b.update()
	loop.ReportAllocs()
	for loop.Loop() {
		for _, prop := range moving {
			pose := component.Pose.Of(b.world, prop.Model)
			pose.Rotation = pose.Rotation.Mul(spatial.RPY(0, 0, 0.01))
			component.Pose.Set(&b.world.Store, prop.Model, pose)
		}
		if !b.look.Patch {
			b.camera.Pose.Position.Y = 0.1 - b.camera.Pose.Position.Y
		}
		b.update()
	}
}

func BenchmarkView(loop *testing.B) {
	for _, count := range []int{3, 300, 3000} {
		loop.Run(fmt.Sprint(count, "_moving"), func(loop *testing.B) {
			b := newBench(loop, 1280, 720)
			b.run(loop, b.addShapes(count, max(7, count/100), 0.5)...)
		})
	}
	loop.Run("300_fixed_camera", func(loop *testing.B) {
		b := newBench(loop, 1280, 720)
		b.look.Patch = true
		b.run(loop, b.addShapes(300, 7, 0.5)...)
	})
	loop.Run("300_still", func(loop *testing.B) {
		b := newBench(loop, 1280, 720)
		b.addShapes(300, 7, 0.5)
		b.run(loop)
	})
	loop.Run("32_lamps", func(loop *testing.B) {
		b := newBench(loop, 1280, 720)
		for i := range 32 {
			b.addLamp(false, spatial.At(float64(i%4*2), float64(i/4*2-7), 2))
		}
		b.run(loop, b.addShapes(3, 7, 0.5)...)
	})
}

func BenchmarkCamera(loop *testing.B) {
	for _, look := range []Look{{Samples: 1}, {Samples: 4}, {Samples: 4, Patch: true}} {
		loop.Run(fmt.Sprint(look.Samples, "_samples_fixed_", look.Patch), func(loop *testing.B) {
			b := newBench(loop, 640, 480)
			b.camera.Pose = spatial.Pose{Position: spatial.V(-9, 0, 3), Rotation: spatial.RPY(0, 0.3, 0)}
			b.camera.Fx, b.camera.Fy = 554, 554
			b.look = Look{Ambient: b.look.Ambient, Samples: look.Samples, Patch: look.Patch}
			b.run(loop, b.addShapes(100, 10, 1)[44])
		})
	}
}

func BenchmarkOverlay(loop *testing.B) {
	// These are what a lidar of 16 rings sees in a round room.
	var rays, dots []spatial.Vec3
	for i := range 16000 {
		hit := spatial.RPY(0, float64(i/1000-8)/30, float64(i%1000)/159).Rotate(spatial.V(5, 0, 0))
		rays, dots = append(rays, spatial.Vec3{}, hit), append(dots, hit)
	}
	for name, form := range map[string]overlay.Form{
		"none": nil, "outline": overlay.Outline{}, "16000_dots": overlay.Dots{Points: dots}, "16000_rays": overlay.Lines{Points: rays},
	} {
		loop.Run(name, func(loop *testing.B) {
			b := newBench(loop, 1280, 720)
			b.look.Overlays = true
			props := b.addShapes(3, 7, 0.5)
			b.scene.SetOverlays([][]overlay.Shape{{{Form: form, Color: overlay.Blue, Entity: props[0].Model}}})
			b.run(loop, props...)
		})
	}
}
