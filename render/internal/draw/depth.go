package draw

import (
	"math"

	"github.com/go-gl/gl/v3.3-core/gl"

	"github.com/pergola-sim/pergola/render/internal/scene"
)

// depthTolerance is how far a facet may lie from a curved surface in a depth
// picture, as a fraction of its distance: 0.2 mm at 2 m.
const depthTolerance = 1e-4

// Depth fills depths, row by row from the top left, with the distance of each
// pixel along a perspective camera's axis, or +Inf where it sees nothing.
func (r *Renderer) Depth(s *scene.Scene, camera Camera, depths []float32) error {
	return r.guard(&camera, func() error {
		target, err := r.framebuffers.bind(format{width: int32(camera.Width), height: int32(camera.Height), depth: true})
		if err != nil {
			return err
		}
		gl.Clear(gl.DEPTH_BUFFER_BIT)
		v := r.lens.view(&camera)
		v.tolerance.perMetre = min(v.tolerance.perMetre, depthTolerance)
		v.traces = r.worthTracing(s)
		seen := func(visual *scene.Visual) bool { return !visual.Overlay && visual.Flags&camera.Mask != 0 }
		if err := r.drawDepth(s.Visuals, &v, seen); err != nil {
			return err
		}
		read(target, gl.DEPTH_COMPONENT, gl.FLOAT, 1, depths)
		toMetres(depths, camera.Near, camera.Far)
		return nil
	})
}

func (r *Renderer) drawDepth(visuals []*scene.Visual, v *view, wanted func(*scene.Visual) bool) error {
	r.batcher.gather(visuals, v, wanted)
	return r.batcher.draw(r.batcher.items, depthOnly, func(needed needs) error {
		if err := r.programs.use(variant{name: "depth", needs: needed}); err != nil {
			return err
		}
		r.programs.setView(v)
		return nil
	})
}

// toMetres undoes the projection of lens.view.
func toMetres(depths []float32, near, far float64) {
	for i, depth := range depths {
		if depth > 0 {
			depths[i] = float32(near * far / (near + float64(depth)*(far-near)))
		} else {
			depths[i] = float32(math.Inf(1))
		}
	}
}
