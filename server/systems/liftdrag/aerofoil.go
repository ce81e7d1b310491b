package liftdrag

import (
	"math"

	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/server/system"
	"github.com/pergola-sim/pergola/server/systems/internal/port"
)

// stillAir is the air speed, in m/s, below which the flow has no direction to speak of.
const stillAir = 0.01

// aerofoil is the LiftDrag system.
type aerofoil struct {
	wing
	// Incidence is the angle of attack when the air comes from straight ahead.
	Incidence        float64 `sdf:"a0"`
	Lift             float64 `sdf:"cla"`
	Drag             float64 `sdf:"cda"`
	Moment           float64 `sdf:"cma"`
	StalledLift      float64 `sdf:"cla_stall"`
	StalledDrag      float64 `sdf:"cda_stall"`
	StalledMoment    float64 `sdf:"cma_stall"`
	LiftPerControl   float64 `sdf:"control_joint_rad_to_cl"`
	MomentPerControl float64 `sdf:"cm_delta"`
	RadialSymmetry   bool
	Reversible       bool

	control system.Joint
}

func (a *aerofoil) Configure(setup *system.Setup) error {
	*a = aerofoil{Lift: 1, Drag: 0.01, StalledDrag: 1, LiftPerControl: 4}
	if err := a.configure(setup, a); err != nil {
		return err
	}
	if setup.Params.Has("control_joint_name") {
		a.control = port.Joint(setup, setup.Params, "control_joint_name")
	}
	if a.RadialSymmetry {
		return nil
	}
	return a.checkAxes(setup.Params)
}

func (a *aerofoil) PreUpdate(step system.Step, store *ecs.Store) {
	if step.Paused {
		return
	}
	attitude, motion := a.motion(store)
	velocity := motion.Linear
	if velocity.Length() <= stillAir || !a.Reversible && a.Forward.Dot(velocity) <= 0 {
		return
	}
	upward := a.Upward
	if a.RadialSymmetry {
		upward = a.Forward.Cross(a.Forward.Cross(velocity)).Normalized()
	}
	// Only the flow across the span counts.
	span := a.Forward.Cross(upward).Normalized()
	flow := velocity.AddScaled(span, -velocity.Dot(span))
	cosSweepSquared := flow.Dot(flow) / velocity.Dot(velocity)
	liftward := span.Cross(flow).Normalized()
	alpha := a.angleOfAttack(liftward, upward)
	control := a.control.Position(store)

	lift := float64(a.fading(alpha, a.Lift, a.StalledLift)*cosSweepSquared) + float64(a.LiftPerControl*control)
	moment := float64(a.fading(alpha, a.Moment, a.StalledMoment)*cosSweepSquared) + float64(a.MomentPerControl*control)
	drag := math.Abs(a.curve(alpha, a.Drag, a.StalledDrag) * cosSweepSquared)

	load := 0.5 * a.AirDensity * flow.Dot(flow) * a.Area
	a.push(store, attitude, liftward.Scale(lift*load).AddScaled(flow.Normalized(), -drag*load), span.Scale(moment*load))
}

// angleOfAttack is from -π/2 to π/2: a wing that flies backwards is one turned round.
func (a *aerofoil) angleOfAttack(liftward, upward spatial.Vec3) float64 {
	angle := spatial.Atan2(liftward.Cross(upward).Length(), liftward.Dot(upward))
	if liftward.Dot(a.Forward) < 0 {
		angle = -angle
	}
	return math.Remainder(a.Incidence+angle, math.Pi)
}

// fading is a curve that, beyond the stall, falls to zero and no further.
func (a *aerofoil) fading(alpha, slope, stalledSlope float64) float64 {
	coefficient := a.curve(alpha, slope, stalledSlope)
	if math.Abs(alpha) > a.AlphaStall && coefficient*alpha < 0 {
		return 0
	}
	return coefficient
}
