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
	deviation     float32
	diffuse       math32.Color
	opacity       float32
	specular      math32.Color
	roughness     float32
	emissive      math32.Color
	metalness     float32
}

// instanceAttributes are the sizes of an instance's attributes, from location 2 on.
var instanceAttributes = [...]int32{3, 3, 3, 4, 4, 4, 4}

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
	// surroundings, such as walls and the ground, go from small to large after the
	// objects that hide much of them.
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
	if a.layer == surroundings {
		return cmp.Or(cmp.Compare(a.visual.Bounds.Radius, b.visual.Bounds.Radius), cmp.Compare(a.visual.Entity, b.visual.Entity))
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

// firstTranslucent returns the index at which the opaque items end.
func (b *batcher) firstTranslucent() int {
	index, _ := slices.BinarySearchFunc(b.items, translucent, func(it item, l layer) int { return cmp.Compare(it.layer, l) })
	return index
}

// purpose is what a pass draws items for.
type purpose int

const (
	firstLight purpose = iota
	furtherLight
	depthOnly
)

// draw draws items with the program in use, one call for each run of like items.
func (b *batcher) draw(items []item, why purpose) {
	if len(items) == 0 {
		return
	}
	b.upload(items)
	for from, end := 0, 0; from < len(items); from = end {
		first := items[from]
		for end < len(items) && items[end].isLike(first) {
			end++
		}
		first.visual.Material.RenderSetup(b.gls)
		b.overrideMaterial(why)
		level := first.visual.Shape.Mesh.Level(first.detail)
		if why == depthOnly {
			level.Bare.RenderSetup(b.gls)
		} else {
			level.Shaded.RenderSetup(b.gls)
		}
		b.pointAtInstance(from)
		gl.DrawElementsInstanced(first.visual.Shape.Mesh.Mode, level.Count, gl.UNSIGNED_INT, nil, int32(end-from))
	}
	b.gls.DepthMask(true) // Or the next clearing would leave the depth as it is.
}

func (it item) isLike(other item) bool {
	return it.visual.Shape.Mesh == other.visual.Shape.Mesh && it.detail == other.detail &&
		it.visual.Material.Material == other.visual.Material.Material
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
	}
}

// pointAtInstance makes an instance of the buffer the first that the bound geometry draws.
func (b *batcher) pointAtInstance(from int) {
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
}
