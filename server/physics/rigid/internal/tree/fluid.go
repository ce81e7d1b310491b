package tree

import (
	"errors"
	"math"

	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/spatial"
)

// WithFluid returns the mass of a body that must move a fluid aside, or an error if some
// motion would then take no energy.
func (m Mass) WithFluid(added *sdf.AddedMass) (Mass, error) {
	for i := range added {
		for k, entry := range added[i] {
			if !(math.Abs(entry) <= largestMass) || entry != added[k][i] {
				return Mass{}, errors.New("the added mass must be a symmetric matrix of numbers that are not too large")
			}
		}
	}
	if *added == (sdf.AddedMass{}) {
		return m, nil
	}
	block := func(row, column int) spatial.Mat3 {
		return spatial.Mat3{X: load(added[row][column:]), Y: load(added[row+1][column:]), Z: load(added[row+2][column:])}
	}
	m.fluid = &articulated{linear: symmetricPart(block(0, 0)), angular: symmetricPart(block(3, 3)), coupling: block(3, 0)}

	own := inertia{mass: m.mass, moment: m.centre.Scale(m.mass), rotational: m.inertia}
	own.rotational.addPointMass(m.mass, m.centre)
	var whole articulated
	whole.setRigid(&own)
	whole.add(m.fluid)
	if !whole.isPositive() {
		return Mass{}, errors.New("the added mass is impossible: with it some motion has negative energy; " +
			"its diagonal is positive, unlike the derivatives that tables of hydrodynamics give")
	}
	return m, nil
}

func (a *articulated) isPositive() bool {
	if !a.linear.isPositive(0) {
		return false
	}
	var f baseFactor
	rest := f.setLinear(a)
	return rest.isPositive(0)
}

// MovesFluid reports whether the body has added mass. Only a [Tree] can move such a body.
func (b *Body) MovesFluid() bool { return b.mass.fluid != nil }

func (t *Tree) addFluids() {
	for i := range t.links {
		if l, b := &t.links[i], t.links[i].body; b.MovesFluid() {
			d := b.mass.fluid.linear.diagonal
			t.wet, b.node.fluid = true, new(articulated)
			t.mass += float64(l.share * max(d.X, d.Y, d.Z, 0))
		}
	}
}

func (t *Tree) placeFluids() {
	for i := range t.nodes {
		if fluid := t.nodes[i].fluid; fluid != nil {
			*fluid = articulated{}
		}
	}
	for i := range t.links {
		if l := &t.links[i]; l.body.MovesFluid() {
			l.body.node.fluid.addFluid(l.body, l.share, t.origin)
		}
	}
}

// addFluid adds a share of a body's added mass, in the world's axes and about origin.
func (a *articulated) addFluid(b *Body, share float64, origin vec3) {
	var turned articulated
	turned.angular.addRotated(&b.mass.fluid.angular, &b.axes, share)
	turned.linear.addRotated(&b.mass.fluid.linear, &b.axes, share)
	coupling := b.axes.Mul(b.mass.fluid.coupling).Mul(b.axes.Transposed()).Scale(share)

	// A twist (ω, v) at origin is (ω, v - r × ω) at the body, whose momentum (L, p) is (L + r × p, p) here.
	r := skew(b.Pose.Position.Sub(origin))
	turned.coupling = coupling.Add(r.Mul(turned.linear.matrix()))
	carried := symmetricPart(turned.coupling.Add(coupling).Mul(r.Transposed()))
	turned.angular.add(&carried)
	a.add(&turned)
}

func (a *articulated) add(other *articulated) {
	a.angular.add(&other.angular)
	a.linear.add(&other.linear)
	a.coupling = a.coupling.Add(other.coupling)
}

func (a *articulated) addMomentum(h, v *vector) {
	var part vector
	a.momentum(&part, v)
	h.add(&part)
}

// momentumAt sets h to the momentum of the node's bodies, and of their fluid, at twist v.
func (n *node) momentumAt(h, v *vector) {
	if n.inertia.momentum(h, v); n.fluid != nil {
		n.fluid.addMomentum(h, v)
	}
}

// fluidImpulse returns the momentum of the body's fluid in a state, about the body's origin.
func (b *Body) fluidImpulse(s *State) spatial.Wrench {
	rotation, back := s.Pose.Rotation, s.Pose.Rotation.Inverse()
	var h vector
	b.mass.fluid.momentum(&h, &vector{back.Rotate(s.Velocity.Angular), back.Rotate(s.Velocity.Linear)})
	return spatial.Wrench{Force: rotation.Rotate(h.linear), Torque: rotation.Rotate(h.angular)}
}

// restoreWetMomentum is restoreMomentum for a tree with added mass, given its sums.
func (t *Tree) restoreWetMomentum(own *inertia, momentum *vector) {
	l := &t.ledger
	l.momentum.angular = l.momentum.angular.Sub(t.origin.Sub(l.wetOrigin).Cross(l.momentum.linear))
	l.wetOrigin = t.origin
	var whole articulated
	whole.setRigid(own)
	for i := range t.nodes {
		if fluid := t.nodes[i].fluid; fluid != nil {
			whole.add(fluid)
		}
	}
	var factor baseFactor
	var y [freeDofs]float64
	var extra vector
	factor.set(&whole)
	factor.whiten(y[:], l.momentum.linear.Sub(momentum.linear), l.momentum.angular.Sub(momentum.angular))
	factor.twist(&extra, y[:])
	t.addRigidMotion(&extra)
}
