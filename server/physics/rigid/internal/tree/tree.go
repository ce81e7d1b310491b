package tree

import (
	"github.com/pergola-sim/pergola/server/physics"
	"github.com/pergola-sim/pergola/server/physics/internal/check"
	"github.com/pergola-sim/pergola/server/physics/rigid/internal/solver"
	"github.com/pergola-sim/pergola/server/spatial"
)

// Tree is the mechanism of jointed bodies. It is a forest if it stands on several
// anchors, or if only gearboxes or mimic joints couple its parts.
type Tree struct {
	// Parents come before children in both. Links are in depth-first order.
	nodes []node
	links []link

	joints    []*Joint
	loops     []loop
	gearboxes []gearbox
	chain     []*node // those that may need a damper, parents first

	dofs int
	mass float64
	// Whether any body has added mass, and whether any has no gravity.
	wet, partlyWeightless bool
	// origin is the point at which vectors are taken. It follows the first link,
	// so that precision does not depend on where in the world the tree is.
	origin vec3
	ledger ledger
	lever  []float64 // the whitened direction in which the ledger repays

	dof     int       // where the tree starts in the solver's Y
	touched bool      // whether anything outside it presses on it in this step
	rows    []keptRow // the rows of this step that carry an impulse to the next
}

// node is a frame that moves rigidly, with all that is welded to it. A base node is
// a free body or an anchor; any other is one axis away from its parent.
type node struct {
	tree   *Tree
	parent *node

	base   *Body       // of a base node
	factor *baseFactor // of a free base

	axis *Axis
	sign float64 // -1 if the tree passes through the joint from child to parent
	// carrier is the node in which the axis is fixed.
	carrier *node

	// dof is the node's first entry in the tree's part of Y, and end is past its last.
	dof, end int

	s        vector // the twist of a unit speed of the axis
	velocity vector
	pivot    vec3    // a point of the axis
	damper   float64 // times h; see steadyChain

	inertia  inertia
	fluid    *articulated // the added mass of its bodies, or nil
	momentum vector
	// bias is the wrench that keeps the node on its course while no speed changes,
	// and drift is its acceleration on that course.
	bias, drift vector
	impulse     vector // of the forces of this step, on the node and through its children

	// With I the articulated inertia and D = s·I·s: u = I·s/√D and scale = 1/√D.
	articulated articulated
	u           vector
	scale       float64
	change      vector // of the velocity, in this step

	// For the ledger: the bias of the subtree, the impulse on the axis that takes back
	// an error, and the speed at which that works.
	load                 vector
	repayment, meanSpeed float64
}

func (n *node) isAnchor() bool { return n.base != nil && n.factor == nil }

func (n *node) isFixed() bool { return n.isAnchor() && n.base.Motion == physics.Static }

// link is a body in its place in the tree.
type link struct {
	body *Body
	// share is the part of the body's mass that is here. The rest is on its phantoms.
	share float64
	// end is past the last link of the subtree.
	end int

	// The rest is zero for a free base.
	joint    *Joint
	reversed bool
	parent   *Body
	axes     []node
	// With one axis or none, at the angle θ, the body is turned in the parent by
	// cos(θ/2)·level + sin(θ/2)·raised. along is the axis in the parent, and reach leads from
	// the joint to the body, in the body.
	level, raised spatial.Quat
	along, reach  vec3
	// before places the joint in the parent, and after places the body in the joint.
	before, after spatial.Pose
}

type keptRow struct {
	index int
	warm  *solver.Warm
}

// Dofs implements [Mechanism].
func (t *Tree) Dofs() int { return t.dofs }

// Begin implements [Mechanism].
func (t *Tree) Begin(p *solver.Problem, dof int, h float64, gravity vec3) bool {
	t.dof, t.touched = dof, false
	for _, j := range t.joints {
		j.remember()
	}
	t.startHere()
	t.setOwnForces(h, gravity)
	t.addLinkForces(h, gravity)
	y := p.Y[dof : dof+t.dofs]
	t.factorise(y, h)
	t.repay(y, h)
	energy := 0.0
	for _, value := range y {
		energy += float64(value * value)
	}
	if !(energy < check.BlownUp*check.BlownUp*t.mass) {
		clear(y)
		t.restore()
		return false
	}
	return true
}

// End implements [Mechanism].
func (t *Tree) End(p *solver.Problem, h float64) bool {
	t.keepImpulses(p)
	t.changeSpeeds(p.Y[t.dof : t.dof+t.dofs])
	t.record(h)
	t.advanceBases(h)
	t.realign(h)
	for i := range t.gearboxes {
		t.gearboxes[i].measure()
	}
	for _, j := range t.joints {
		j.advance(h)
	}
	t.place(false)
	t.audit()
	t.steadyChain(h)
	t.publishVelocities()
	for i := range t.links {
		if !t.links[i].body.isSane() {
			t.restore()
			return false
		}
	}
	return true
}

// Reload implements [Mechanism].
func (t *Tree) Reload() {
	for i := range t.links {
		if l := &t.links[i]; l.joint == nil {
			l.body.orient()
		} else {
			l.attach()
		}
	}
	t.place(true)
	t.openLedger()
	t.publishVelocities()
	for i := range t.links {
		t.links[i].body.Start = t.links[i].body.State
	}
}

// Stop implements [Mechanism].
func (t *Tree) Stop() {
	for i := range t.links {
		if b := t.links[i].body; !b.IsFixed() {
			b.Velocity = spatial.Twist{}
		}
	}
	for _, j := range t.joints {
		for i := range j.Axes {
			j.Axes[i].Velocity = 0
		}
	}
	for _, n := range t.chain {
		n.damper = 0
	}
	t.place(false)
	t.ledger = ledger{floating: t.ledger.floating}
	t.openLedger()
	t.publishVelocities()
	t.startHere()
}

// Base returns the free body or the anchor from which a body hangs, which may be itself.
func (b *Body) Base() *Body {
	n := b.node
	if n == nil {
		return b
	}
	for n.parent != nil {
		n = n.parent
	}
	return n.base
}

// startHere sets the Start of the bodies that move. Other islands may be reading the rest.
func (t *Tree) startHere() {
	for i := range t.links {
		if b := t.links[i].body; !b.node.isFixed() {
			b.Start = b.State
		}
	}
}

// restore puts the tree, at rest, where the step began, and forgets what acted on it.
func (t *Tree) restore() {
	for i := range t.links {
		if b := t.links[i].body; !b.IsFixed() {
			b.State = b.Start
			b.orient()
		}
		t.links[i].body.wasPushed = false
	}
	for i := range t.nodes {
		t.nodes[i].bias, t.nodes[i].repayment = vector{}, 0
	}
	for _, j := range t.joints {
		j.restore()
	}
	for i := range t.loops {
		t.loops[i].impulse = spatial.Wrench{}
	}
	for i := range t.gearboxes {
		t.gearboxes[i].warm = solver.Warm{}
	}
	t.Stop()
}
