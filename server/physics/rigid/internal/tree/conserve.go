package tree

import (
	"math"

	"github.com/pergola-sim/pergola/server/spatial"
)

const (
	// Joint speeds of a floating tree are scaled by at most driftGain·(h·ω)², the
	// size of the integrator's own error. A free hand would pour the error of a
	// heavy tumbling base into its lightest joint.
	driftGain = 8
	// No tree's speeds are scaled by more than this part in a step.
	largestRescale = 0.5
	// An error of up to this part of the energy is left for the next step to correct,
	// and a larger one is written off.
	carriedEnergy = 1e-6
	// negligibleEnergy is the part of the energy that rounding may account for.
	negligibleEnergy = 1e-13
)

// ledger holds the kinetic energy and the momentum that a tree should have, from the
// impulses that it was given. Euler's method gains energy from the Coriolis terms,
// until a whipping chain blows up; so each step ends by making the books balance.
type ledger struct {
	// floating is true if the tree is one free piece, which keeps its momentum.
	floating bool
	energy   float64
	momentum vector // the angular part is about the centre of mass
	centre   vec3   // from the tree's origin
	spin     vec3   // at which a rigid body of its shape would have the momentum
}

func (l *ledger) choose(nodes []node) {
	bases := 0
	for i := range nodes {
		if nodes[i].base != nil {
			bases++
		}
	}
	l.floating = bases == 1 && nodes[0].factor != nil
}

// openLedger takes the present motion as right, and sets the nodes' momenta.
func (t *Tree) openLedger() {
	l := &t.ledger
	if l.energy, _ = t.measure(); l.floating {
		whole, momentum, _ := t.sums()
		l.centre = whole.moment.Scale(1 / whole.mass)
		l.momentum = vector{momentum.angular.Sub(l.centre.Cross(momentum.linear)), momentum.linear}
	}
}

// conserve corrects the velocities for the step's error, and sets the nodes' momenta.
func (t *Tree) conserve(h float64) {
	energy, driven := t.measure()
	switch l := &t.ledger; {
	case l.floating:
		if energy = t.conserveFloating(energy, h); !t.touched && t.realign(energy-l.energy, h) {
			t.place(false)
			energy, _ = t.measure()
			energy = t.conserveFloating(energy, h)
		}
	case !driven && energy > 0:
		scale := rescale(l.energy, energy, largestRescale)
		t.blend(scale, &vector{})
		energy = float64(energy * scale * scale)
	}
	if l := &t.ledger; !(math.Abs(energy-l.energy) <= carriedEnergy*energy) {
		l.energy = energy
	}
}

// measure sets the nodes' momenta. It returns the kinetic energy, and whether a
// moving anchor does work that the ledger cannot see.
func (t *Tree) measure() (energy float64, driven bool) {
	for i := range t.nodes {
		n := &t.nodes[i]
		if n.isAnchor() {
			driven = driven || n.velocity != vector{}
			continue
		}
		n.inertia.momentum(&n.momentum, &n.velocity)
		energy += n.velocity.dot(&n.momentum)
	}
	return float64(0.5 * energy), driven
}

// sums returns the inertia and momentum of the whole, and the square of its fastest spin.
func (t *Tree) sums() (whole inertia, momentum vector, fastest float64) {
	for i := range t.nodes {
		n := &t.nodes[i]
		whole.add(&n.inertia)
		momentum.add(&n.momentum)
		if spin := n.velocity.angular.Dot(n.velocity.angular); spin > fastest {
			fastest = spin
		}
	}
	return whole, momentum, fastest
}

// conserveFloating splits the motion into a rigid part, which holds all the momentum,
// and the rest, and corrects each. It returns the new kinetic energy.
func (t *Tree) conserveFloating(energy, h float64) float64 {
	l := &t.ledger
	whole, momentum, fastest := t.sums()
	l.centre = whole.moment.Scale(1 / whole.mass)
	due := vector{l.momentum.angular.Add(l.centre.Cross(l.momentum.linear)), l.momentum.linear}

	var central whitener
	whole.rotational.addPointMass(-whole.mass, l.centre)
	central.set(&whole.rotational)
	rigid, wanted := rigidTwist(&momentum, whole.mass, l.centre, &central), rigidTwist(&due, whole.mass, l.centre, &central)
	internal, wantedRigid := energy-float64(0.5*rigid.dot(&momentum)), float64(0.5*wanted.dot(&due))
	l.spin = wanted.angular
	scale := 1.0
	if internal > 0 {
		scale = rescale(l.energy-wantedRigid, internal, min(driftGain*h*h*fastest, largestRescale))
	}
	wanted.setSum(&wanted, &rigid, -scale)
	t.blend(scale, &wanted)
	t.measure()
	return wantedRigid + float64(internal*scale*scale)
}

// realign turns a flying tree by a hair against its angular momentum, to shed the
// excess energy that its joints could not. It reports whether it did.
func (t *Tree) realign(excess, h float64) bool {
	l, base := &t.ledger, t.nodes[0].base
	// A small turn a changes the energy by a·slope.
	slope := l.spin.Cross(l.momentum.angular)
	steepness := slope.Length()
	if math.Abs(excess) <= negligibleEnergy*l.energy || steepness == 0 {
		return false
	}
	most := min(driftGain*h*h*l.spin.Dot(l.spin), largestRescale)
	by, centre := turn(slope.Scale(clamp(-excess/steepness, -most, most)/steepness)), t.origin.Add(l.centre)
	base.Pose.Position = centre.Add(by.Rotate(base.Pose.Position.Sub(centre)))
	base.Pose.Rotation = renormalized(by.Mul(base.Pose.Rotation))
	base.orient()
	return true
}

// rigidTwist returns the twist at which a rigid body has a momentum.
func rigidTwist(momentum *vector, mass float64, centre vec3, central *whitener) vector {
	spin := central.applyTransposed(central.apply(momentum.angular.Sub(centre.Cross(momentum.linear))))
	return vector{spin, centre.Cross(spin).AddScaled(momentum.linear, 1/mass)}
}

// rescale returns the factor, within 1 ± most, by which speeds take one energy to another.
func rescale(wanted, actual, most float64) float64 {
	if !(wanted > 0) {
		return 1 - most
	}
	return clamp(math.Sqrt(wanted/actual), 1-most, 1+most)
}

// blend scales all speeds and momenta, and then adds a twist to every velocity.
func (t *Tree) blend(scale float64, twist *vector) {
	for i := range t.nodes {
		n := &t.nodes[i]
		n.velocity.setSum(twist, &n.velocity, scale)
		n.momentum.angular, n.momentum.linear = n.momentum.angular.Scale(scale), n.momentum.linear.Scale(scale)
		if n.axis != nil {
			n.axis.velocity = float64(n.axis.velocity * scale)
		} else if n.factor != nil {
			n.base.Velocity = spatial.Twist{Linear: n.velocity.at(n.base.Pose.Position.Sub(t.origin)), Angular: n.velocity.angular}
		}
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
		l.energy += impulse.dot(&mean)
		total.add(&impulse)
	}
	total.angular = total.angular.Sub(l.centre.Cross(total.linear))
	l.momentum.add(&total)
}
