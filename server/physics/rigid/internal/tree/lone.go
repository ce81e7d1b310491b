package tree

import (
	"math"

	"github.com/pergola-sim/pergola/server/physics/internal/check"
	"github.com/pergola-sim/pergola/server/physics/rigid/internal/solver"
	"github.com/pergola-sim/pergola/server/spatial"
)

// freeDofs is the number of degrees of freedom of a free body.
const freeDofs = 6

// Lone is the mechanism of a dynamic body that has no joint.
type Lone struct {
	body   *Body
	dof    int
	linear float64 // 1/√mass
	// angular is K·Rᵀ, which whitens a torque given in the world's axes.
	angular spatial.Mat3
}

// NewLone takes over a body.
func NewLone(b *Body) *Lone {
	b.release()
	b.lone = &Lone{body: b, linear: b.mass.linear}
	b.Refresh()
	return b.lone
}

// Dofs implements [Mechanism].
func (*Lone) Dofs() int { return freeDofs }

// Begin implements [Mechanism].
func (l *Lone) Begin(p *solver.Problem, dof int, h float64, gravity vec3) bool {
	b, m := l.body, &l.body.mass
	l.dof, b.Start = dof, b.State
	x, y, z := m.angular.apply(b.axes.X), m.angular.apply(b.axes.Y), m.angular.apply(b.axes.Z)
	l.angular.X, l.angular.Y, l.angular.Z = spatial.V(x.X, y.X, z.X), spatial.V(x.Y, y.Y, z.Y), spatial.V(x.Z, y.Z, z.Z)

	var linear, angular vec3
	if b.pushed {
		push := b.takeApplied()
		linear, angular = push.Force, times(&l.angular, push.Torque.Sub(b.arm.Cross(push.Force)).Scale(h))
	}
	if !b.NoGravity {
		linear = linear.AddScaled(gravity, m.mass)
	}
	linear = linear.Scale(h * m.linear)
	if !m.isotropic {
		change := precession(m, timesTransposed(&b.axes, b.Velocity.Angular), h)
		angular = angular.Add(m.angular.apply(m.inertia.apply(change)))
	}
	if !(linear.Dot(linear)+angular.Dot(angular) < check.BlownUp*check.BlownUp*m.mass) {
		l.Stop()
		return false
	}
	accumulate(p.Y[dof:], linear)
	accumulate(p.Y[dof+3:], angular)
	return true
}

// precession returns how the spin w of a free body changes in a step, in the body's
// axes. It takes one Newton step of the implicit midpoint rule for Euler's equations
// and then restores the energy, so that no rate of tumbling gains or loses any.
func precession(m *Mass, w vec3, h float64) vec3 {
	const negligible = 1e-12
	momentum := m.inertia.apply(w)
	torque := momentum.Cross(w)
	energy := w.Dot(momentum)
	// Nothing changes in a body that is at rest or spins about a principal axis.
	if h*h*torque.Dot(torque) <= negligible*negligible*momentum.Dot(momentum) || energy == 0 {
		return vec3{}
	}
	tensor := m.inertia.matrix()
	slope := skew(w).Mul(tensor).Add(skew(momentum.Neg()))
	next := w.AddScaled(tensor.Add(slope.Scale(0.5*h)).Inverse().Apply(torque), h)
	return next.Scale(math.Sqrt(energy / next.Dot(m.inertia.apply(next)))).Sub(w)
}

// AddRows implements [Mechanism]. A lone body has none.
func (*Lone) AddRows(*solver.Problem, float64) {}

// End implements [Mechanism].
func (l *Lone) End(p *solver.Problem, h float64) bool {
	b, y := l.body, p.Y[l.dof:l.dof+freeDofs]
	b.advance(h, load(y).Scale(b.mass.linear), timesTransposed(&l.angular, load(y[3:])))
	if b.isSane() {
		return true
	}
	b.State = b.Start
	l.Stop()
	return false
}

// Reload implements [Mechanism].
func (l *Lone) Reload() { l.body.Refresh() }

// Stop implements [Mechanism].
func (l *Lone) Stop() {
	l.body.Velocity = spatial.Twist{}
	l.Reload()
}
