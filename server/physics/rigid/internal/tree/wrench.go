package tree

import (
	"slices"

	"github.com/pergola-sim/pergola/server/spatial"
)

// JointWrench returns what a joint's parent exerted on its child in the last step, of
// length h, in the joint's frame. It is what the bodies beyond the joint needed
// for their change of momentum, besides all else that acted on them.
func (t *Tree) JointWrench(j *Joint, h float64, gravity vec3) spatial.Wrench {
	frame := j.Child.Start.Pose.Mul(j.InChild)
	sum := balance{about: frame.Position}
	for i := range t.gearboxes {
		if g := &t.gearboxes[i]; g.joint == j {
			sum.Torque = g.directions[1].Scale(g.warm.Impulse / h)
		}
	}
	if first := slices.IndexFunc(t.links, func(l link) bool { return l.joint == j }); first >= 0 {
		for i := first; i < t.links[first].end; i++ {
			sum.addInertial(&t.links[i], h, gravity)
			t.subtractCouplings(&sum, t.links[i].body, h)
		}
		if t.links[first].reversed {
			sum.Force, sum.Torque = sum.Force.Neg(), sum.Torque.Neg()
		}
	}
	back := frame.Rotation.Inverse()
	return spatial.Wrench{Force: back.Rotate(sum.Force), Torque: back.Rotate(sum.Torque)}
}

// balance sums wrenches about a point.
type balance struct {
	spatial.Wrench
	about vec3
}

func (s *balance) add(w spatial.Wrench, point vec3, scale float64) {
	s.Force = s.Force.AddScaled(w.Force, scale)
	s.Torque = s.Torque.AddScaled(point.Sub(s.about).Cross(w.Force).Add(w.Torque), scale)
}

// addInertial adds a link's change of momentum, less gravity, applied wrenches and contacts.
func (s *balance) addInertial(l *link, h float64, gravity vec3) {
	b := l.body
	before, after := b.momentum(&b.Start), b.momentum(&b.State)
	rate := spatial.Wrench{Force: after.linear.Sub(before.linear).Scale(1 / h), Torque: after.angular.Sub(before.angular).Scale(1 / h)}
	if !b.NoGravity {
		rate.Force = rate.Force.AddScaled(gravity, -b.mass.mass)
	}
	s.add(rate, b.Start.Pose.Apply(b.mass.centre), l.share)
	if b.MovesFluid() {
		s.add(b.fluidImpulse(&b.State), b.Pose.Position, l.share/h)
		s.add(b.fluidImpulse(&b.Start), b.Start.Pose.Position, -l.share/h)
	}
	if s.add(b.Pressed, b.Start.Pose.Position, -1); b.wasPushed {
		s.add(b.spent, b.Start.Pose.Position, -1)
	}
}

// momentum returns the body's momentum in a state, about its centre of mass.
func (b *Body) momentum(s *State) vector {
	rotation := s.Pose.Rotation
	return vector{
		angular: rotation.Rotate(b.mass.inertia.apply(rotation.Inverse().Rotate(s.Velocity.Angular))),
		linear:  s.VelocityAt(s.Pose.Apply(b.mass.centre)).Scale(b.mass.mass),
	}
}

// subtractCouplings takes off what loops and gearboxes exerted on a body.
func (t *Tree) subtractCouplings(sum *balance, b *Body, h float64) {
	for i := range t.loops {
		switch l := &t.loops[i]; b {
		case l.phantom:
			sum.add(l.impulse, l.point, -1/h)
		case l.original:
			sum.add(l.impulse, l.point, 1/h)
		}
	}
	for i := range t.gearboxes {
		g := &t.gearboxes[i]
		for _, part := range g.torques() {
			if part.body == b {
				sum.Torque = sum.Torque.AddScaled(part.torque, -g.warm.Impulse/h)
			}
		}
	}
}
