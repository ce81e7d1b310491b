package tree

import "github.com/pergola-sim/pergola/server/physics/rigid/internal/solver"

// Site is a point at which rows act between two bodies.
type Site struct {
	sides [2]side
	// How the second body moves against the first as the step begins.
	sliding, turning vec3
	// shared is the tree that both are in, if there is one.
	shared *Tree
}

// side is what a row moves: a lone body, a node, or neither.
type side struct {
	lone *Lone
	node *node
	// arm leads to the site from the lone body's centre, or from the tree's origin.
	arm vec3
}

// Set puts the site at a point.
func (s *Site) Set(a, b *Body, point vec3) {
	linearA, angularA := s.sides[0].set(a, point)
	linearB, angularB := s.sides[1].set(b, point)
	s.sliding, s.turning, s.shared = linearB.Sub(linearA), angularB.Sub(angularA), nil
	if first, second := s.sides[0].node, s.sides[1].node; first != nil && second != nil && first.tree == second.tree {
		s.shared = first.tree
	}
}

// set returns the velocity of the body at the point, and its spin.
func (s *side) set(b *Body, point vec3) (linear, angular vec3) {
	s.lone, s.node = b.lone, nil
	switch n := b.node; {
	case b.lone != nil:
		s.arm = point.Sub(b.centre())
	case b.IsFixed():
		return vec3{}, vec3{}
	case n != nil:
		if s.arm = point.Sub(n.tree.origin); !n.isAnchor() {
			s.node = n
		}
		return n.velocity.at(s.arm), n.velocity.angular
	}
	spin := b.Start.Velocity.Angular
	return b.Start.Velocity.Linear.Add(spin.Cross(point.Sub(b.Start.Pose.Position))), spin
}

// AddRow adds the row whose unit impulse is a force at the site, and a torque, on the first
// body, and the opposite on the second. Its Target is that of bringing its speed to zero.
func (s *Site) AddRow(p *solver.Problem, force, torque vec3) *solver.Row {
	row := p.Add()
	row.Target = s.sliding.Dot(force) + s.turning.Dot(torque)
	if t := s.shared; t != nil {
		a, b, moment := s.sides[0].node, s.sides[1].node, s.sides[0].arm.Cross(force).Add(torque)
		span, j := p.NewSpan(t.dof, max(a.end, b.end))
		a.whiten(j, force, moment)
		b.whiten(j, force.Neg(), moment.Neg())
		p.Attach(row, span)
		return row
	}
	if first := &s.sides[0]; first.lone != nil || first.node != nil {
		first.attach(p, row, force, torque)
	}
	if second := &s.sides[1]; second.lone != nil || second.node != nil {
		second.attach(p, row, force.Neg(), torque.Neg())
	}
	return row
}

func (s *side) attach(p *solver.Problem, row *solver.Row, force, torque vec3) {
	moment := s.arm.Cross(force).Add(torque)
	if l := s.lone; l != nil {
		p.AttachSix(row, l.dof, force.Scale(l.linear), times(&l.angular, moment))
		return
	}
	t := s.node.tree
	t.touched = true
	span, j := p.NewSpan(t.dof, s.node.end)
	s.node.whiten(j, force, moment)
	p.Attach(row, span)
}
