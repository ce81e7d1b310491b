package tree

import (
	"math"

	"github.com/pergola-sim/pergola/server/physics/rigid/internal/solver"
)

const (
	// jointCompliance, as a part of a row's mobility, makes redundant rows solvable. It is DART's.
	jointCompliance = 1e-9
	// A joint that is past a limit comes back by this part a step, but no faster than
	// limitReturnSpeed, in m/s or rad/s, since it keeps the speed once it is inside.
	limitReturn      = 0.01
	limitReturnSpeed = 1
	// closingSpeed, in m/s or rad/s, caps the correction of a loop or a mimic joint.
	closingSpeed = 2
)

// The rows that an axis may have.
const (
	servoRow = iota
	frictionRow
	lowerRow
	upperRow
	mimicRow
	axisRows
)

var unbounded = math.Inf(1)

// MovingMass returns the mass of the body's mechanism, or zero if impulses do not move the body.
func (b *Body) MovingMass() float64 {
	switch {
	case b.lone != nil:
		return b.mass.mass
	case b.node != nil && !b.node.isAnchor():
		return b.node.tree.mass
	}
	return 0
}

// AddRows implements [Mechanism].
func (t *Tree) AddRows(p *solver.Problem, h float64) {
	t.rows = t.rows[:0]
	for i := range t.nodes {
		if a := t.nodes[i].axis; a != nil {
			if a.servo || a.held {
				t.addAxisRows(p, a, h)
			}
			if a.Leader != nil {
				t.addMimicRow(p, a, h)
			}
			a.command = 0
		}
	}
	for i := range t.loops {
		t.loops[i].addRows(p, h)
	}
	for i := range t.gearboxes {
		t.gearboxes[i].addRow(p, t)
	}
}

func (t *Tree) addAxisRows(p *solver.Problem, a *Axis, h float64) {
	s := &a.settings
	span, j := p.NewSpan(t.dof, a.node.end)
	a.node.whitenOnAxis(j, 1)
	slowest := clamp(-room(a.Position-s.Lower, h), -s.Velocity, s.Velocity)
	fastest := clamp(room(s.Upper-a.Position, h), -s.Velocity, s.Velocity)
	if a.servo {
		most := float64(s.Effort * h)
		t.keep(p, span, &a.warm[servoRow], clamp(a.command, slowest, fastest)-a.Velocity, -most, most)
	}
	if s.Friction > 0 {
		most := float64(s.Friction * h)
		t.keep(p, span, &a.warm[frictionRow], -a.Velocity, -most, most)
	}
	if slowest > -unbounded {
		t.keep(p, span, &a.warm[lowerRow], slowest-a.Velocity, 0, unbounded)
	}
	if fastest < unbounded {
		t.keep(p, span, &a.warm[upperRow], fastest-a.Velocity, -unbounded, 0)
	}
}

// room returns the highest speed towards a limit that is a gap away. It is negative past the limit.
func room(gap, h float64) float64 {
	if gap >= 0 {
		return gap / h
	}
	return max(limitReturn*gap/h, -limitReturnSpeed)
}

// closing returns the speed that removes an error within the step. For a loop this
// amounts to SHAKE, which neither drifts nor damps.
func closing(err, h float64) float64 { return clamp(-err/h, -closingSpeed, closingSpeed) }

func (t *Tree) addMimicRow(p *solver.Problem, a *Axis, h float64) {
	leader, m := a.Leader, &a.settings.Mimic
	span, j := p.NewSpan(t.dof, t.dofs)
	a.node.whitenOnAxis(j, 1)
	speed := a.Velocity
	if leader.node != nil {
		leader.node.whitenOnAxis(j, -m.Multiplier)
		speed -= float64(m.Multiplier * leader.Velocity)
	}
	err := a.Position - m.Offset - float64(m.Multiplier*(leader.Position-m.Reference))
	t.keep(p, span, &a.warm[mimicRow], closing(err, h)-speed, -unbounded, unbounded)
}

// keep adds a row of the tree that carries its impulse from step to step.
func (t *Tree) keep(p *solver.Problem, span solver.Span, warm *solver.Warm, target, lower, upper float64) {
	t.rows = append(t.rows, keptRow{len(p.Rows), warm})
	row := p.Add()
	p.Attach(row, span)
	row.Target, row.Lower, row.Upper, row.Warm = target, lower, upper, *warm
	row.Compliance = t.compliance(row)
}

// compliance is never zero, even for a row that nothing can move.
func (t *Tree) compliance(row *solver.Row) float64 {
	return float64(jointCompliance * (row.Mobility() + jointCompliance/t.mass))
}

func (t *Tree) keepImpulses(p *solver.Problem) {
	for _, kept := range t.rows {
		*kept.warm = p.Rows[kept.index].Warm
	}
	for i := range t.loops {
		t.loops[i].keepImpulse(p)
	}
}
