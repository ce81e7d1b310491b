package tree

import "github.com/pergola-sim/pergola/server/physics/rigid/internal/solver"

// gearbox holds θ₂ = -ratio·θ₁, for the turns of a joint's parent and child about
// their axes as seen from its reference body.
type gearbox struct {
	joint *Joint
	// directions are those of the two axes in this step.
	directions [2]vec3
	warm       solver.Warm
}

// bodyTorque is the torque of a gearbox's unit impulse on one body.
type bodyTorque struct {
	body   *Body
	torque vec3
}

func (g *gearbox) torques() [3]bodyTorque {
	j := g.joint
	onParent, onChild := g.directions[0].Scale(j.ratio), g.directions[1]
	return [...]bodyTorque{{j.Parent, onParent}, {j.Child, onChild}, {j.Reference, onParent.Add(onChild).Neg()}}
}

func (g *gearbox) addRow(p *solver.Problem, t *Tree) {
	j := g.joint
	g.directions[0] = j.Parent.Start.Pose.Rotation.Mul(j.InParent.Rotation).Rotate(j.Axes[0].direction)
	g.directions[1] = j.Child.Start.Pose.Rotation.Mul(j.InChild.Rotation).Rotate(j.Axes[1].direction)
	if t.dofs == 0 {
		return
	}
	span, row := p.NewSpan(t.dof, t.dofs)
	speed := 0.0
	for _, part := range g.torques() {
		if n := part.body.node; n != nil {
			n.whiten(row, vec3{}, part.torque)
		}
		_, spin := new(side).set(part.body, vec3{})
		speed += spin.Dot(part.torque)
	}
	t.keep(p, span, &g.warm, -speed, -unbounded, unbounded)
}

// measure sets the speeds that the joint reports from those that were solved for.
func (g *gearbox) measure() {
	j := g.joint
	reference := j.Reference.solvedSpin()
	j.Axes[0].Velocity = j.Parent.solvedSpin().Sub(reference).Dot(g.directions[0])
	j.Axes[1].Velocity = j.Child.solvedSpin().Sub(reference).Dot(g.directions[1])
}

func (b *Body) solvedSpin() vec3 {
	if b.node == nil {
		return b.Velocity.Angular
	}
	return b.node.velocity.angular.Add(b.node.change.angular)
}
