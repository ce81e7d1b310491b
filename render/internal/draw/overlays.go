package draw

import (
	"unsafe"

	"github.com/g3n/engine/gls"
	"github.com/go-gl/gl/v3.3-core/gl"

	"github.com/pergola-sim/pergola/render/internal/flat"
	"github.com/pergola-sim/pergola/render/internal/scene"
	"github.com/pergola-sim/pergola/render/overlay"
)

// overlays is what the passes over a finished world keep between pictures.
type overlays struct {
	sketch flat.Sketch
	labels flat.Labels
	solids []*scene.Visual
	// The buffers are made when first needed.
	vertexArray uint32
	buffers     [2]uint32
}

// drawOverlays draws the figures that the world can hide, then the outlines, then the figures on top.
func (r *Renderer) drawOverlays(p *picture) error {
	if len(p.figures()) == 0 {
		return nil
	}
	if err := r.drawFigures(p, false); err != nil {
		return err
	}
	return r.drawFigures(p, true)
}

func (p *picture) figures() []*scene.Figure {
	if !p.look.Overlays {
		return nil
	}
	return p.scene.Figures
}

func (r *Renderer) flatLens(p *picture) flat.Lens {
	c := p.camera
	return flat.Lens{
		Pose: c.Pose, Width: float64(c.Width), Height: float64(c.Height), Focal: c.Fx, Orthographic: c.Orthographic,
		Near: c.Near, Far: c.Far, ZeroToOne: r.lens.zeroToOne, Scale: p.look.scale(),
	}
}

func (r *Renderer) drawFigures(p *picture, onTop bool) error {
	o := &r.overlays
	clear(o.solids)
	o.solids = o.solids[:0]
	o.sketch.Begin(r.flatLens(p))
	if onTop {
		o.sketch.AddPixels(r.outlines.pixels)
	}
	for _, figure := range p.figures() {
		if figure.Placed && figure.OnTop == onTop {
			o.solids = append(o.solids, figure.Solids...)
			o.sketch.Add(figure.Form, figure.World, figure.Color)
		}
	}
	if len(o.solids)+len(o.sketch.Opaque.Indices)+len(o.sketch.Blended.Indices) == 0 {
		return nil
	}
	if onTop {
		gl.Clear(gl.DEPTH_BUFFER_BIT)
	}
	if err := r.drawFlat(p, &o.sketch.Opaque, true); err != nil {
		return err
	}
	if err := r.drawSolids(p); err != nil {
		return err
	}
	return r.drawFlat(p, &o.sketch.Blended, false)
}

func (r *Renderer) drawSolids(p *picture) error {
	faceted := p.view
	faceted.traces = false
	r.batcher.gather(r.overlays.solids, &faceted, func(*scene.Visual) bool { return true })
	return r.batcher.draw(r.batcher.items, firstLight, func(needs) error {
		if err := r.programs.use(variant{name: "solid"}); err != nil {
			return err
		}
		r.programs.setView(&p.view)
		pixel := p.camera.pixelSize()
		r.programs.setPair("PixelSize", pixel.fixed, pixel.perMetre)
		return nil
	})
}

func (r *Renderer) drawFlat(p *picture, batch *flat.Batch, opaque bool) error {
	if len(batch.Indices) == 0 {
		return nil
	}
	if err := r.programs.use(variant{name: "flat"}); err != nil {
		return err
	}
	r.overlays.upload(batch)
	state := r.context.GLS
	state.Disable(gls.CULL_FACE)
	state.PolygonMode(gls.FRONT_AND_BACK, gls.FILL)
	state.Enable(gls.DEPTH_TEST)
	state.DepthFunc(gls.GEQUAL)
	state.DepthMask(opaque)
	state.Enable(gls.BLEND)
	alphaFactor := uint32(gl.ONE)
	if p.look.SmoothAfter && !opaque {
		alphaFactor = gl.ZERO
	}
	drawBlended(state, len(batch.Indices), alphaFactor)
	return nil
}

func (o *overlays) upload(batch *flat.Batch) {
	const stride = int(unsafe.Sizeof(flat.Vertex{}))
	if o.vertexArray == 0 {
		gl.GenVertexArrays(1, &o.vertexArray)
		gl.GenBuffers(int32(len(o.buffers)), &o.buffers[0])
	}
	gl.BindVertexArray(o.vertexArray)
	gl.BindBuffer(gl.ARRAY_BUFFER, o.buffers[0])
	gl.BufferData(gl.ARRAY_BUFFER, len(batch.Vertices)*stride, unsafe.Pointer(&batch.Vertices[0]), gl.STREAM_DRAW)
	gl.BindBuffer(gl.ELEMENT_ARRAY_BUFFER, o.buffers[1])
	gl.BufferData(gl.ELEMENT_ARRAY_BUFFER, 4*len(batch.Indices), unsafe.Pointer(&batch.Indices[0]), gl.STREAM_DRAW)
	for location := range uint32(3) {
		gl.EnableVertexAttribArray(location)
		gl.VertexAttribPointerWithOffset(location, 4, gl.FLOAT, false, int32(stride), uintptr(16*location))
	}
}

// writeLabels adds the text to a picture that has been read back and smoothed.
func (r *Renderer) writeLabels(p *picture, pixels []byte) error {
	r.overlays.labels.Begin()
	for _, figure := range p.figures() {
		text, isText := figure.Form.(overlay.Text)
		if !isText || !figure.Placed {
			continue
		}
		if err := r.overlays.labels.Write(pixels, r.flatLens(p), text, figure.World.Position, figure.Color); err != nil {
			return err
		}
	}
	return nil
}
