package collide

import (
	"math"
	"slices"

	"github.com/pergola-sim/pergola/server/physics/rigid/internal/facet"
)

// A pair with a mesh or terrain has no single normal. Its triangles, vertices and edges
// each give touches, and touches with like normals are merged into patches.

// The most patches that a pair with a surface has.
const (
	convexPatches = 4
	meshPatches   = 8
)

// patchCosines are the angles, 2° to 30°, within which normals share a patch. The first
// that leaves no touch over is used.
var patchCosines = [...]float64{0.9994, 0.99, 0.87}

func patchCount(a, b *Shape) int {
	switch {
	case a.surface == nil:
		return 1
	case b.surface == nil:
		return convexPatches
	}
	return meshPatches
}

// touch is a point with a normal of its own.
type touch struct {
	Point
	normal vec
	wheel  bool
	// group is the patch that it goes into, or -1.
	group int8
	// face is the triangle that it lies on, or noFace.
	face    int32
	faceOfB bool
	// onFace says that the normal is that of a triangle of A.
	onFace, shielded bool
}

const noFace = -1

// plate makes a solid of one triangle of a surface after another.
type plate struct {
	solid
	triangle facet.Triangle
	facets   facet.Plate
}

// set takes the triangle that has been loaded, given its normal in the owner's frame.
func (p *plate) set(owner *solid, normal vec) {
	p.centre, p.axes = owner.pointToWorld(p.facets.Set(&p.triangle, normal)), owner.axes
	v := p.facets.Vertices
	p.kind, p.polyhedron, p.thickness = triangle, &p.facets.Polyhedron, owner.thickness
	p.reach = math.Sqrt(larger(squared(v[0]), larger(squared(v[1]), squared(v[2]))))
}

func (p *plate) load(owner *solid, id int32) {
	owner.surface.Triangle(id, &p.triangle)
	p.set(owner, p.triangle.Normal())
}

// probe finds the triangles of a surface in a box.
type probe struct {
	region facet.Region
	found  []int32
	plate  plate
}

var upright = [3]vec{{X: 1}, {Y: 1}, {Z: 1}}

// aim places the probe's region. The box is given in the world.
func (p *probe) aim(owner *solid, centre vec, axes *[3]vec, half vec) *facet.Region {
	local := [3]vec{owner.toLocal(axes[0]), owner.toLocal(axes[1]), owner.toLocal(axes[2])}
	p.region.Set(owner.pointToLocal(centre), &local, half)
	return &p.region
}

func (p *probe) near(owner *solid, centre vec, axes *[3]vec, half vec) []int32 {
	p.found = owner.surface.Near(p.aim(owner, centre, axes, half), p.found[:0])
	return p.found
}

func evenly(x float64) vec { return vec{X: x, Y: x, Z: x} }

// surfaceQuery is one run of the narrow phase for a pair with a surface.
type surfaceQuery struct {
	probe
	pair         *Pair
	a, b         *solid
	margin, size float64
	touches      []touch
	// wayOut and nearest stand in if every triangle defers to a neighbour.
	wayOut, nearest touch
	ring            []int32
	// cache and manifold serve one triangle at a time.
	cache    cache
	manifold Manifold
	// other is any triangle that is being looked at, and leaf those of a leaf of B's tree.
	other facet.Triangle
	leaf  [facet.LeafFaces]facet.Triangle
}

func (s *Space) collideSurface(p *Pair, margin float64, scratch *Scratch) {
	a, b, q, sq := &s.colliders[p.A], &s.colliders[p.B], &scratch.query, &scratch.surface
	if recycleChain(q, p, &a.solid, &b.solid, margin) {
		return
	}
	sq.pair, sq.a, sq.b, sq.margin, sq.size, sq.touches = p, &a.solid, &b.solid, margin, q.size, sq.touches[:0]
	switch {
	case a.kind == plane:
		sq.meshOnPlane()
	case b.kind == mesh:
		sq.meshOnSurface()
	default:
		sq.convexOnSurface(s, scratch)
	}
	sq.dropShielded()
	sq.gather(&q.patch)
	for each := p; each != nil; each = each.More {
		q.begin(&a.solid, &b.solid, margin, &each.cache, &each.Manifold)
		each.cache.axis = a.toLocal(each.Manifold.Normal)
		q.anchor()
		switch {
		case each.Manifold.Count == 0:
		case a.static && a.kind == mesh:
			s.smoothMeshSeam(p.A, false, scratch)
		case b.static && b.kind == mesh:
			s.smoothMeshSeam(p.B, true, scratch)
		}
	}
}

