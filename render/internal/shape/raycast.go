package shape

import (
	"sync"

	"github.com/pergola-sim/pergola/server/raycast"
	"github.com/pergola-sim/pergola/server/spatial"
)

// Raycast is [raycast.Mesh.Cast] in the mesh's own frame. It is safe to call while the mesh is drawn.
func (m *Mesh) Raycast(origin, direction spatial.Vec3, far float64, backs bool) (distance float64, normal spatial.Vec3, hit bool) {
	return m.pickable().Cast(origin, direction, far, backs)
}

// pickAt has rays meet a level of detail, as it is when the first of them comes.
func (m *Mesh) pickAt(detail int) {
	m.pickable = sync.OnceValue(func() *raycast.Mesh {
		o := m.outline(detail)
		return raycast.NewMesh(func(yield func([3]spatial.Vec3) bool) {
			for i := 0; i+2 < len(o.indices) && yield([3]spatial.Vec3{o.vertex(i), o.vertex(i + 1), o.vertex(i + 2)}); {
				i += 3
			}
		})
	})
}
