// Package pid is the PID controller that the systems share. It computes as
// Gazebo's does, so gains tuned there carry over.
package pid

import (
	"math"

	"github.com/pergola-sim/pergola/server/xmlfile"
)

// Gains tune a controller.
type Gains struct {
	P, I, D float64
	// Integral bounds the integral term, gain included, and Output the whole command.
	Integral, Output Range
	// Offset is added to the command before it is bounded.
	Offset float64
}

// Range is an interval. One whose Max is below its Min bounds nothing.
type Range struct{ Min, Max float64 }

// Clamp returns the value of the range that is nearest to x.
func (r Range) Clamp(x float64) float64 {
	if r.Max < r.Min {
		return x
	}
	return max(r.Min, min(r.Max, x))
}

// Parameters returns the names of the elements that [Read] reads.
func Parameters() []string {
	return []string{"p_gain", "i_gain", "d_gain", "i_min", "i_max", "cmd_min", "cmd_max", "cmd_offset"}
}

// Read reads gains from a plugin's parameters, given the defaults of the three terms.
func Read(params *xmlfile.Reader, p, i, d float64) Gains {
	return Gains{
		P:        params.Float("p_gain", p),
		I:        params.Float("i_gain", i),
		D:        params.Float("d_gain", d),
		Integral: Range{params.Limit("i_min", -1), params.Limit("i_max", 1)},
		Output:   Range{params.Limit("cmd_min", -1000), params.Limit("cmd_max", 1000)},
		Offset:   params.Float("cmd_offset", 0),
	}
}

// Controller turns errors into commands.
type Controller struct {
	Gains
	integral, lastError float64
}

// Update returns the command for an error, which is the state minus the target, dt
// seconds after the last one. The derivative is that of the error, so a new target
// gives a kick. Without time or a finite error it returns zero and changes nothing.
func (c *Controller) Update(err, dt float64) float64 {
	rate := (err - c.lastError) / dt
	if math.IsNaN(rate) || math.IsInf(rate, 0) {
		return 0
	}
	c.integral, c.lastError = c.Integral.Clamp(c.integral+float64(c.I*dt*err)), err
	return c.Output.Clamp(c.Offset - float64(c.P*err) - c.integral - float64(c.D*rate))
}

// Reset forgets all errors so far.
func (c *Controller) Reset() { c.integral, c.lastError = 0, 0 }
