package draw

import (
	"cmp"
	"slices"

	"github.com/g3n/engine/gls"
	"github.com/g3n/engine/math32"

	"github.com/pergola-sim/pergola/render/internal/scene"
	"github.com/pergola-sim/pergola/render/internal/shape"
)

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

// finestWireframe is the level of detail beyond which a round shape's edges would merge.
const finestWireframe = 4

// batcher draws all visuals that share a mesh with one call. g3n has no instancing.
type batcher struct {
	gls      *gls.GLS
	programs *programs
	// largestTexture is the most texels along a side.
	largestTexture int
	buffer         uint32
	frustum        *math32.Frustum
	items          []item
	instances      []instance
	// sheer keeps translucent items from hiding what is drawn after them.
	sheer bool
}

func newBatcher(state *gls.GLS, programs *programs) *batcher {
	return &batcher{
		gls: state, programs: programs, largestTexture: int(limit(gls.MAX_TEXTURE_SIZE)),
		buffer: state.GenBuffer(), frustum: math32.NewFrustumFromMatrix(math32.NewMatrix4()),
	}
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
	it := item{visual: visual, distance: distance, layer: objects}
	if radius := visual.Shape.Radius; radius > 0 {
		it.detail = visual.Shape.Mesh.Detail(v.tolerance.at(visual.Bounds.Distance(v.eye)) / radius)
	}
	if visual.Material.Wireframe() {
		it.detail = min(it.detail, finestWireframe)
	}
	if v.traces && canTrace(visual, v) {
		it.detail = shape.Hull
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
		return cmp.Or(cmp.Compare(b.distance, a.distance), byEntity(a, b))
	}
	if a.layer == surroundings {
		return cmp.Or(cmp.Compare(a.visual.Bounds.Radius, b.visual.Bounds.Radius), byEntity(a, b))
	}
	if order := cmp.Or(a.visual.Material.Compare(b.visual.Material.Finish), a.visual.Shape.Mesh.Compare(b.visual.Shape.Mesh)); order != 0 {
		return order
	}
	return cmp.Or(cmp.Compare(b.detail, a.detail), cmp.Compare(a.distance, b.distance), byEntity(a, b))
}

func byEntity(a, b item) int {
	return cmp.Or(cmp.Compare(a.visual.Entity, b.visual.Entity), cmp.Compare(a.visual.Piece, b.visual.Piece))
}

// firstTranslucent returns the index at which the opaque items end.
func (b *batcher) firstTranslucent() int {
	index, _ := slices.BinarySearchFunc(b.items, translucent, func(it item, l layer) int { return cmp.Compare(it.layer, l) })
	return index
}
