package mesh

import (
	"slices"

	"github.com/pergola-sim/pergola/server/internal/blend"
	"github.com/pergola-sim/pergola/server/spatial"
)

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

func translation(offset spatial.Vec3) Transform {
	return Transform{Linear: Identity().Linear, Offset: offset}
}

func rotation(q spatial.Quat) Transform { return Transform{Linear: q.Matrix()} }

// fromRows reads the first three rows of a 4x4 matrix.
func fromRows(m []float64) Transform {
	return Transform{
		Linear: spatial.Mat3{X: spatial.V(m[0], m[1], m[2]), Y: spatial.V(m[4], m[5], m[6]), Z: spatial.V(m[8], m[9], m[10])},
		Offset: spatial.V(m[3], m[7], m[11]),
	}
}

// fromColumns reads a 4x4 matrix that is given column by column.
func fromColumns(m []float64) Transform {
	return Transform{Linear: fromRows(m).Linear.Transposed(), Offset: spatial.V(m[12], m[13], m[14])}
}

// inverse is not finite for a transform that flattens.
func (t Transform) inverse() Transform {
	linear := t.Linear.Inverse()
	return Transform{Linear: linear, Offset: linear.Apply(t.Offset).Neg()}
}

func (t Transform) isFinite() bool { return t.Linear.IsFinite() && t.Offset.IsFinite() }

func (k Key) transform() Transform {
	return Transform{Linear: k.Rotation.Matrix().Mul(spatial.Diagonal(k.Scale)), Offset: k.Position}
}

// key splits t into a scale, a rotation and a translation. Any shear is lost.
func (t Transform) key(time float64) Key {
	axes := t.Linear.Transposed()
	scale := spatial.V(axes.X.Length(), axes.Y.Length(), axes.Z.Length())
	if t.Linear.Determinant() < 0 {
		scale.X, axes.X = -scale.X, axes.X.Neg()
	}
	return Key{Time: time, Position: t.Offset, Scale: scale, Rotation: turnOnto(axes.X.Normalized(), axes.Y.Normalized(), axes.Z.Normalized())}
}

// turnOnto returns the rotation that takes the axes onto x, y and z. Each candidate is
// that quaternion times four of its own components, and the longest is the most exact.
func turnOnto(x, y, z spatial.Vec3) spatial.Quat {
	best := spatial.Quat{W: 1 + x.X + y.Y + z.Z, X: y.Z - z.Y, Y: z.X - x.Z, Z: x.Y - y.X}
	for _, q := range []spatial.Quat{
		{W: y.Z - z.Y, X: 1 + x.X - y.Y - z.Z, Y: x.Y + y.X, Z: z.X + x.Z},
		{W: z.X - x.Z, X: x.Y + y.X, Y: 1 - x.X + y.Y - z.Z, Z: y.Z + z.Y},
		{W: x.Y - y.X, X: z.X + x.Z, Y: y.Z + z.Y, Z: 1 - x.X - y.Y + z.Z},
	} {
		if blend.Dot(q, q) > blend.Dot(best, best) {
			best = q
		}
	}
	return best.Normalized()
}

// transformed returns a copy of a part, which is not inside out even if t mirrors.
func (p Part) transformed(t Transform) Part {
	if t == Identity() {
		return p
	}
	// The cofactors turn normals as the inverse transpose does, and exist even if t flattens.
	m := t.Linear
	cofactors := spatial.Mat3{X: m.Y.Cross(m.Z), Y: m.Z.Cross(m.X), Z: m.X.Cross(m.Y)}
	if m.Determinant() < 0 {
		cofactors, p.Indices = cofactors.Scale(-1), slices.Clone(p.Indices)
		for i := 0; i < len(p.Indices); i += 3 {
			p.Indices[i+1], p.Indices[i+2] = p.Indices[i+2], p.Indices[i+1]
		}
	}
	p.Positions, p.Normals = slices.Clone(p.Positions), slices.Clone(p.Normals)
	for i := range p.Positions {
		p.Positions[i] = t.Apply(p.Positions[i])
		p.Normals[i], _ = direction(cofactors.Apply(p.Normals[i]))
	}
	return p
}

func uniformScaling(factor float64) Transform { return scaling(spatial.V(factor, factor, factor)) }
