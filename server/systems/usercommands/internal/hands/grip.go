package hands

import (
	"math"
	"time"

	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/server/system"
)

const (
	// fastestPhase is the most that a spring may swing in one step, in radians.
	fastestPhase = 0.5
	// longestLag bounds how far a spring's force may trail its stretch, in radians of its swing.
	longestLag = 0.3
	// swingDamping stills a body that hangs from the held point, as a share of the spring's frequency.
	swingDamping = 1.0
)

// grip is a critically damped spring whose strength is in proportion to the mass that it moves.
type grip struct {
	hand    uint64
	link    system.Link
	point   spatial.Vec3
	turning bool

	goal spatial.Pose
	// frequency is in radians a second.
	frequency float64
	expires   time.Time

	// rigid is the link with what is fixed to it, and whole has all that is jointed to it.
	// Both are in the link's frame, as they were when it was taken.
	rigid, whole mass

	// velocity and effort are those of the last step, if there has been one.
	velocity, effort spatial.Vec3
	pulled           bool
}

func newGrip(s *ecs.Store, hand uint64, link ecs.Entity, point spatial.Vec3, turning bool) *grip {
	return &grip{
		hand: hand, link: system.Link{Entity: link}, point: point, turning: turning,
		rigid: massOf(s, link, true), whole: massOf(s, link, false),
	}
}

func (g *grip) pull(s *ecs.Store, dt float64) {
	pose := g.link.Pose(s)
	body := g.rigid
	if !(body.kilograms > 0 && body.inertia.Determinant() > 0) {
		body = g.whole // A link with no mass of its own moves only with others.
	}
	inertia := body.inertia.Rotated(pose.Rotation)
	agility, spin := inertia.Inverse(), g.link.Velocity(s).Angular
	if !(body.kilograms > 0) || !agility.IsFinite() {
		return
	}
	frequency := min(g.frequency, fastestPhase/dt)
	// heaviest is the most mass that the spring can move, in multiples of the least that it feels.
	heaviest := max(1, longestLag/float64(2*frequency*dt*frequency*dt))

	if g.turning {
		share := min(trace(g.whole.inertia)/trace(body.inertia), heaviest)
		twist := g.goal.Rotation.Mul(pose.Rotation.Inverse()).RotationVector()
		g.link.AddTorque(s, g.spring(inertia.Scale(share), agility, twist, spin, frequency, dt))
		return
	}
	lever := crossMatrix(pose.Rotation.Rotate(g.point.Sub(body.centre)))
	turn := agility.Mul(lever) // the angular acceleration for a force at the point
	mobility := scalar(1 / body.kilograms).Add(lever.Transposed().Mul(turn))
	moved := min(g.whole.kilograms, max(body.kilograms, heaviest/trace(mobility)))

	// A body swings about a taut spring like a pendulum, and that too must be slow beside a step.
	stretch, phase := g.goal.Position.Sub(pose.Apply(g.point)), frequency*dt
	if swing := moved * stretch.Length() * math.Sqrt(trace(turn.Transposed().Mul(turn))) * phase * phase; swing > fastestPhase {
		stretch = stretch.Scale(fastestPhase / swing)
	}
	g.link.AddForceAt(s, g.spring(scalar(moved), mobility, stretch, g.link.VelocityAt(s, g.point), frequency, dt), g.point)
	g.link.AddTorque(s, inertia.Apply(spin).Scale(-swingDamping*frequency))
}

// spring returns the force or torque that suits the end of the step, which is stable however
// light the held link is. Mobility is the acceleration that a unit of effort would give that link
// alone. It predicts only the effect of a change of effort; the rest is taken from the last step.
func (g *grip) spring(load, mobility spatial.Mat3, stretch, velocity spatial.Vec3, frequency, dt float64) spatial.Vec3 {
	coasting := velocity
	if g.pulled {
		coasting = velocity.Add(velocity.Sub(g.velocity)).AddScaled(mobility.Apply(g.effort), -dt)
	}
	stiffness := float64(frequency * frequency)
	damping := float64(2*frequency) + float64(stiffness*dt)
	wanted := load.Apply(stretch.Scale(stiffness).AddScaled(coasting, -damping))
	effort := scalar(1).Add(load.Mul(mobility).Scale(damping * dt)).Inverse().Apply(wanted)
	if !effort.IsFinite() {
		effort = spatial.Vec3{}
	}
	g.velocity, g.effort, g.pulled = velocity, effort, true
	return effort
}
