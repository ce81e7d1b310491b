package mesh

import (
	"math"

	"github.com/pergola-sim/pergola/server/spatial"
)

// Solid measures the space that a mesh encloses.
type Solid struct {
	// Volume is zero if the mesh is open or flat.
	Volume float64
	Centre spatial.Vec3
	// Spread is the mean of r·rᵀ over the space, with r measured from Centre.
	Spread spatial.Mat3
}

// Solid returns the measures of the mesh, which it works out once.
func (m *Mesh) Solid() Solid {
	m.measure.Do(func() { m.solid = m.sumTetrahedra() })
	return m.solid
}

// sumTetrahedra joins each triangle to the middle of the mesh. Tetrahedra behind
// triangles that face the middle count as negative, which leaves just the inside.
func (m *Mesh) sumTetrahedra() Solid {
	low, high := m.Bounds()
	middle := low.Add(high).Scale(0.5)
	var volume, area float64
	var moment, opening spatial.Vec3
	var second, flux spatial.Mat3
	for t := range m.Triangles(spatial.V(1, 1, 1)) {
		a, b, c := t[0].Sub(middle), t[1].Sub(middle), t[2].Sub(middle)
		sum, front := a.Add(b).Add(c), cross(a, b, c)
		part := a.Dot(front) / 6
		volume, area, opening = volume+part, area+front.Length()/2, opening.AddScaled(front, 0.5)
		moment = moment.AddScaled(sum, part/4)
		second = second.Add(outer(a).Add(outer(b)).Add(outer(c)).Add(outer(sum)).Scale(part / 20))
		flux = flux.Add(spatial.Mat3{X: front.Scale(sum.X), Y: front.Scale(sum.Y), Z: front.Scale(sum.Z)}.Scale(1.0 / 6))
	}
	// The areas of a closed surface cancel as vectors. Small gaps are common and do little harm.
	const gaps, flatness = 0.01, 1e-9
	if opening.Length() > gaps*area || math.Abs(volume) <= flatness*area*high.Sub(low).Length() || isLopsided(flux.Scale(1/volume)) {
		return Solid{}
	}
	centre := moment.Scale(1 / volume)
	return Solid{Volume: math.Abs(volume), Centre: middle.Add(centre), Spread: second.Scale(1 / volume).Add(outer(centre).Scale(-1))}
}

// isLopsided finds openings whose areas cancel, such as the two ends of a tube. It takes the
// integral of r·nᵀ over the surface, for each unit of volume, which is the identity if the surface is closed.
func isLopsided(flux spatial.Mat3) bool {
	const most = 0.25 // a tube has √1.5
	excess := flux.Add(Identity().Linear.Scale(-1))
	squared := excess.Mul(excess)
	return squared.X.X+squared.Y.Y+squared.Z.Z > most*most
}

func outer(v spatial.Vec3) spatial.Mat3 {
	return spatial.Mat3{X: v.Scale(v.X), Y: v.Scale(v.Y), Z: v.Scale(v.Z)}
}
