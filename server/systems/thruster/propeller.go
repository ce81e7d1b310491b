package thruster

import "math"

// propeller relates thrust to speed: thrust = coefficient·density·diameter⁴·speed·|speed|.
type propeller struct {
	FluidDensity     float64  `sdf:",positive"`
	Diameter         float64  `sdf:"propeller_diameter,positive"`
	FixedCoefficient *float64 `sdf:"thrust_coefficient"`
	// Unless it is fixed, the coefficient is Alpha1 + Alpha2·J, where J is the advance ratio.
	Alpha1       float64 `sdf:"alpha_1"`
	Alpha2       float64 `sdf:"alpha_2"`
	WakeFraction float64

	coefficient float64
	// speed is the one last asked for, in rad/s, and advance that of the propeller through the world, in m/s.
	speed, advance float64
}

func (p *propeller) thrustAt(speed float64) float64 {
	squared := p.Diameter * p.Diameter
	return p.coefficient * p.FluidDensity * squared * squared * speed * math.Abs(speed)
}

func (p *propeller) speedFor(thrust float64) float64 {
	if thrust == 0 || p.coefficient == 0 {
		return 0
	}
	signedSquare := thrust / p.thrustAt(1)
	return math.Copysign(math.Sqrt(math.Abs(signedSquare)), signedSquare)
}

// turnFor returns the speed that gives a thrust. The coefficient depends on that
// speed in its turn, so the two settle over a few steps.
func (p *propeller) turnFor(thrust float64) float64 {
	if p.FixedCoefficient == nil && math.Abs(p.speed) > 1e-15 {
		ratio := (1 - p.WakeFraction) * p.advance / (p.speed * p.Diameter)
		p.coefficient = p.Alpha1 + float64(p.Alpha2*ratio)
	}
	p.speed = p.speedFor(thrust)
	return p.speed
}
