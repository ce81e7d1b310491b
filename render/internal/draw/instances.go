package draw

import (
	"unsafe"

	"github.com/g3n/engine/gls"
	"github.com/g3n/engine/math32"
	"github.com/go-gl/gl/v3.3-core/gl"

	"github.com/pergola-sim/pergola/render/internal/scene"
	"github.com/pergola-sim/pergola/render/internal/shape"
)

// instance is the attributes of one visual, in the order of their locations in the shaders.
type instance struct {
	axesAndOrigin [4]math32.Vector3
	deviation     float32
	diffuse       math32.Color
	opacity       float32
	specular      math32.Color
	roughness     float32
	emissive      math32.Color
	metalness     float32
}

// instanceAttributes are the sizes of an instance's attributes, from location 3 on.
var instanceAttributes = [...]int32{3, 3, 3, 4, 4, 4, 4}

// purpose is what a pass draws items for.
type purpose int

const (
	firstLight purpose = iota
	furtherLight
	depthOnly
)

// draw draws items, with one call for each run of like ones. It has useProgram
// choose and set up a program whenever what is needed of it changes.
func (b *batcher) draw(items []item, why purpose, useProgram func(needs) error) error {
	if len(items) == 0 {
		return nil
	}
	defer b.gls.DepthMask(true) // Or the next clearing would leave the depth as it is.
	b.upload(items)
	var current needs
	for from, end := 0, 0; from < len(items); from = end {
		first := items[from]
		for end < len(items) && items[end].isLike(first) {
			end++
		}
		level, needed := first.visual.Shape.Mesh.Level(first.detail), why.needs(first)
		if from == 0 || needed != current || !level.Uploaded {
			if err := b.uploadGeometry(level); err != nil {
				return err
			}
			if err := useProgram(needed); err != nil {
				return err
			}
			current = needed
		}
		b.setMaterial(first.visual, needed.features, why)
		level.RenderSetup(b.gls)
		b.pointAtInstance(from)
		gl.DrawElementsInstanced(first.visual.Shape.Mesh.Mode, level.Count, gl.UNSIGNED_INT, nil, int32(end-from))
	}
	return nil
}

func (why purpose) needs(it item) needs {
	needed := needs{features: it.visual.Material.Features}
	if why == depthOnly {
		needed.features = scene.Features{Cutout: needed.features.Cutout}
	}
	if it.detail == shape.Hull {
		needed.traced, _ = it.visual.Shape.Mesh.Traceable()
	}
	return needed
}

func (it item) isLike(other item) bool {
	a, b := it.visual, other.visual
	return a.Shape.Mesh == b.Shape.Mesh && it.detail == other.detail && a.Material.Finish == b.Material.Finish && a.Mirrored() == b.Mirrored()
}

// uploadGeometry has g3n upload a geometry under a program that reads every
// attribute, since g3n leaves out for good those that the program in use does not.
func (b *batcher) uploadGeometry(level *shape.Level) error {
	if level.Uploaded {
		return nil
	}
	if err := b.programs.use(variant{name: "layout"}); err != nil {
		return err
	}
	level.RenderSetup(b.gls)
	level.Uploaded = true
	return nil
}

func (b *batcher) setMaterial(v *scene.Visual, features scene.Features, why purpose) {
	finish := v.Material.Finish
	if features != (scene.Features{}) {
		finish.LoadTextures(b.largestTexture)
		b.programs.setVector("Mapping", finish.Mapping)
	}
	if features.Layers > 0 {
		b.gls.Uniform3fv(b.programs.location("Layers"), int32(features.Layers), &finish.Layers[0].X)
	}
	finish.RenderSetup(b.gls)
	if v.Mirrored() {
		b.gls.FrontFace(gls.CW)
	}
	if b.sheer && why == firstLight && finish.Transparent() {
		b.gls.DepthMask(false)
	}
	b.overrideMaterial(why)
}

func (b *batcher) overrideMaterial(why purpose) {
	switch why {
	case firstLight:
		b.gls.BlendFunc(gls.ONE, gls.ONE_MINUS_SRC_ALPHA) // The shader has multiplied by opacity.
	case furtherLight:
		b.gls.Enable(gls.BLEND)
		b.gls.BlendFunc(gls.ONE, gls.ONE)
		b.gls.DepthMask(false)
	case depthOnly:
		b.gls.Disable(gls.BLEND)
		b.gls.PolygonMode(gls.FRONT_AND_BACK, gls.FILL)
	}
}

// pointAtInstance makes an instance of the buffer the first that the bound geometry draws.
func (b *batcher) pointAtInstance(from int) {
	const stride = unsafe.Sizeof(instance{})
	b.gls.BindBuffer(gls.ARRAY_BUFFER, b.buffer)
	offset := uintptr(from) * stride
	for i, size := range instanceAttributes {
		location := uint32(3 + i)
		b.gls.EnableVertexAttribArray(location)
		// g3n's call holds the offset as a pointer, and Go ends the program if it finds so small a one as it moves the stack.
		gl.VertexAttribPointerWithOffset(location, size, gl.FLOAT, false, int32(stride), offset)
		gl.VertexAttribDivisor(location, 1)
		offset += 4 * uintptr(size)
	}
}

func (b *batcher) upload(items []item) {
	b.instances = b.instances[:0]
	for _, it := range items {
		w, m := it.visual.MatrixWorld(), &it.visual.Material
		next := instance{
			deviation: float32(it.visual.Shape.Mesh.Deviation(it.detail) * it.visual.Shape.Radius),
			diffuse:   m.Diffuse, opacity: m.Opacity,
			specular: m.Specular, roughness: m.Roughness,
			emissive: m.Emissive, metalness: m.Metalness,
		}
		for i := range next.axesAndOrigin {
			next.axesAndOrigin[i].Set(w[4*i], w[4*i+1], w[4*i+2])
		}
		b.instances = append(b.instances, next)
	}
	b.gls.BindBuffer(gls.ARRAY_BUFFER, b.buffer)
	gl.BufferData(gl.ARRAY_BUFFER, len(b.instances)*int(unsafe.Sizeof(instance{})), unsafe.Pointer(&b.instances[0]), gl.STREAM_DRAW)
}
