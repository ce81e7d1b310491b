package draw

import (
	"errors"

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
	// Patch keeps the picture of a camera that stands still, and draws only the part of
	// the next that can differ. The bytes are the same either way.
	Patch bool
}

func (l Look) scale() float64 { return flat.Size(l.Scale, 1, 8) }

// picture is what the passes of one colour picture share.
type picture struct {
	scene   *scene.Scene
	camera  *Camera
	look    Look
	view    view
	casting casting
	// drawn is the part of the picture that is drawn.
	drawn window
}

// Color fills pixels, row by row from the top left, with opaque sRGB and alpha bytes.
func (r *Renderer) Color(s *scene.Scene, camera Camera, look Look, pixels []byte) error {
	return r.guard(&camera, func() error {
		p := picture{
			scene: s, camera: &camera, look: look, view: r.lens.view(&camera),
			casting: casting{s, s.ShadowVersion, camera.Mask, r.worthTracing(s)}, drawn: camera.window(),
		}
		p.view.traces = p.casting.traced
		if err := r.planLights(&p); err != nil {
			return err
		}
		if err := r.traceOutlines(&p); err != nil {
			return err
		}
		if err := r.fill(&p, pixels); err != nil {
			return err
		}
		if look.SmoothAfter {
			r.smoother.Smooth(pixels, camera.Width)
		}
		return r.writeLabels(&p, pixels)
	})
}

// fill draws the whole picture and reads it back, or else patches the last one.
func (r *Renderer) fill(p *picture, pixels []byte) error {
	last := r.stills.of(p)
	if last == nil {
		drawn, err := r.drawResolved(p)
		if err == nil {
			read(drawn, gl.RGBA, gl.UNSIGNED_BYTE, 4, pixels)
		}
		return err
	}
	if patch := last.outdated(p, r.passes); !patch.isEmpty() {
		// A pixel at the scissors' edge may lack some of its samples.
		p.drawn = patch.withMargin(p.camera)
		p.view.narrow(p.drawn, p.camera)
		drawn, err := r.drawResolved(p)
		if err != nil {
			return err
		}
		drawn.readPart(patch, last.pixels)
	}
	last.copyTo(pixels)
	return nil
}

// drawResolved returns a framebuffer that holds the picture, with one sample to a pixel.
func (r *Renderer) drawResolved(p *picture) (*framebuffer, error) {
	wanted := format{width: int32(p.camera.Width), height: int32(p.camera.Height), color: true, depth: true}
	if p.look.Samples > 1 && !p.look.SmoothAfter {
		wanted.samples = int32(min(p.look.Samples, int(r.mostSamples)))
		p.view.traces = false
	}
	target, err := r.framebuffers.bind(wanted)
	if err != nil {
		return nil, err
	}
	background := scene.Linear(p.look.Background)
	gl.ClearColor(background.R, background.G, background.B, 1)
	gl.Clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT)
	p.confine(p.drawn)
	err = errors.Join(r.drawPicture(p), r.drawOverlays(p))
	gl.Disable(gl.SCISSOR_TEST)
	if err != nil || target.samples == 0 {
		return target, err
	}
	return r.resolve(target, p.drawn)
}

// confine keeps drawing to what a window has of the part that is drawn, and reports whether that is anything.
func (p *picture) confine(w window) bool {
	if w = w.overlap(p.drawn); w == p.camera.window() {
		gl.Disable(gl.SCISSOR_TEST)
	} else {
		w.confine()
	}
	return !w.isEmpty()
}

func (r *Renderer) drawPicture(p *picture) error {
	r.batcher.sheer = len(p.figures()) > 0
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

// resolve averages the samples of each pixel in a window.
func (r *Renderer) resolve(drawn *framebuffer, w window) (*framebuffer, error) {
	resolved, err := r.framebuffers.bind(format{width: drawn.width, height: drawn.height, color: true})
	if err != nil {
		return nil, err
	}
	right, top := w.left+w.width, w.bottom+w.height
	gl.BindFramebuffer(gl.READ_FRAMEBUFFER, drawn.handle)
	gl.BlitFramebuffer(w.left, w.bottom, right, top, w.left, w.bottom, right, top, gl.COLOR_BUFFER_BIT, gl.NEAREST)
	return resolved, nil
}
