// Package draw makes pictures of a scene. It adds to g3n the passes that g3n
// lacks: instancing, shadows, Gazebo's light model, depth, a sky and a grid.
package draw

import (
	"context"
	"fmt"

	"github.com/g3n/engine/camera"
	"github.com/go-gl/gl/v3.3-core/gl"

	"github.com/pergola-sim/pergola/render/internal/glctx"
	"github.com/pergola-sim/pergola/render/internal/scene"
	"github.com/pergola-sim/pergola/render/internal/smooth"
)

// Renderer owns an OpenGL context. All its methods belong to the locked thread that made it.
type Renderer struct {
	context  *glctx.Context
	programs *programs
	batcher  *batcher
	lens     lens
	// traces is whether tracing can be quicker than facets, as it is on software OpenGL.
	traces bool

	shadows shadows
	planner planner
	// These are room for the picture being drawn.
	passes  []lightPass
	casters []*scene.Visual
	lit     []item

	sky, grid backdrop
	overlays  overlays
	outlines  outlines

	stills                   stills
	framebuffers             framebuffers
	largestSide, mostSamples int32
	smoother                 smooth.Smoother
}

// New opens a context on the calling thread, as glctx.Open does. The renderer
// keeps the memory for pictures of up to the given number of sizes.
func New(ctx context.Context, uiThread func(func()), sizes int) (*Renderer, error) {
	glContext, err := glctx.Open(ctx, uiThread)
	if err != nil {
		return nil, err
	}
	programs, err := newPrograms(glContext.GLS)
	if err != nil {
		glContext.Close()
		return nil, err
	}
	r := &Renderer{
		context:  glContext,
		programs: programs,
		batcher:  newBatcher(glContext.GLS, programs),
		lens:     lens{camera: camera.New(1), zeroToOne: glContext.Supports("GL_ARB_clip_control")},
		sky:      newSky(),
		grid:     newGrid(),
		traces:   glContext.IsSoftware(),
	}
	r.framebuffers.room, r.stills.room = 3*sizes, sizes
	r.largestSide, r.mostSamples = limit(gl.MAX_RENDERBUFFER_SIZE), limit(gl.MAX_SAMPLES)
	if r.lens.zeroToOne {
		gl.ClipControl(gl.LOWER_LEFT, gl.ZERO_TO_ONE)
	}
	gl.ClearDepth(0)
	gl.Enable(gl.FRAMEBUFFER_SRGB)
	return r, nil
}

func limit(name uint32) (value int32) {
	gl.GetIntegerv(name, &value)
	return value
}

// Close destroys the context, and with it all that was drawn with it.
func (r *Renderer) Close() { r.context.Close() }

// IsSoftware reports whether the driver draws with the processor.
func (r *Renderer) IsSoftware() bool { return r.context.IsSoftware() }

// Check says why a camera's pictures cannot be drawn, if they cannot. Call it
// before taking memory for one.
func (r *Renderer) Check(camera Camera) error { return camera.Check(int(r.largestSide)) }

// guard runs the passes of a picture, and returns what went wrong in any way.
func (r *Renderer) guard(camera *Camera, passes func() error) (err error) {
	if err := r.Check(*camera); err != nil {
		return err
	}
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the renderer failed: %v", cause)
		}
		if recorded := r.context.Err(); err == nil {
			err = recorded
		}
		if err != nil {
			r.stills.kept = nil // One may be half up to date.
			gl.Disable(gl.SCISSOR_TEST)
		}
	}()
	return passes()
}

// drawCasters draws what a light sees into the part of the map in use that starts at a texel.
func (r *Renderer) drawCasters(visuals []*scene.Visual, now casting, camera *Camera, left, bottom int32) error {
	v := r.casterView(now, camera, left, bottom)
	return r.drawDepth(visuals, &v, now.includes)
}

// casterView directs drawing to a part of the map in use, and returns the light's view for it.
func (r *Renderer) casterView(now casting, camera *Camera, left, bottom int32) view {
	gl.Viewport(left, bottom, int32(camera.Width), int32(camera.Height))
	v := r.lens.view(camera)
	// The filter blurs an outline over three texels, which hides coarser facets.
	v.tolerance, v.traces = v.tolerance.times(2), now.traced
	return v
}
