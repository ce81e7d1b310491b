package tree

import (
	"github.com/pergola-sim/pergola/server/spatial"
)

// attach reads the joint's frames in the direction in which the tree passes through it.
func (l *link) attach() {
	l.before, l.after = l.joint.InParent, l.joint.InChild.Inverse()
	if l.reversed {
		l.before, l.after = l.joint.InChild, l.joint.InParent.Inverse()
	}
	l.level, l.reach = l.before.Rotation.Mul(l.after.Rotation), l.after.Rotation.Inverse().Rotate(l.after.Position)
	if len(l.axes) == 1 {
		d := l.axes[0].axis.direction.Scale(l.axes[0].sign)
		l.along = l.before.Rotation.Rotate(d)
		l.raised = l.before.Rotation.Mul(spatial.Quat{X: d.X, Y: d.Y, Z: d.Z}).Mul(l.after.Rotation)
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
	position := l.parent.Pose.Position.Add(times(&l.parent.axes, l.before.Position))
	rotation := l.level
	switch len(l.axes) {
	case 0:
		rotation = l.parent.Pose.Rotation.Mul(rotation)
	case 1:
		n, along := &l.axes[0], times(&l.parent.axes, l.along)
		n.aim(along, position.Sub(origin))
		if n.axis.slide != 0 {
			position = position.AddScaled(along, n.axis.slide*n.axis.Position)
		}
		if n.axis.turn != 0 {
			sin, cos := spatial.Sincos(float64(0.5 * n.axis.Position))
			rotation = blend(l.level, cos, l.raised, sin)
		}
		rotation = l.parent.Pose.Rotation.Mul(rotation)
	default:
		rotation = l.passAxes(position.Sub(origin), l.parent.Pose.Rotation.Mul(l.before.Rotation)).Mul(l.after.Rotation)
	}
	b := l.body
	b.Pose.Rotation = rotation
	b.orient()
	b.Pose.Position = position.Add(times(&b.axes, l.reach))
}

func blend(p spatial.Quat, a float64, q spatial.Quat, b float64) spatial.Quat {
	return spatial.Quat{
		W: float64(p.W*a) + float64(q.W*b), X: float64(p.X*a) + float64(q.X*b),
		Y: float64(p.Y*a) + float64(q.Y*b), Z: float64(p.Z*a) + float64(q.Z*b),
	}
}

// passAxes aims the axes of a joint that has several, all of which turn, and returns the
// rotation on the far side.
func (l *link) passAxes(point vec3, rotation spatial.Quat) spatial.Quat {
	if l.joint.isBall() {
		return l.passBall(point, rotation)
	}
	for i := range l.axes {
		n := &l.axes[i]
		direction := n.axis.direction.Scale(n.sign)
		n.aim(rotation.Rotate(direction), point)
		rotation = rotation.Mul(spatial.AxisAngle(direction, n.axis.Position))
	}
	return rotation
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
	n.s.angular, n.pivot = direction.Scale(n.axis.turn), point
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
