package form

import "github.com/pergola-sim/pergola/widgets"

// NewPositive returns a field that shows a number above zero, and sets it.
func NewPositive(value *float64, most float64, unit, tooltip string) *widgets.NumberRow {
	const least = 1e-6
	row := widgets.NewNumberRow()
	row.Unit, row.Tooltip, row.Step, row.Positive, row.Low, row.High = unit, tooltip, 0.01, true, least, most
	row.OnChanged = func(values []float64, _ widgets.Progress) {
		*value = min(max(values[0], least), most)
		row.SetValues(*value)
	}
	row.SetValues(*value)
	return row
}
