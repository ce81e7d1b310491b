package mesh

import "github.com/pergola-sim/pergola/server/spatial"

// Transform takes a point p to Linear·p + Offset. Unlike a pose, it may stretch.
type Transform struct {
	Linear spatial.Mat3
	Offset spatial.Vec3
}

// Identity returns the transform that changes nothing.
func Identity() Transform { return scaling(spatial.V(1, 1, 1)) }

func scaling(factors spatial.Vec3) Transform { return Transform{Linear: spatial.Diagonal(factors)} }

// Apply transforms a point.
func (t Transform) Apply(point spatial.Vec3) spatial.Vec3 { return t.Linear.Apply(point).Add(t.Offset) }

// Mul returns the transform that applies inner first and then t.
func (t Transform) Mul(inner Transform) Transform {
	return Transform{Linear: t.Linear.Mul(inner.Linear), Offset: t.Apply(inner.Offset)}
}
