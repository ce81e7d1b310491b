package tree

import (
	"github.com/pergola-sim/pergola/server/physics"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/spatial"
)

// New builds the tree of some dynamic bodies and all their joints, in an order that
// depends only on that of the arguments. The tree takes the velocities that are
// nearest to those of the bodies, which keeps their momentum.
func New(bodies []*Body, joints []*Joint) *Tree {
	t := &Tree{joints: joints}
	b := builder{tree: t, edges: map[*Body][]*Joint{}, copies: map[*Body]float64{}, anchors: map[*Body]*node{}}
	nodes := len(bodies)
	for _, j := range joints {
		nodes += len(j.Axes) + 1
	}
	// Nodes point at each other, so their slice must not move.
	t.nodes = make([]node, 0, nodes)
	for _, body := range bodies {
		body.release()
		t.mass += body.mass.mass
		t.partlyWeightless = t.partlyWeightless || body.NoGravity
	}
	b.span(joints)
	b.growFromAnchors(joints)
	b.growFromFreeBodies(bodies)
	for i := range t.links {
		l := &t.links[i]
		l.share = 1 / (1 + b.copies[t.original(l.body)])
	}
	t.addFluids()
	t.ledger.floating = isOneFreePiece(t.nodes)
	t.findChain()
	t.lever = make([]float64, t.dofs)
	t.adoptVelocities()
	return t
}

type builder struct {
	tree    *Tree
	edges   map[*Body][]*Joint // the joints that lead on from each body
	closers map[*Joint]bool    // the joints that close a loop
	copies  map[*Body]float64  // how many phantoms each body has
	anchors map[*Body]*node
}

func isDynamic(b *Body) bool { return b.Motion == physics.Dynamic }

// span sorts the joints into a spanning forest, those that close loops, and gearboxes.
func (b *builder) span(joints []*Joint) {
	b.closers = map[*Joint]bool{}
	sets := disjointSets{}
	for _, j := range joints {
		switch {
		case j.Type == sdf.Gearbox:
			b.tree.gearboxes = append(b.tree.gearboxes, gearbox{joint: j})
		case sets.unite(j.Parent, j.Child):
			b.edges[j.Parent] = append(b.edges[j.Parent], j)
			b.edges[j.Child] = append(b.edges[j.Child], j)
		default:
			b.closers[j] = true
			near := j.upstream()
			b.edges[near] = append(b.edges[near], j)
		}
	}
}

// upstream returns the end of a joint that a tree reaches first if it has the choice:
// the parent, unless the child is an anchor.
func (j *Joint) upstream() *Body {
	if isDynamic(j.Child) {
		return j.Parent
	}
	return j.Child
}

func (b *builder) growFromAnchors(joints []*Joint) {
	for _, j := range joints {
		if anchor := j.upstream(); j.Type != sdf.Gearbox && !isDynamic(anchor) && b.anchors[anchor] == nil {
			b.anchors[anchor] = b.addNode(node{base: anchor}, 0)
			b.grow(anchor, b.anchors[anchor], nil)
		}
	}
}

// growFromFreeBodies roots each floating part at a body that is no joint's child.
func (b *builder) growFromFreeBodies(bodies []*Body) {
	t := b.tree
	for _, body := range bodies {
		if body.node != nil || b.isChild(body) {
			continue
		}
		body.node = b.addNode(node{base: body, factor: new(baseFactor)}, freeDofs)
		index := len(t.links)
		t.links = append(t.links, link{body: body})
		b.grow(body, body.node, nil)
		t.links[index].end = len(t.links)
	}
}

func (b *builder) isChild(body *Body) bool {
	for _, j := range b.edges[body] {
		if j.Child == body && !b.closers[j] {
			return true
		}
	}
	return false
}

