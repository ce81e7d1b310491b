package raycast

import (
	"iter"
	"slices"

	"github.com/pergola-sim/pergola/server/spatial"
)

// Mesh is a tree over triangles. Any number of goroutines may cast rays at it at once.
type Mesh struct {
	triangles [][3]vec
	tree      tree
}

// NewMesh makes a mesh of triangles, whose corners run anticlockwise as seen from their fronts.
func NewMesh(triangles iter.Seq[[3]spatial.Vec3]) *Mesh {
	const leafSize = 4
	m := &Mesh{triangles: slices.Collect(triangles)}
	m.tree.build(m.appendBoxes(make([]box, 0, len(m.triangles))), leafSize)
	return m
}

func (m *Mesh) appendBoxes(boxes []box) []box {
	for i := range m.triangles {
		b := emptyBox()
		for _, corner := range m.triangles[i] {
			b.includePoint(corner)
		}
		boxes = append(boxes, b.padded())
	}
	return boxes
}

// Cast finds the first triangle that a ray meets, up to far. It returns the distance, in
// lengths of direction, and the normal of the triangle's front, of any length. Triangles that
// face away count only if backs is set.
func (m *Mesh) Cast(origin, direction spatial.Vec3, far float64, backs bool) (distance float64, normal spatial.Vec3, hit bool) {
	r := ray{origin: origin, direction: direction, span: span{0, far}, backs: backs}
	met := m.first(&r)
	if met == nil {
		return far, normal, false
	}
	return r.leave, met[1].Sub(met[0]).Cross(met[2].Sub(met[0])), true
}

func (m *Mesh) cast(r *ray) bool { return m.first(r) != nil }

// first shortens the ray to the first triangle that it meets, and returns that.
func (m *Mesh) first(r *ray) *[3]vec {
	r.inverse = reciprocal(r.direction)
	if len(m.tree.nodes) == 0 || !r.within(&m.tree.nodes[0].box, r.origin, r.inverse).exists() {
		return nil
	}
	return m.search(&m.tree.nodes[0], r, nil)
}

func (m *Mesh) search(n *node, r *ray, met *[3]vec) *[3]vec {
	if n.count > 0 {
		for _, item := range m.tree.items[n.first : n.first+n.count] {
			if triangle := &m.triangles[item]; r.stopAtTriangle(triangle) {
				met = triangle
			}
		}
		return met
	}
	near, far := &m.tree.nodes[n.first], &m.tree.nodes[n.first+1]
	inNear, inFar := r.within(&near.box, r.origin, r.inverse), r.within(&far.box, r.origin, r.inverse)
	if inFar.enter < inNear.enter {
		near, far, inNear, inFar = far, near, inFar, inNear
	}
	if inNear.exists() {
		met = m.search(near, r, met)
	}
	if inFar.exists() && inFar.enter <= r.leave {
		met = m.search(far, r, met)
	}
	return met
}

// ray is a ray in a shape's own frame. It gets shorter as it meets things.
type ray struct {
	origin, direction vec
	// inverse is one over the direction, set by the shapes that need it.
	inverse vec
	span
	backs bool
}

// stopAt ends the ray at a distance, if that is on it.
func (r *ray) stopAt(distance float64) bool {
	on := distance >= r.enter && distance <= r.leave
	if on {
		r.leave = distance
	}
	return on
}

// stopAtTriangle follows Möller and Trumbore, "Fast, Minimum Storage Ray-Triangle Intersection".
func (r *ray) stopAtTriangle(t *[3]vec) bool {
	const slack = 1e-7 // keeps a ray from slipping between two triangles
	edge1, edge2 := t[1].Sub(t[0]), t[2].Sub(t[0])
	across := r.direction.Cross(edge2)
	facing := edge1.Dot(across)
	if facing == 0 || facing < 0 && !r.backs {
		return false
	}
	offset := r.origin.Sub(t[0])
	u := offset.Dot(across) / facing
	if u < -slack || u > 1+slack {
		return false
	}
	along := offset.Cross(edge1)
	v := r.direction.Dot(along) / facing
	return v >= -slack && u+v <= 1+slack && r.stopAt(edge2.Dot(along)/facing)
}
