package tree

import "math"

const (
	// An axis repays at most repayGain·h·ω of its Coriolis impulse, and never more than
	// all of it. ω is the rate at which the tree turns and passes its energy around.
	repayGain = 16
	// A debt of up to toleratedDebt of the highest kinetic energy so far is left alone,
	// so that ordinary motion is step for step that of Gazebo. One over largestDebt
	// of it is written off.
	toleratedDebt = 0.005
	largestDebt   = 0.25
	// debtMemory is the steps over which the lasting debt is a mean. The crack of a whip passes in two or three.
	debtMemory = 20
)

// ledger holds the kinetic energy and the momentum that a tree should have, from the
// impulses that it was given. Euler's method gains energy from the Coriolis terms,
// until a whipping chain blows up, so the error is taken back.
type ledger struct {
	// energy is what is due, and debt is how much more the tree has.
	energy, debt float64
	highest      float64 // the most that it has had
	lasting      float64 // the mean of the recent debts
	// fastest is the square of the fastest spin.
	fastest float64

	// floating is true if the tree is one free piece, which keeps its momentum.
	floating bool
	momentum vector // the angular part is about the centre of mass
	// centre is from the tree's origin. In a fluid the centre of mass does not move along
	// the momentum, so the origin itself stands in, and wetOrigin is where that was.
	centre, wetOrigin vec3
	// wobble is the angular acceleration that the tree would have if it were rigid.
	wobble vec3
}

func isOneFreePiece(nodes []node) bool {
	for i := range nodes[1:] {
		if nodes[1+i].base != nil {
			return false
		}
	}
	return nodes[0].factor != nil
}

// openLedger takes the present motion as given, with any old debt, and sets the nodes' momenta.
func (t *Tree) openLedger() {
	l := &t.ledger
	energy, _ := t.measure()
	l.energy, l.wobble = energy-l.debt, vec3{}
	if l.floating {
		whole, momentum := t.sums()
		if l.wetOrigin = t.origin; !t.wet {
			l.centre = whole.moment.Scale(1 / whole.mass)
		}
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
		n.momentumAt(&impulse, &n.change)
		impulse.setSum(&impulse, &n.bias, h)
		mean.setSum(&n.velocity, &n.change, 0.5)
		l.energy += impulse.dot(&mean) - float64(n.repayment*n.meanSpeed)
		if l.floating {
			total.add(&impulse)
		}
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
	l.highest = max(l.highest, energy)
	most := float64(largestDebt * l.highest)
	owed := energy - l.energy
	if driven {
		owed = 0
	}
	l.debt = clamp(owed, -most, most)
	l.energy = energy - l.debt
	l.lasting += (min(owed, energy) - l.lasting) / debtMemory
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
		n.momentumAt(&n.momentum, &n.velocity)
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
	if t.wet {
		t.restoreWetMomentum(&whole, &momentum)
		return
	}
	l.centre = whole.moment.Scale(1 / whole.mass)
	whole.rotational.addPointMass(-whole.mass, l.centre)
	var central whitener
	central.set(&whole.rotational)

	var extra vector
	extra.angular = central.solve(l.momentum.angular.Sub(momentum.angular).Add(l.centre.Cross(momentum.linear)))
	extra.linear = l.centre.Cross(extra.angular).AddScaled(l.momentum.linear.Sub(momentum.linear), 1/whole.mass)
	t.addRigidMotion(&extra)
	l.wobble = central.solve(l.momentum.angular.Cross(central.solve(l.momentum.angular)))
}

func (t *Tree) addRigidMotion(extra *vector) {
	for i := range t.nodes {
		t.nodes[i].velocity.add(extra)
	}
	base, velocity := t.nodes[0].base, &t.nodes[0].velocity
	base.Velocity.Angular, base.Velocity.Linear = velocity.angular, velocity.at(base.Pose.Position.Sub(t.origin))
}

// repay gives each axis an impulse, against or with its motion, in proportion to its
// Coriolis force. Scaling all speeds would be simpler, but would let an arm's error
// brake a flywheel on the same base.
func (t *Tree) repay(y []float64, h float64) {
	l := &t.ledger
	tolerated := float64(toleratedDebt * l.highest)
	debt := l.debt - clamp(l.debt, -tolerated, tolerated)
	var power, scale float64
	if debt != 0 {
		power = t.weighAxes()
	}
	if power > 0 {
		rate := math.Sqrt(l.fastest) + power/(l.energy+l.debt)
		// The energy changes by scale·power + ½·scale²·mobility. With light links the
		// second term soon wins, and the repayment would itself shake the tree.
		most := min(h*min(repayGain*h*rate, 1), 0.5*power/t.whitenRepayments())
		scale = clamp(-debt/power, -most, most)
		for i, lever := range t.lever {
			y[i] += float64(scale * lever)
		}
	}
	for i := range t.nodes { // record keeps the work of these impulses out of what is due.
		t.nodes[i].repayment = float64(t.nodes[i].repayment * scale)
	}
	// Energy that was lost and cannot be given back at once stays lost.
	l.energy += min(0, debt+float64(scale*power))
}

// weighAxes sets each repayment to the axis's Coriolis force, with the sign of its
// speed, and returns the power of them all.
func (t *Tree) weighAxes() (power float64) {
	for i := range t.nodes {
		t.nodes[i].load, t.nodes[i].repayment = t.nodes[i].bias, 0
	}
	for i := len(t.nodes) - 1; i >= 0; i-- {
		n := &t.nodes[i]
		if n.axis == nil {
			continue
		}
		n.parent.load.add(&n.load)
		if speed := n.axis.Velocity; speed != 0 {
			n.repayment = math.Copysign(n.s.dot(&n.load), speed)
			power += float64(n.repayment * speed)
		}
	}
	return power
}

// whitenRepayments sets the lever, and returns its mobility. It takes one pass, where whitenOnAxis would take one for each axis.
func (t *Tree) whitenRepayments() (mobility float64) {
	clear(t.lever)
	for i := range t.nodes {
		t.nodes[i].load = vector{}
	}
	for i := len(t.nodes) - 1; i >= 0; i-- {
		switch n := &t.nodes[i]; {
		case n.factor != nil:
			n.factor.whiten(t.lever[n.dof:], n.load.linear, n.load.angular)
		case n.axis != nil:
			t.lever[n.dof] = float64(n.scale * (n.s.dot(&n.load) + n.repayment))
			n.parent.load.add(&n.load)
			n.parent.load.setSum(&n.parent.load, &n.u, -t.lever[n.dof])
		}
	}
	for _, lever := range t.lever {
		mobility += float64(lever * lever)
	}
	return mobility
}

// realign turns a tree in free flight as its mean spin would have, and not its last.
// Welded links have no axis to repay on, and would lose their tumble.
func (t *Tree) realign(h float64) {
	l, base := &t.ledger, t.nodes[0].base
	if t.touched || l.wobble == (vec3{}) || h*h*l.fastest > 1 {
		return
	}
	by, centre := turn(l.wobble.Scale(-0.5*h*h)), t.origin.Add(l.centre)
	base.Pose.Position = centre.Add(by.Rotate(base.Pose.Position.Sub(centre)))
	base.Pose.Rotation = renormalized(by.Mul(base.Pose.Rotation))
	base.orient()
}
