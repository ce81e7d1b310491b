// Package tree moves bodies: alone, as kinematic groups, or as trees in reduced
// coordinates. Bodies and joints hold all the state, so a tree can be thrown away
// and built again from them at any time.
package tree

import (
	"github.com/pergola-sim/pergola/server/physics"
	"github.com/pergola-sim/pergola/server/physics/internal/check"
	"github.com/pergola-sim/pergola/server/physics/rigid/internal/inplace"
	"github.com/pergola-sim/pergola/server/physics/rigid/internal/solver"
	"github.com/pergola-sim/pergola/server/spatial"
)

// Mechanism is a lone body or a tree: dynamic bodies that move as one unit.
type Mechanism interface {
	// Dofs returns the number of degrees of freedom.
	Dofs() int
	// Begin starts a step. It writes the effect of forces to p.Y, from dof on. If
	// that blows up, it drops the forces, stops the bodies and reports false.
	Begin(p *solver.Problem, dof int, h float64, gravity vec3) bool
	// AddRows adds the constraints of the joints.
	AddRows(p *solver.Problem, h float64)
	// End takes the solved change of velocity and moves the bodies. If they blow
	// up, it puts them back, stops them and reports false.
	End(p *solver.Problem, h float64) bool
	// Reload follows a change that was made to a body or a joint between steps.
	Reload()
	// Stop takes away all velocity.
	Stop()
}

// State is where a body's frame is and how it moves.
type State struct {
	Pose     spatial.Pose
	Velocity spatial.Twist
}

// VelocityAt returns the velocity of the point of the body that is at a place in the world.
func (s *State) VelocityAt(point spatial.Vec3) spatial.Vec3 {
	return s.Velocity.Linear.Add(s.Velocity.Angular.Cross(point.Sub(s.Pose.Position)))
}

func (s *State) isSane() bool {
	p, v, w := s.Pose.Position, s.Velocity.Linear, s.Velocity.Angular
	return p.Dot(p)+v.Dot(v)+w.Dot(w)+s.Pose.Rotation.W < check.BlownUp*check.BlownUp
}

// Body is a rigid body. After a change to its State, call Refresh. What every step needs comes first.
type Body struct {
	State
	// Start is the state from which the present or the last step began.
	Start State
	axes  spatial.Mat3 // the rotation, as a matrix
	arm   vec3         // from the origin to the centre of mass, in the world's axes

	// What moves the body: at most one is set.
	lone    *Lone
	node    *node
	carrier *Carrier

	Motion    physics.Motion
	NoGravity bool
	// Whether applied and spent hold anything.
	pushed, wasPushed bool
	mass              Mass

	// applied acts during the next step, and spent did in the last.
	applied, spent spatial.Wrench
	// Pressed is the wrench of last step's contacts, about the origin at Start.
	// The caller sets it before it asks for a joint's wrench.
	Pressed spatial.Wrench
}

// Push adds to what acts on the body during the next step.
func (b *Body) Push(wrench spatial.Wrench) { b.applied, b.pushed = b.applied.Add(wrench), true }

func (b *Body) takeApplied() spatial.Wrench {
	wrench := b.applied
	b.applied, b.pushed = spatial.Wrench{}, false
	return wrench
}

// SetMass gives the body a mass, drops what was to act on it, and takes it out of its mechanism.
func (b *Body) SetMass(m Mass) {
	b.mass, b.arm = m, vec3{}
	b.takeApplied()
	b.release()
	b.Refresh()
}

// Refresh updates what follows from the State, and forgets the last step's motion.
func (b *Body) Refresh() {
	b.orient()
	b.Start = b.State
}

// IsFixed reports whether the body is static, or welded to one that is.
func (b *Body) IsFixed() bool {
	return b.Motion == physics.Static || b.node != nil && b.node.isFixed()
}

func (b *Body) release() { b.lone, b.node, b.carrier = nil, nil, nil }

func (b *Body) orient() {
	inplace.Rotation(&b.axes.X, &b.axes.Y, &b.axes.Z, b.Pose.Rotation)
	if b.mass.offCentre {
		b.arm = times(&b.axes, b.mass.centre)
	}
}

func (b *Body) centre() vec3 { return b.Pose.Position.Add(b.arm) }

func (b *Body) centreVelocity() vec3 { return b.Velocity.Linear.Add(b.Velocity.Angular.Cross(b.arm)) }

// advance changes the velocity of the centre of mass and the rate of turn, and then
// moves the body at those.
func (b *Body) advance(h float64, linear, angular vec3) {
	velocity, spin := b.centreVelocity().Add(linear), b.Velocity.Angular.Add(angular)
	centre := b.centre().AddScaled(velocity, h)
	b.Pose.Rotation = renormalized(turn(spin.Scale(h)).Mul(b.Pose.Rotation))
	b.orient()
	b.Pose.Position = centre.Sub(b.arm)
	b.Velocity.Linear, b.Velocity.Angular = velocity.Sub(spin.Cross(b.arm)), spin
}
