package draw

import (
	"github.com/go-gl/gl/v3.3-core/gl"

	"github.com/pergola-sim/pergola/render/internal/flat"
	"github.com/pergola-sim/pergola/render/internal/scene"
	"github.com/pergola-sim/pergola/server/sdf"
)

// Look is how a colour picture is drawn, beyond what the scene says.
type Look struct {
	Ambient, Background sdf.Color
	Sky, Grid           bool
	// Overlays shows the ghost, the lights' markers and the scene's figures.
	Overlays bool
	// Scale is the pixels in a unit of a figure's widths, or zero for one.
	Scale float64
	// Samples is the samples to a pixel wanted for smooth edges.
	Samples int
	// SmoothAfter smooths the edges once the picture is read back, in place of
	// Samples. On software OpenGL that takes half the time.
	SmoothAfter bool
	// SoftShadows blurs the edges of shadows over more pixels.
	SoftShadows bool
}

func (l Look) scale() float64 { return flat.Size(l.Scale, 1, 8) }

// picture is what the passes of one colour picture share.
type picture struct {
	scene   *scene.Scene
	camera  *Camera
	look    Look
	view    view
	casting casting
}

// Color fills pixels, row by row from the top left, with opaque sRGB and alpha bytes.
func (r *Renderer) Color(s *scene.Scene, camera Camera, look Look, pixels []byte) error {
	return r.guard(&camera, func() error {
		p := picture{scene: s, camera: &camera, look: look, view: r.lens.view(&camera), casting: casting{s, s.ShadowVersion, camera.Mask}}
		if err := r.planLights(&p); err != nil {
			return err
		}
		if err := r.traceOutlines(&p); err != nil {
			return err
		}
		wanted := format{width: int32(camera.Width), height: int32(camera.Height), color: true, depth: true}
		if look.Samples > 1 && !look.SmoothAfter {
			wanted.samples = int32(min(look.Samples, int(r.mostSamples)))
		}
		target, err := r.framebuffers.bind(wanted)
		if err != nil {
			return err
		}
		if err := r.drawPicture(&p); err != nil {
			return err
		}
		if err := r.drawOverlays(&p); err != nil {
			return err
		}
		if err := r.readColor(target, pixels); err != nil {
			return err
		}
		if look.SmoothAfter {
			r.smoother.Smooth(pixels, camera.Width)
		}
		return r.writeLabels(&p, pixels)
	})
}

func (r *Renderer) drawPicture(p *picture) error {
	r.batcher.sheer = len(p.figures()) > 0
	background := scene.Linear(p.look.Background)
	gl.ClearColor(background.R, background.G, background.B, 1)
	gl.Clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT)
	r.batcher.gather(p.scene.Visuals, &p.view, func(v *scene.Visual) bool {
		return v.Flags&p.camera.Mask != 0 && (p.look.Overlays || !v.Overlay)
	})
	opaque := r.batcher.firstTranslucent()
	if err := r.drawSurfaces(p, r.batcher.items[:opaque]); err != nil {
		return err
	}
	if p.look.Sky {
		if err := r.drawSky(p.camera); err != nil {
			return err
		}
	}
	if p.look.Grid {
		if err := r.drawGrid(p); err != nil {
			return err
		}
	}
	return r.drawTranslucent(p, r.batcher.items[opaque:])
}

// readColor averages the samples of each pixel, if there are several, and reads the picture back.
func (r *Renderer) readColor(drawn *framebuffer, pixels []byte) error {
	if drawn.samples > 0 {
		resolved, err := r.framebuffers.bind(format{width: drawn.width, height: drawn.height, color: true})
		if err != nil {
			return err
		}
		gl.BindFramebuffer(gl.READ_FRAMEBUFFER, drawn.handle)
		gl.BlitFramebuffer(0, 0, drawn.width, drawn.height, 0, 0, drawn.width, drawn.height, gl.COLOR_BUFFER_BIT, gl.NEAREST)
		drawn = resolved
	}
	read(drawn, gl.RGBA, gl.UNSIGNED_BYTE, 4, pixels)
	return nil
}
