package mujoco

import (
	"cmp"
	"maps"
	"slices"

	"github.com/pergola-sim/pergola/server/physics"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/spatial"
)

// node is one of MuJoCo's bodies, which form trees. A root is a free body, a body that
// forces do not move, or the point at which a joint holds on to the world.
type node struct {
	body     *body  // nil for a point of the world
	joint    *joint // to its parent, or the one that a point of the world holds
	root     *node
	children []*node
	// reversed says that the tree passes through the joint from child to parent.
	reversed bool
	// A joint that would close a loop ends at a copy of its body, which is welded to the original.
	isCopy bool
	// moves says that a degree of freedom or a kinematic body lies between it and the world.
	moves bool

	// Where the model has the body, and the first of its positions and of its speeds.
	index, position, speed int
	// A root's tree ends before these.
	endPosition, endSpeed int
}

func (n *node) isFree() bool { return n.root == n && n.body != nil && n.body.isDynamic() }

// forest arranges all bodies as trees, in an order that depends only on that of the edits.
type forest struct {
	bodies   []*body
	joints   []*joint
	roots    []*node
	carriers []*carrier
	queue    []*node
}

func (e *engine) newForest() *forest {
	f := &forest{
		bodies: slices.SortedFunc(maps.Values(e.bodies), func(a, b *body) int { return cmp.Compare(a.age, b.age) }),
		joints: slices.SortedFunc(maps.Values(e.joints), func(a, b *joint) int { return cmp.Compare(a.age, b.age) }),
	}
	for _, b := range f.bodies {
		b.node, b.carrier, b.copies = nil, nil, 1
	}
	for _, j := range f.joints {
		j.node, j.wrench = nil, spatial.Wrench{}
	}
	for _, b := range f.bodies {
		if b.Motion == physics.Kinematic && b.carrier == nil {
			f.carriers = append(f.carriers, e.newCarrier(b))
		}
		if !b.isDynamic() {
			f.plant(b)
		}
	}
	for _, j := range f.joints {
		if j.parent == &e.world && j.child.isDynamic() && j.Type != sdf.Gearbox {
			point := &node{joint: j}
			point.root, f.roots = point, append(f.roots, point)
			f.attach(point, j, j.child)
		}
	}
	f.grow()
	// A floating tree grows from a body that is no joint's child. A ring may have none.
	for _, inRing := range [...]bool{false, true} {
		for _, b := range f.bodies {
			if b.node == nil && (inRing || !b.isChild()) {
				f.plant(b)
				f.grow()
			}
		}
	}
	return f
}

func (b *body) isChild() bool {
	return slices.ContainsFunc(b.joints, func(j *joint) bool { return j.child == b && j.Type != sdf.Gearbox })
}

func (f *forest) plant(b *body) {
	b.node = &node{body: b, moves: b.Motion != physics.Static}
	b.node.root = b.node
	f.roots, f.queue = append(f.roots, b.node), append(f.queue, b.node)
}

func (f *forest) grow() {
	for i := 0; i < len(f.queue); i++ { //nolint:intrange // It grows meanwhile.
		n := f.queue[i]
		for _, j := range n.body.joints {
			if j.node == nil && j.Type != sdf.Gearbox && j.other(n.body).isDynamic() {
				f.attach(n, j, j.other(n.body))
			}
		}
	}
	f.queue = f.queue[:0]
}

func (f *forest) attach(parent *node, j *joint, b *body) {
	j.node = &node{body: b, joint: j, root: parent.root, reversed: b == j.parent, isCopy: b.node != nil, moves: parent.moves || len(j.motors) > 0}
	parent.children = append(parent.children, j.node)
	if j.node.isCopy {
		b.copies++
		return
	}
	b.node, f.queue = j.node, append(f.queue, j.node)
}

// fell takes a tree out of the simulation.
func (n *node) fell() {
	if n.body != nil && !n.isCopy {
		n.body.node = nil
	}
	if n.joint != nil {
		n.joint.node = nil
	}
	for _, child := range n.children {
		child.fell()
	}
}

// id names the tree's first body.
func (n *node) id() physics.ID {
	if n.body == nil {
		return n.joint.Child
	}
	return n.body.ID
}

// frame places the node in its body. A ball joint's node has the joint's frame, so that MuJoCo's
// three coordinates are those of the joint. Any other has the body's own.
func (n *node) frame() spatial.Pose {
	if !n.isBall() {
		return spatial.Identity()
	}
	near, _ := n.ends()
	return near
}

func (n *node) isBall() bool { return n.body != nil && n.joint != nil && n.joint.isBall() }

// ends returns the joint's frame in the node's body, and in its parent's.
func (n *node) ends() (near, far spatial.Pose) {
	if n.reversed {
		return n.joint.inParent, n.joint.Pose
	}
	return n.joint.Pose, n.joint.inParent
}

// slot returns the place of a joint's axis among the node's degrees of freedom.
func (n *node) slot(axis int) int {
	if n.reversed && len(n.joint.motors) == 2 {
		return 1 - axis
	}
	return axis
}

// ballToNode turns a speed or a torque of a reversed ball joint into that of its node.
func (n *node) ballToNode(v vec3) vec3 {
	return spatial.FromRotationVector(vectorAt(n.joint.Position[:])).Rotate(v).Neg()
}
