package battery

import "github.com/pergola-sim/pergola/server/xmlfile"

const (
	secondsPerHour = 3600
	// full is the state of charge at which a charger stops.
	full = 0.9
	// deadVolts is the voltage below which no current is drawn.
	deadVolts = 1e-3
)

// cell is the electrical model, in volts, amperes, ohms and ampere-hours.
type cell struct {
	Voltage  float64 `sdf:",required,nonnegative"`
	Capacity float64 `sdf:",required,positive"`
	// The open-circuit voltage is FullVoltage + VoltageSlope·(1 - charge/Capacity).
	FullVoltage  float64 `sdf:"open_circuit_voltage_constant_coef"`
	VoltageSlope float64 `sdf:"open_circuit_voltage_linear_coef"`
	Resistance   float64
	// Smoothing is the time constant of the current, in seconds.
	Smoothing float64 `sdf:"smooth_current_tau,positive"`
	// TrueToCharge makes the state of charge be charge/Capacity. Gazebo's default, which
	// worlds are tuned to, counts each step's current over the hundred steps that follow.
	TrueToCharge bool `sdf:"fix_issue_225"`

	chargingCurrent           float64
	current, charge, fullness float64
	// drawn is a ring of the charge that left in each of the last steps.
	drawn [100]float64
	next  int
}

func (c *cell) fill(params *xmlfile.Reader) {
	wanted := params.Float("initial_charge", c.Capacity)
	if c.charge = max(0, min(c.Capacity, wanted)); c.charge != wanted {
		params.Report(params.Place("initial_charge").Warningf("<initial_charge> is %g, so %g is used", wanted, c.charge).
			Advise("keep it from 0 to the <capacity>"))
	}
	c.fullness = c.charge / c.Capacity
}

// run supplies a load for dt seconds.
func (c *cell) run(watts float64, charging bool, dt float64) {
	if !charging && (c.Voltage < deadVolts || c.fullness < 0) {
		return
	}
	demand := 0.0
	if c.Voltage >= deadVolts {
		demand = watts / c.Voltage
	}
	if charging && c.fullness < full {
		demand -= c.chargingCurrent
	}
	c.current += float64((demand - c.current) * min(1, dt/c.Smoothing))
	drawn := c.current * dt / secondsPerHour
	c.charge -= drawn
	c.Voltage = max(0, c.FullVoltage+float64(c.VoltageSlope*(1-c.charge/c.Capacity))-float64(c.Resistance*c.current))

	if c.TrueToCharge {
		c.fullness = c.charge / c.Capacity
		return
	}
	c.drawn[c.next], c.next = drawn, (c.next+1)%len(c.drawn)
	recent := 0.0
	for _, charge := range &c.drawn {
		recent += charge
	}
	c.fullness -= recent / c.Capacity
}
