package scene

import (
	"math"

	"github.com/g3n/engine/core"

	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/spatial"
)

// EachVisual visits the visuals that an entity holds, lights' markers included.
func (s *Scene) EachVisual(e ecs.Entity, visit func(*Visual)) {
	if n := s.nodes[e]; n != nil {
		eachBelow(n.Node, visit)
	}
}

func eachBelow(parent *core.Node, visit func(*Visual)) {
	for _, child := range parent.Children() {
		if v, isVisual := child.(*Visual); isVisual {
			visit(v)
		} else {
			eachBelow(child.GetNode(), visit)
		}
	}
}

// Extent returns the box, along the world's axes, round the visuals that an entity holds.
func (s *Scene) Extent(e ecs.Entity) (low, high spatial.Vec3, found bool) {
	s.EachVisual(e, func(v *Visual) {
		b := &v.Bounds
		if math.IsNaN(b.Radius) {
			return
		}
		reach := spatial.V(b.Reach(spatial.V(1, 0, 0)), b.Reach(spatial.V(0, 1, 0)), b.Reach(spatial.V(0, 0, 1)))
		from, to := b.Centre.Sub(reach), b.Centre.Add(reach)
		if !found {
			low, high, found = from, to, true
		}
		low = spatial.V(min(low.X, from.X), min(low.Y, from.Y), min(low.Z, from.Z))
		high = spatial.V(max(high.X, to.X), max(high.Y, to.Y), max(high.Z, to.Z))
	})
	return low, high, found
}