// grow adds all that hangs from a body, which was itself reached through a joint.
func (b *builder) grow(body *Body, at *node, through *Joint) {
	t := b.tree
	for _, j := range b.edges[body] {
		if j == through {
			continue
		}
		l := link{body: j.Child, joint: j, parent: body, reversed: j.Child == body}
		if l.reversed {
			l.body = j.Parent
		}
		if b.closers[j] {
			l.body = b.addPhantom(l.body, j)
		}
		b.addAxes(&l, at)
		index := len(t.links)
		t.links = append(t.links, l)
		b.grow(l.body, l.body.node, j)
		t.links[index].end = len(t.links)
	}
}

// addPhantom cuts a loop through a body. The joint then ends at a copy, which is
// welded to the body, and so has coordinates, limits and motors like any other.
func (b *builder) addPhantom(original *Body, j *Joint) *Body {
	phantom := &Body{State: original.State, NoGravity: original.NoGravity, mass: original.mass}
	cut := j.InChild.Position
	if original == j.Parent {
		cut = j.InParent.Position
	}
	b.copies[original]++
	b.tree.loops = append(b.tree.loops, loop{phantom: phantom, original: original, cut: cut})
	return phantom
}

func (b *builder) addAxes(l *link, parent *node) {
	t, axes := b.tree, l.joint.Axes
	first, at := len(t.nodes), parent
	for i := range axes {
		n := node{parent: at, carrier: at, axis: &axes[i], sign: 1}
		if l.reversed {
			n.axis, n.sign = &axes[len(axes)-1-i], -1
		}
		if l.joint.Type == sdf.Ball {
			n.carrier = parent
		}
		at = b.addNode(n, 1)
		at.axis.node = at
	}
	l.axes, l.body.node = t.nodes[first:], at
}

func (b *builder) addNode(n node, dofs int) *node {
	t := b.tree
	n.tree, n.dof = t, t.dofs
	if t.dofs += dofs; dofs > 0 {
		n.end = t.dofs
	}
	t.nodes = append(t.nodes, n)
	return &t.nodes[len(t.nodes)-1]
}

// original returns the body that a link's body stands for.
func (t *Tree) original(b *Body) *Body {
	for i := range t.loops {
		if t.loops[i].phantom == b {
			return t.loops[i].original
		}
	}
	return b
}

// adoptVelocities gives each link the impulse that would restore its body's velocity.
func (t *Tree) adoptVelocities() {
	wanted := make([]spatial.Twist, len(t.links))
	for i := range t.links {
		b := t.links[i].body
		if wanted[i] = b.Velocity; b.IsFixed() {
			b.Velocity = spatial.Twist{}
		}
	}
	t.Reload()
	for i := range t.links {
		l, b := &t.links[i], t.links[i].body
		var in inertia
		in.addBody(b, l.share, b.centre().Sub(t.origin))
		var impulse, lack vector
		lack.angular = wanted[i].Angular.Sub(b.Velocity.Angular)
		lack.linear = wanted[i].Linear.Sub(b.Velocity.Linear).Add(lack.angular.Cross(t.origin.Sub(b.Pose.Position)))
		in.momentum(&impulse, &lack)
		if b.MovesFluid() {
			var fluid articulated
			fluid.addFluid(b, l.share, t.origin)
			fluid.addMomentum(&impulse, &lack)
		}
		b.node.impulse.add(&impulse)
	}
	y := make([]float64, t.dofs)
	t.factorise(y, 0)
	t.changeSpeeds(y)
	t.advanceBases(0)
	t.Reload()
}

// disjointSets groups bodies. All that are not dynamic are in one set, named nil.
type disjointSets map[*Body]*Body

func (s disjointSets) find(b *Body) *Body {
	if b == nil || !isDynamic(b) {
		return nil
	}
	next, joined := s[b]
	if !joined {
		return b
	}
	s[b] = s.find(next)
	return s[b]
}

// unite reports whether the bodies were in different sets.
func (s disjointSets) unite(a, b *Body) bool {
	a, b = s.find(a), s.find(b)
	switch {
	case a == b:
		return false
	case b == nil:
		s[a] = nil
	default:
		s[b] = a
	}
	return true
}
