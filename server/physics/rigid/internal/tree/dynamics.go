package tree

// setOwnForces sets the nodes' impulses to those of gravity, less the centrifugal and
// Coriolis forces, by the outward pass of Newton-Euler.
func (t *Tree) setOwnForces(h float64, gravity vec3) {
	fall := gravity.Scale(h)
	if t.partlyWeightless {
		fall = vec3{}
	}
	for i := range t.nodes {
		n := &t.nodes[i]
		n.setDrift()
		if n.isAnchor() {
			continue
		}
		v, m := &n.velocity, &n.momentum
		n.momentumAt(&n.bias, &n.drift)
		n.bias.angular = n.bias.angular.Add(v.angular.Cross(m.angular)).Add(v.linear.Cross(m.linear))
		n.impulse.angular = n.inertia.moment.Cross(fall).AddScaled(n.bias.angular, -h)
		n.bias.linear = n.bias.linear.Add(v.angular.Cross(m.linear))
		n.impulse.linear = fall.Scale(n.inertia.mass).AddScaled(n.bias.linear, -h)
	}
}

// addLinkForces adds applied wrenches, and gravity if it does not act on all links.
func (t *Tree) addLinkForces(h float64, gravity vec3) {
	for i := range t.links {
		l, b := &t.links[i], t.links[i].body
		impulse := &b.node.impulse
		if t.partlyWeightless && !b.NoGravity {
			weight := gravity.Scale(h * l.share * b.mass.mass)
			impulse.linear = impulse.linear.Add(weight)
			impulse.angular = impulse.angular.Add(b.centre().Sub(t.origin).Cross(weight))
		}
		if b.wasPushed = b.pushed; b.pushed {
			b.spent = b.takeApplied()
			torque := b.Pose.Position.Sub(t.origin).Cross(b.spent.Force).Add(b.spent.Torque)
			impulse.linear, impulse.angular = impulse.linear.AddScaled(b.spent.Force, h), impulse.angular.AddScaled(torque, h)
		}
	}
}

func (n *node) setDrift() {
	if n.base != nil {
		// One point of a base keeps its velocity.
		steady := n.base.centreVelocity()
		if c := n.base.carrier; c != nil {
			steady = c.pivot.Velocity.Linear
		}
		n.drift.angular, n.drift.linear = vec3{}, steady.Cross(n.velocity.angular)
		return
	}
	v, from, speed := &n.carrier.velocity, &n.parent.drift, n.axis.Velocity
	n.drift.angular = from.angular.AddScaled(v.angular.Cross(n.s.angular), speed)
	n.drift.linear = from.linear.AddScaled(v.angular.Cross(n.s.linear).Add(v.linear.Cross(n.s.angular)), speed)
}

// factorise is the inward pass of the articulated-body algorithm, which amounts to
// factoring the mass matrix in linear time. It whitens the nodes' impulses into y.
func (t *Tree) factorise(y []float64, h float64) {
	for i := range t.nodes {
		n := &t.nodes[i]
		if n.articulated.setRigid(&n.inertia); n.fluid != nil {
			n.articulated.add(n.fluid)
		}
	}
	for i := len(t.nodes) - 1; i >= 0; i-- {
		n := &t.nodes[i]
		if n.factor != nil {
			n.factor.set(&n.articulated)
			n.factor.whiten(y[n.dof:], n.impulse.linear, n.impulse.angular)
		}
		if n.base != nil {
			continue
		}
		impulse, inertia := n.axis.drive(h)
		if n.damper > 0 && !n.axis.servo && n.axis.command == 0 {
			impulse, inertia = impulse-float64(n.damper*n.axis.Velocity), inertia+n.damper
		}
		n.articulated.momentum(&n.u, &n.s)
		n.scale = inverseRoot(n.s.dot(&n.u) + inertia)
		n.u.angular, n.u.linear = n.u.angular.Scale(n.scale), n.u.linear.Scale(n.scale)
		y[n.dof] = float64(n.scale * (n.s.dot(&n.impulse) + impulse))
		if parent := n.parent; !parent.isAnchor() {
			parent.articulated.addReleased(&n.articulated, &n.u)
			parent.impulse.add(&n.impulse)
			parent.impulse.setSum(&parent.impulse, &n.u, -y[n.dof])
		}
	}
}

// whiten adds to j the whitened form of an impulse on the node.
func (n *node) whiten(j []float64, linear, angular vec3) {
	for ; n.base == nil; n = n.parent {
		taken := float64(n.scale * (n.s.angular.Dot(angular) + n.s.linear.Dot(linear)))
		j[n.dof] += taken
		linear, angular = linear.AddScaled(n.u.linear, -taken), angular.AddScaled(n.u.angular, -taken)
	}
	if n.factor != nil {
		n.factor.whiten(j[n.dof:], linear, angular)
	}
}

// whitenOnAxis adds to j the whitened form of an impulse on the node's axis.
func (n *node) whitenOnAxis(j []float64, impulse float64) {
	taken := float64(n.scale * impulse)
	j[n.dof] += taken
	n.parent.whiten(j, n.u.linear.Scale(-taken), n.u.angular.Scale(-taken))
}

// changeSpeeds is the outward pass, which turns y into a change of every speed.
func (t *Tree) changeSpeeds(y []float64) {
	for i := range t.nodes {
		n := &t.nodes[i]
		if n.factor != nil {
			n.factor.twist(&n.change, y[n.dof:])
		}
		if n.base != nil {
			continue
		}
		change := float64(n.scale * (y[n.dof] - n.u.dot(&n.parent.change)))
		n.change.setSum(&n.parent.change, &n.s, change)
		n.meanSpeed = n.axis.Velocity + float64(0.5*change)
		n.axis.Velocity += change
	}
}