// recycleChain carries all of a chain's points along, and reports whether it could.
func recycleChain(q *query, p *Pair, a, b *solid, margin float64) bool {
	q.begin(a, b, margin, &p.cache, &p.Manifold)
	touching := false
	for ; p != nil; p = p.More {
		if p.Manifold.Count > 0 {
			if q.cache, q.manifold, touching = &p.cache, &p.Manifold, true; !q.recycle() {
				return false
			}
		}
	}
	return touching
}

// meshOnPlane finds the vertices of mesh B that are near plane A, or behind it.
func (sq *surfaceQuery) meshOnPlane() {
	normal, middle, radius := sq.a.axes[2], sq.b.pointToWorld(sq.b.middle), sq.b.half.Length()
	height := middle.Sub(sq.a.centre).Dot(normal)
	top := smaller(sq.margin-height, radius)
	if top < -radius {
		return
	}
	for _, id := range sq.near(sq.b, middle.AddScaled(normal, (top-radius)/2), &sq.a.axes, vec{X: radius, Y: radius, Z: (top + radius) / 2}) {
		t := &sq.other
		sq.b.surface.Triangle(id, t)
		for i, owned := range t.OwnsVertex {
			at := sq.b.pointToWorld(t.At[i])
			if gap := at.Sub(sq.a.centre).Dot(normal); owned && gap <= sq.margin {
				sq.touches = append(sq.touches, touch{Point: Point{at.AddScaled(normal, -gap/2), gap, uint32(t.Vertices[i])}, normal: normal, face: noFace})
			}
		}
	}
}

// gather merges the touches into the chain's manifolds. Each patch goes to the pair that
// had the most like normal, so that it keeps its impulses.
func (sq *surfaceQuery) gather(p *patch) {
	var normals [meshPatches]vec
	count := 0
	for _, cosine := range patchCosines {
		var complete bool
		if count, complete = sq.group(normals[:patchCount(&sq.a.Shape, &sq.b.Shape)], cosine); complete {
			break
		}
	}
	var homes [meshPatches]*Pair
	for _, least := range [2]float64{samePatch, math.Inf(-1)} {
		for group := range count {
			if homes[group] == nil {
				homes[group] = sq.homeFor(normals[group], &homes, least)
			}
		}
	}
	p.size = sq.size
	for each := sq.pair; each != nil; each = each.More {
		p.clear()
		wheel, normal := true, each.Manifold.Normal
		for i := range sq.touches {
			if t := &sq.touches[i]; t.group >= 0 && homes[t.group] == each {
				p.add(t.Position, t.Separation, t.Feature)
				wheel, normal = wheel && t.wheel, normals[t.group]
			}
		}
		if len(p.points) > 2 {
			p.reduce(normal, &each.Manifold) // Where triangles meet, points come in a line.
		}
		p.fill(&each.Manifold, normal, wheel)
	}
}

// group starts a patch at the deepest touch that has none, for as long as there is room.
// It returns how many it made, and whether they hold every touch.
func (sq *surfaceQuery) group(normals []vec, cosine float64) (count int, complete bool) {
	for i := range sq.touches {
		sq.touches[i].group = -1
	}
	for ; ; count++ {
		var seed *touch
		for i := range sq.touches {
			if t := &sq.touches[i]; t.group < 0 && (seed == nil || t.Separation < seed.Separation) {
				seed = t
			}
		}
		if seed == nil || count == len(normals) {
			return count, seed == nil
		}
		normals[count] = seed.normal
		for i := range sq.touches {
			if t := &sq.touches[i]; t.group < 0 && t.normal.Dot(normals[count]) >= cosine {
				t.group = int8(count)
			}
		}
	}
}

// homeFor returns the free pair whose last normal is most like one, if it is like enough.
func (sq *surfaceQuery) homeFor(normal vec, taken *[meshPatches]*Pair, least float64) (home *Pair) {
	for each := sq.pair; each != nil; each = each.More {
		likeness := 0.0
		if each.Manifold.Count > 0 {
			likeness = each.Manifold.Normal.Dot(normal)
		}
		if likeness > least && !slices.Contains(taken[:], each) {
			home, least = each, likeness
		}
	}
	return home
}
