package liftdrag

import (
	"math"
	"slices"

	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/server/system"
	"github.com/pergola-sim/pergola/server/systems/internal/port"
	"github.com/pergola-sim/pergola/server/systems/internal/portable"
	"github.com/pergola-sim/pergola/server/xmlfile"
)

// The six loads on an aircraft, in the order of [coefficients].
const (
	drag = iota
	side
	lift
	roll
	pitch
	yaw
)

// coefficients holds a number for each load.
type coefficients [6]float64

// readCoefficients reads those whose names end in a suffix, such as <CLq> and <Cemq> for "q".
func readCoefficients(params *xmlfile.Reader, suffix string, loads ...int) (c coefficients) {
	prefixes := [...]string{drag: "CD", side: "CY", lift: "CL", roll: "Cell", pitch: "Cem", yaw: "Cen"}
	for load, prefix := range prefixes {
		if len(loads) == 0 || slices.Contains(loads, load) {
			c[load] = params.Float(prefix+suffix, 0)
		}
	}
	return c
}

func (c *coefficients) add(slopes *coefficients, x float64) {
	for load, slope := range slopes {
		c[load] += float64(slope * x)
	}
}

// aircraft is the AdvancedLiftDrag system. Its coefficients are stability derivatives,
// as a vortex lattice program gives them, in axes that point forward, right and down.
type aircraft struct {
	wing
	AspectRatio  float64 `sdf:"AR,required,positive"`
	Efficiency   float64 `sdf:"eff,required,positive"`
	Chord        float64 `sdf:"mac,nonnegative"`
	StalledPitch float64 `sdf:"Cema_stall"`

	span                      float64
	level, perAlpha, perSlip  coefficients
	perRoll, perPitch, perYaw coefficients
	surfaces                  []controlSurface
}

type controlSurface struct {
	joint     system.Joint
	direction float64
	perDegree coefficients
}

func (a *aircraft) Configure(setup *system.Setup) error {
	if err := a.configure(setup, a); err != nil {
		return err
	}
	params := setup.Params
	if a.span = math.Sqrt(a.Area * a.AspectRatio); a.Chord == 0 {
		a.Chord = a.span / a.AspectRatio
	}
	a.level = readCoefficients(params, "0", drag, lift, pitch)
	a.perAlpha = readCoefficients(params, "a", side, lift, roll, pitch, yaw)
	a.perSlip = readCoefficients(params, "b", side, lift, roll, pitch, yaw)
	a.perRoll, a.perPitch, a.perYaw = readCoefficients(params, "p"), readCoefficients(params, "q"), readCoefficients(params, "r")

	surfaces := params.Children("control_surface")
	count := params.Int("num_ctrl_surfaces", 0)
	if count != len(surfaces) {
		params.Report(params.Place("num_ctrl_surfaces").Warningf("<num_ctrl_surfaces> is %d but %d are described, so the lesser number count",
			count, len(surfaces)).Advise("make them agree"))
	}
	for i, surface := range surfaces {
		surface.Skip("index") // a label: surfaces count in the order written
		read := controlSurface{port.Joint(setup, surface, "name"), surface.Float("direction", 1), readCoefficients(surface, "_ctrl")}
		if i < count {
			a.surfaces = append(a.surfaces, read)
		}
	}
	port.Inert(params, "in this model of an aircraft, as in Gazebo", "a0", "CLa_stall", "CDa_stall", "radial_symmetry", "control_joint_rad_to_cl")
	return a.checkAxes(params)
}

func (a *aircraft) PreUpdate(step system.Step, store *ecs.Store) {
	if step.Paused {
		return
	}
	attitude, motion := a.motion(store)
	down := a.Upward.Neg()
	right := down.Cross(a.Forward)
	flow := motion.Linear.AddScaled(right, -motion.Linear.Dot(right))
	speed := flow.Length()
	if speed <= 1e-9 {
		return
	}
	alpha := spatial.Atan2(flow.Dot(down), flow.Dot(a.Forward))
	slip := spatial.Atan2(motion.Linear.Dot(right), motion.Linear.Dot(a.Forward))

	c := a.steady(store, alpha, slip)
	// As in Gazebo, the rates are about the link's own axes, whichever way <forward> points.
	c.add(&a.perRoll, motion.Angular.X*a.span/(2*speed))
	c.add(&a.perPitch, -motion.Angular.Y*a.Chord/(2*speed))
	c.add(&a.perYaw, -motion.Angular.Z*a.span/(2*speed))

	ahead, load := flow.Normalized(), 0.5*a.AirDensity*speed*speed*a.Area
	force := ahead.Scale(-c[drag]).AddScaled(right, c[side]).AddScaled(ahead.Cross(right), -c[lift])
	moment := a.Forward.Scale(c[roll]*a.span).AddScaled(right, c[pitch]*a.Chord).AddScaled(down, c[yaw]*a.span)
	a.push(store, attitude, force.Scale(load), moment.Scale(load))
}

// steady returns the coefficients of an aircraft that is not turning. Through the
// stall they blend into those of a flat plate.
func (a *aircraft) steady(r ecs.Reader, alpha, slip float64) (c coefficients) {
	const (
		sharpness = 15
		// A flat plate's drag, across the flow, is a logistic function of its aspect ratio.
		plateOffset, plateSlope = -0.224, -0.115
	)
	c.add(&a.perSlip, slip)
	for i := range a.surfaces {
		surface := &a.surfaces[i]
		c.add(&surface.perDegree, surface.joint.Position(r)*(180/math.Pi)*surface.direction)
	}
	for _, load := range [...]int{side, roll, yaw} {
		c[load] += float64(a.perAlpha[load] * alpha)
	}
	c[pitch] += a.level[pitch] + a.curve(alpha, a.perAlpha[pitch], a.StalledPitch)

	attached := logistic(sharpness*(a.AlphaStall-alpha)) * logistic(sharpness*(a.AlphaStall+alpha))
	stalled := 1 - float64(attached)
	sin, cos := spatial.Sincos(alpha)
	plateLift := 2 * math.Copysign(sin*sin, alpha) * cos
	plateDrag := 2 * logistic(-plateOffset-float64(plateSlope*max(a.AspectRatio, 1/a.AspectRatio))) * sin * sin
	c[lift] += float64(attached*(a.level[lift]+float64(a.perAlpha[lift]*alpha))) + float64(stalled*plateLift)
	induced := c[lift] * c[lift] / (math.Pi * a.AspectRatio * a.Efficiency)
	c[drag] += float64(attached*(a.level[drag]+induced)) + float64(stalled*plateDrag)
	return c
}

func logistic(x float64) float64 { return 1 / (1 + portable.Exp(-x)) }
