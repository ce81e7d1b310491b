package tree

import (
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/spatial"
)

// attach reads the joint's frames in the direction in which the tree passes through it.
func (l *link) attach() {
	l.before, l.after = l.joint.InParent, l.joint.InChild.Inverse()
	if l.reversed {
		l.before, l.after = l.joint.InChild, l.joint.InParent.Inverse()
	}
}

// place works out the bodies' poses, and the nodes' velocities and inertias, from the
// bases and the joints.
// Bodies that are welded to a static one are left alone unless all is set.
func (t *Tree) place(all bool) {
	t.origin = t.links[0].body.Pose.Position
	for i := range t.nodes {
		n := &t.nodes[i]
		if n.inertia = (inertia{}); n.base != nil {
			n.velocity.angular, n.velocity.linear = n.base.Velocity.Angular, n.base.VelocityAt(t.origin)
		}
	}
	for i := range t.links {
		l, b := &t.links[i], t.links[i].body
		if l.joint != nil && (all || !b.node.isFixed()) {
			l.place(t.origin)
		}
		b.node.inertia.addBody(b, l.share, b.centre().Sub(t.origin))
	}
	if t.wet {
		t.placeFluids()
	}
}

// publishVelocities gives the bodies that hang from a joint the velocity of their node.
func (t *Tree) publishVelocities() {
	for i := range t.links {
		if b := t.links[i].body; t.links[i].joint != nil && !b.node.isFixed() {
			v := &b.node.velocity
			b.Velocity.Angular, b.Velocity.Linear = v.angular, v.at(b.Pose.Position.Sub(t.origin))
		}
	}
}

func (l *link) place(origin vec3) {
	// The joint's frame, which each axis in turn moves on.
	position := l.parent.Pose.Position.Add(times(&l.parent.axes, l.before.Position))
	rotation := l.parent.Pose.Rotation.Mul(l.before.Rotation)
	if l.joint.Type == sdf.Ball {
		rotation = l.passBall(position.Sub(origin), rotation)
	} else {
		for i := range l.axes {
			n := &l.axes[i]
			a := n.axis
			direction := a.direction.Scale(n.sign)
			along := rotation.Rotate(direction)
			n.aim(along, position.Sub(origin))
			position = position.AddScaled(along, a.slide*a.Position)
			if a.turn != 0 {
				rotation = rotation.Mul(spatial.AxisAngle(direction, a.Position))
			}
		}
	}
	b := l.body
	b.Pose.Rotation = rotation.Mul(l.after.Rotation)
	b.Pose.Position = position.Add(rotation.Rotate(l.after.Position))
	b.orient()
}

// passBall aims a ball joint's axes, which are fixed in its child, and returns the
// rotation on the far side.
func (l *link) passBall(point vec3, near spatial.Quat) spatial.Quat {
	far := near.Mul(l.joint.ball)
	child := far
	if l.reversed {
		far, child = near.Mul(l.joint.ball.Inverse()), near
	}
	for i := range l.axes {
		n := &l.axes[i]
		n.aim(child.Rotate(n.axis.direction.Scale(n.sign)), point)
	}
	return far
}

// aim puts the node's axis along a direction through a point, and sets its velocity.
func (n *node) aim(direction, point vec3) {
	n.s.angular = direction.Scale(n.axis.turn)
	n.s.linear = point.Cross(n.s.angular).AddScaled(direction, n.axis.slide)
	n.velocity.setSum(&n.parent.velocity, &n.s, n.axis.Velocity)
}

func (t *Tree) advanceBases(h float64) {
	for i := range t.nodes {
		if n := &t.nodes[i]; n.factor != nil {
			n.base.advance(h, n.change.at(n.base.centre().Sub(t.origin)), n.change.angular)
		}
	}
}
