package tree

import "math"

const (
	// An axis repays at most repayGain·h·ω of its Coriolis impulse, and never more than
	// all of it. ω is the rate at which the tree turns and passes its energy around.
	repayGain = 16
	// largestDebt is the part of the kinetic energy above which a debt is written off.
	largestDebt = 0.25
)

// ledger holds the kinetic energy and the momentum that a tree should have, from the
// impulses that it was given. Euler's method gains energy from the Coriolis terms,
// until a whipping chain blows up, so the error of each step is taken back.
type ledger struct {
	// energy is what is due, and debt is how much more the tree has.
	energy, debt float64
	// fastest is the square of the fastest spin.
	fastest float64

	// floating is true if the tree is one free piece, which keeps its momentum.
	floating bool
	momentum vector // the angular part is about the centre of mass
	centre   vec3   // from the tree's origin
	// A small turn a of a floating tree, against its momentum, changes its energy by
	// a·slope. wobble is the angular acceleration that it would have if it were rigid.
	slope  vec3
	wobble float64
	// turn is what is added to this step's motion, to repay some of the debt.
	turn vec3
}

func isOneFreePiece(nodes []node) bool {
	for i := range nodes[1:] {
		if nodes[1+i].base != nil {
			return false
		}
	}
	return nodes[0].factor != nil
}

// openLedger takes the present motion as right, and sets the nodes' momenta.
func (t *Tree) openLedger() {
	l := &t.ledger
	*l = ledger{floating: l.floating}
	if l.energy, _ = t.measure(); l.floating {
		whole, momentum := t.sums()
		l.centre = whole.moment.Scale(1 / whole.mass)
		l.momentum = vector{momentum.angular.Sub(l.centre.Cross(momentum.linear)), momentum.linear}
	}
}

// record adds this step's impulses, and the work that they did at the mean velocity.
func (t *Tree) record(h float64) {
	l := &t.ledger
	var total vector
	for i := range t.nodes {
		n := &t.nodes[i]
		if n.isAnchor() {
			continue
		}
		var impulse, mean vector
		n.inertia.momentum(&impulse, &n.change)
		impulse.setSum(&impulse, &n.bias, h)
		mean.setSum(&n.velocity, &n.change, 0.5)
		l.energy += impulse.dot(&mean) - float64(n.repayment*n.meanSpeed)
		total.add(&impulse)
	}
	total.angular = total.angular.Sub(l.centre.Cross(total.linear))
	l.momentum.add(&total)
}

// audit ends a step. It restores the momentum, finds the debt, and sets the nodes' momenta.
func (t *Tree) audit() {
	l := &t.ledger
	energy, driven := t.measure()
	if l.floating {
		t.restoreMomentum()
		energy, _ = t.measure()
	}
	most := float64(largestDebt * energy)
	if driven {
		most = 0
	}
	l.debt = clamp(energy-l.energy, -most, most)
	l.energy = energy - l.debt
}

// measure sets the nodes' momenta. It returns the kinetic energy, and whether a
// moving anchor does work that the ledger cannot see.
func (t *Tree) measure() (energy float64, driven bool) {
	fastest := 0.0
	for i := range t.nodes {
		n := &t.nodes[i]
		if n.isAnchor() {
			driven = driven || n.velocity != vector{}
			continue
		}
		n.inertia.momentum(&n.momentum, &n.velocity)
		energy += n.velocity.dot(&n.momentum)
		if spin := n.velocity.angular.Dot(n.velocity.angular); spin > fastest {
			fastest = spin
		}
	}
	t.ledger.fastest = fastest
	return float64(0.5 * energy), driven
}

func (t *Tree) sums() (whole inertia, momentum vector) {
	for i := range t.nodes {
		whole.add(&t.nodes[i].inertia)
		momentum.add(&t.nodes[i].momentum)
	}
	return whole, momentum
}

// restoreMomentum adds to a floating tree the rigid motion that gives it its due.
func (t *Tree) restoreMomentum() {
	l := &t.ledger
	whole, momentum := t.sums()
	l.centre = whole.moment.Scale(1 / whole.mass)
	whole.rotational.addPointMass(-whole.mass, l.centre)
	var central whitener
	central.set(&whole.rotational)

	var extra vector
	extra.angular = central.solve(l.momentum.angular.Sub(momentum.angular).Add(l.centre.Cross(momentum.linear)))
	extra.linear = l.centre.Cross(extra.angular).AddScaled(l.momentum.linear.Sub(momentum.linear), 1/whole.mass)
	for i := range t.nodes {
		t.nodes[i].velocity.add(&extra)
	}
	base, velocity := t.nodes[0].base, &t.nodes[0].velocity
	base.Velocity.Angular, base.Velocity.Linear = velocity.angular, velocity.at(base.Pose.Position.Sub(t.origin))

	l.slope = central.solve(l.momentum.angular).Cross(l.momentum.angular)
	l.wobble = central.solve(l.slope).Length()
}

// repay shares out the debt where it arose. A flying tree turns by a hair, since one
// of welded links has no other way, and the joints take the rest.
func (t *Tree) repay(h float64, flying bool) {
	l := &t.ledger
	debt := l.debt
	if l.turn = (vec3{}); flying && l.wobble > 0 {
		steepness, most := l.slope.Length(), min(h*h*l.wobble, h*math.Sqrt(l.fastest))
		angle := clamp(-debt/steepness, -most, most)
		l.turn, debt = l.slope.Scale(angle/steepness), debt+float64(angle*steepness)
	}
	// Energy that was lost and cannot be given back at once stays lost.
	l.energy += min(0, debt+t.repayOnAxes(debt, h))
}

// repayOnAxes gives each axis an impulse in proportion to its Coriolis force c and to
// that force's power. Scaling all speeds would be simpler, but would let an arm's
// error brake a flywheel on the same base. It returns the work that they will do.
func (t *Tree) repayOnAxes(debt, h float64) float64 {
	for i := range t.nodes {
		t.nodes[i].load = t.nodes[i].bias
	}
	var sum, strongest float64
	for i := len(t.nodes) - 1; i >= 0; i-- {
		if n := &t.nodes[i]; n.axis != nil {
			n.parent.load.add(&n.load)
			c := n.s.dot(&n.load)
			power := float64(c * n.axis.Velocity)
			n.repayment, sum = c*power, sum+float64(power*power)
			if power = math.Abs(power); power > strongest {
				strongest = power
			}
		}
	}
	scale := 0.0
	if sum > 0 {
		rate := math.Sqrt(t.ledger.fastest) + strongest/(t.ledger.energy+t.ledger.debt)
		most := h * min(repayGain*h*rate, 1) / strongest
		scale = clamp(-debt/sum, -most, most)
	}
	for i := range t.nodes {
		t.nodes[i].repayment = float64(t.nodes[i].repayment * scale)
	}
	return float64(scale * sum)
}

// realign gives a floating tree the turn that repay chose, about its centre of mass.
func (t *Tree) realign() {
	if l, base := &t.ledger, t.nodes[0].base; l.turn != (vec3{}) {
		by, centre := turn(l.turn), t.origin.Add(l.centre)
		base.Pose.Position = centre.Add(by.Rotate(base.Pose.Position.Sub(centre)))
		base.Pose.Rotation = renormalized(by.Mul(base.Pose.Rotation))
		base.orient()
	}
}
