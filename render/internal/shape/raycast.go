package shape

import (
	"math"

	"github.com/pergola-sim/pergola/server/spatial"
)

// Raycast finds the first triangle that a ray meets, in the mesh's own frame.
// It returns the distance, in lengths of direction, and the outward normal, of
// any length. Triangles that face away count only if backs is set. It is safe to
// call while the mesh is drawn.
func (m *Mesh) Raycast(origin, direction spatial.Vec3, backs bool) (distance float64, normal spatial.Vec3, hit bool) {
	// slack keeps a ray from slipping between two triangles.
	const slack = 1e-6
	o := m.pickable()
	distance = math.Inf(1)
	for i := 0; i < len(o.indices); i += 3 {
		// Möller and Trumbore, "Fast, Minimum Storage Ray-Triangle Intersection".
		corner := o.vertex(i)
		edge1, edge2 := o.vertex(i+1).Sub(corner), o.vertex(i+2).Sub(corner)
		across := direction.Cross(edge2)
		facing := edge1.Dot(across)
		if facing == 0 || facing < 0 && !backs {
			continue
		}
		offset := origin.Sub(corner)
		u := offset.Dot(across) / facing
		if u < -slack || u > 1+slack {
			continue
		}
		along := offset.Cross(edge1)
		v, t := direction.Dot(along)/facing, edge2.Dot(along)/facing
		if v >= -slack && u+v <= 1+slack && t >= 0 && t < distance {
			distance, normal, hit = t, edge1.Cross(edge2), true
		}
	}
	return distance, normal, hit
}
