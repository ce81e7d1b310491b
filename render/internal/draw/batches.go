package draw

import (
	"cmp"
	"slices"
	"unsafe"

	"github.com/g3n/engine/gls"
	"github.com/g3n/engine/math32"
	"github.com/go-gl/gl/v3.3-core/gl"

	"github.com/pergola-sim/pergola/render/internal/scene"
)

// instance is the attributes of one visual, in the order of their locations in the shaders.
type instance struct {
	axesAndOrigin [4]math32.Vector3
	diffuse       math32.Color
	opacity       float32
	specular      math32.Color
	roughness     float32
	emissive      math32.Color
	metalness     float32
}

// instanceAttributes are the sizes of an instance's attributes, from location 2 on.
var instanceAttributes = [...]int32{3, 3, 3, 3, 4, 4, 4}

// item is a visual that a pass will draw.
type item struct {
	visual   *scene.Visual
	detail   int
	distance float64
	layer    layer
}

// layer orders the items of a pass.
type layer int

const (
	objects layer = iota
	// surroundings, such as the ground, follow the objects that hide much of them.
	surroundings
	// translucent items go from far to near, over all else.
	translucent
)

// batcher draws all visuals that share a mesh with one call. g3n has no instancing.
type batcher struct {
	gls       *gls.GLS
	buffer    uint32
	frustum   *math32.Frustum
	items     []item
	instances []instance
}

func newBatcher(state *gls.GLS) *batcher {
	return &batcher{gls: state, buffer: state.GenBuffer(), frustum: math32.NewFrustumFromMatrix(math32.NewMatrix4())}
}

// gather chooses and orders the visuals that a view can see, for draw.
func (b *batcher) gather(visuals []*scene.Visual, v *view, wanted func(*scene.Visual) bool) {
	b.frustum.SetFromMatrix(&v.culling)
	clear(b.items)
	b.items = b.items[:0]
	for _, visual := range visuals {
		if !visual.Drawable() || !wanted(visual) {
			continue
		}
		centre := visual.Bounds.Centre.Sub(v.eye)
		if b.frustum.IntersectsSphere(&math32.Sphere{Center: vector(centre), Radius: float32(visual.Bounds.Radius)}) {
			b.items = append(b.items, newItem(visual, v, centre.Length()))
		}
	}
	slices.SortFunc(b.items, drawOrder)
	b.upload()
}

func newItem(visual *scene.Visual, v *view, distance float64) item {
	it := item{visual: visual, distance: distance}
	if radius := visual.Shape.Radius; radius > 0 {
		it.detail = visual.Shape.Mesh.Detail(v.tolerance.at(visual.Bounds.Distance(v.eye)) / radius)
	}
	if visual.Material.Transparent() {
		it.layer = translucent
	} else if visual.Bounds.Radius > distance/2 {
		it.layer = surroundings
	}
	return it
}

func drawOrder(a, b item) int {
	if a.layer != b.layer {
		return cmp.Compare(a.layer, b.layer)
	}
	if a.layer == translucent {
		return cmp.Or(cmp.Compare(b.distance, a.distance), cmp.Compare(a.visual.Entity, b.visual.Entity))
	}
	if order := a.visual.Shape.Mesh.Compare(b.visual.Shape.Mesh); order != 0 {
		return order
	}
	return cmp.Or(
		cmp.Compare(b.detail, a.detail),
		cmp.Compare(a.visual.Material.Side(), b.visual.Material.Side()),
		cmp.Compare(a.distance, b.distance),
		cmp.Compare(a.visual.Entity, b.visual.Entity))
}

func (b *batcher) upload() {
	b.instances = b.instances[:0]
	for _, it := range b.items {
		w, m := it.visual.MatrixWorld(), &it.visual.Material
		next := instance{
			diffuse: m.Diffuse, opacity: m.Opacity,
			specular: m.Specular, roughness: m.Roughness,
			emissive: m.Emissive, metalness: m.Metalness,
		}
		for i := range next.axesAndOrigin {
			next.axesAndOrigin[i].Set(w[4*i], w[4*i+1], w[4*i+2])
		}
		b.instances = append(b.instances, next)
	}
	if len(b.instances) > 0 {
		b.gls.BindBuffer(gls.ARRAY_BUFFER, b.buffer)
		gl.BufferData(gl.ARRAY_BUFFER, len(b.instances)*int(unsafe.Sizeof(instance{})), unsafe.Pointer(&b.instances[0]), gl.STREAM_DRAW)
	}
}

// firstTranslucent returns the index at which the opaque items end.
func (b *batcher) firstTranslucent() int {
	index, _ := slices.BinarySearchFunc(b.items, translucent, func(it item, l layer) int { return cmp.Compare(it.layer, l) })
	return index
}

// drawShaded draws a range of the items with the surface program.
func (b *batcher) drawShaded(from, to int) {
	for end := from; from < to; from = end {
		end = b.endOfRun(from, to)
		it := b.items[from]
		level := it.visual.Shape.Mesh.Level(it.detail)
		it.visual.Material.RenderSetup(b.gls)
		if it.layer == translucent {
			b.gls.BlendFunc(gls.ONE, gls.ONE_MINUS_SRC_ALPHA) // The shader has multiplied by opacity.
		}
		level.Shaded.RenderSetup(b.gls)
		b.drawRun(from, end, level.Count)
	}
}

// drawDepth draws all items with the depth program, and a depth test of its own.
func (b *batcher) drawDepth(test uint32) {
	for from, end := 0, 0; from < len(b.items); from = end {
		end = b.endOfRun(from, len(b.items))
		it := b.items[from]
		level := it.visual.Shape.Mesh.Level(it.detail)
		it.visual.Material.RenderSetup(b.gls)
		b.gls.Disable(gls.BLEND)
		b.gls.DepthFunc(test)
		level.Bare.RenderSetup(b.gls)
		b.drawRun(from, end, level.Count)
	}
}

// endOfRun returns where the items that can be drawn with the one at from end.
func (b *batcher) endOfRun(from, limit int) int {
	first := b.items[from]
	for i, it := range b.items[from:limit] {
		if it.visual.Shape.Mesh != first.visual.Shape.Mesh || it.detail != first.detail ||
			it.visual.Material.Material != first.visual.Material.Material {
			return from + i
		}
	}
	return limit
}

func (b *batcher) drawRun(from, to int, indices int32) {
	const stride = unsafe.Sizeof(instance{})
	b.gls.BindBuffer(gls.ARRAY_BUFFER, b.buffer)
	offset := uint32(from) * uint32(stride)
	for i, size := range instanceAttributes {
		location := uint32(2 + i)
		b.gls.EnableVertexAttribArray(location)
		b.gls.VertexAttribPointer(location, size, gls.FLOAT, false, int32(stride), offset)
		gl.VertexAttribDivisor(location, 1)
		offset += 4 * uint32(size)
	}
	gl.DrawElementsInstanced(b.items[from].visual.Shape.Mesh.Mode, indices, gl.UNSIGNED_INT, nil, int32(to-from))
}
