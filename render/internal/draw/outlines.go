package draw

import (
	"slices"
	"unsafe"

	"github.com/go-gl/gl/v3.3-core/gl"

	"github.com/pergola-sim/pergola/render/internal/flat"
	"github.com/pergola-sim/pergola/render/internal/scene"
	"github.com/pergola-sim/pergola/render/overlay"
	"github.com/pergola-sim/pergola/server/sdf"
)

// largeOutline is the pixels of an outline's bounds beyond which a draft traces it coarsely.
const largeOutline = 250_000

// outlines finds the pixels round entities: it draws their depth alone, and traces what that covers.
type outlines struct {
	pixels []flat.Pixel

	pens    []pen
	visuals []*scene.Visual
	mask    flat.Mask
}

// pen is the look of an outline. Entities that share one, and overlap, share one outline.
type pen struct {
	color sdf.Color
	form  overlay.Outline
}

func (r *Renderer) traceOutlines(p *picture) error {
	o := &r.outlines
	o.pixels, o.pens = o.pixels[:0], o.pens[:0]
	for _, figure := range p.figures() {
		if next, outlined := penOf(figure); outlined && !slices.Contains(o.pens, next) {
			o.pens = append(o.pens, next)
		}
	}
	for _, current := range o.pens {
		clear(o.visuals)
		o.visuals = o.visuals[:0]
		for _, figure := range p.figures() {
			if next, outlined := penOf(figure); outlined && next == current {
				p.scene.EachVisual(figure.Entity, func(v *scene.Visual) { o.visuals = append(o.visuals, v) })
			}
		}
		if err := r.traceOutline(p, current); err != nil {
			return err
		}
	}
	return nil
}

func penOf(figure *scene.Figure) (pen, bool) {
	form, outlined := figure.Form.(overlay.Outline)
	return pen{figure.Color, form}, outlined && figure.Placed
}

func (r *Renderer) traceOutline(p *picture, current pen) error {
	o, camera := &r.outlines, p.camera
	width := flat.Size(current.form.Width, 2, 8) * p.look.scale()
	seen := nowhere
	for _, v := range o.visuals {
		if v.Drawable() {
			seen = seen.union(p.view.sphereArea(v.Bounds.Centre, v.Bounds.Radius))
		}
	}
	if seen.isEmpty() {
		return nil
	}
	w := seen.grown(2 * (width + 2) / float64(min(camera.Width, camera.Height))).window(camera)
	if w.width <= 0 || w.height <= 0 {
		return nil
	}
	// Two cells along a pixel make the line smooth, which a dense screen does not need.
	cells := int32(2)
	if p.look.scale() >= 2 || 2*int32(max(camera.Width, camera.Height)) > r.largestSide {
		cells = 1
	}
	if _, err := r.framebuffers.bind(format{width: cells * int32(camera.Width), height: cells * int32(camera.Height), depth: true}); err != nil {
		return err
	}
	if p.look.SmoothAfter && w.width*w.height > largeOutline {
		cells = 1
		gl.Viewport(0, 0, int32(camera.Width), int32(camera.Height))
	}
	fine := window{cells * w.left, cells * w.bottom, cells * w.width, cells * w.height}
	fine.confine()
	defer gl.Disable(gl.SCISSOR_TEST)
	gl.Clear(gl.DEPTH_BUFFER_BIT)
	if err := r.drawDepth(o.visuals, &p.view, func(*scene.Visual) bool { return true }); err != nil {
		return err
	}
	depths := o.mask.Reset(int(w.left), int(w.bottom), int(w.width), int(w.height), int(cells))
	gl.ReadPixels(fine.left, fine.bottom, fine.width, fine.height, gl.DEPTH_COMPONENT, gl.FLOAT, unsafe.Pointer(&depths[0]))
	o.pixels = o.mask.Trace(o.pixels, width, current.color)
	return nil
}
