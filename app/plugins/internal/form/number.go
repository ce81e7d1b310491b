package form

import (
	"fmt"
	"math"

	"fyne.io/fyne/v2"

	"github.com/pergola-sim/pergola/app/plugin"
	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/widgets"
)

// Range is the values that a number takes.
type Range struct {
	// Name is its tooltip.
	Name, Unit  string
	Least, Most float64
	// Step is the change for one pixel of a drag. With none, a drag changes the number in proportion.
	Step float64
}

// NewNumber returns a field that shows a value. One that is typed beyond the range is brought within it.
func NewNumber(host plugin.Host, allowed Range, value float64, changed func(float64)) *widgets.NumberRow {
	row := widgets.NewNumberRow()
	row.Tooltip, row.Unit, row.Low, row.High, row.Step = allowed.Name, allowed.Unit, allowed.Least, allowed.Most, allowed.Step
	if allowed.Step == 0 {
		row.Positive, row.Step = true, 0.01
	}
	row.OnChanged = func(values []float64, _ widgets.Progress) {
		within := min(max(values[0], allowed.Least), allowed.Most)
		if within != values[0] {
			row.SetValues(within)
			host.Notify(allowed.Name, fmt.Sprintf("It runs from %g to %g, so %g is used.", allowed.Least, allowed.Most, within))
		}
		changed(within)
	}
	row.SetValues(value) // This draws it, and before it has OnChanged it would look as if it could not be changed.
	return row
}

// Pose is two rows of fields: a position in metres, and roll, pitch and yaw in degrees.
type Pose struct {
	Position, Rotation fyne.CanvasObject
	metres, degrees    *widgets.NumberRow
}

const degree = math.Pi / 180

// NewPose returns fields that show no offset.
func NewPose(changed func(spatial.Pose)) *Pose {
	p := &Pose{metres: widgets.NewNumberRow("X", "Y", "Z"), degrees: widgets.NewNumberRow("X", "Y", "Z")}
	p.metres.Step, p.metres.Tooltip = 0.01, "Metres"
	p.degrees.Step, p.degrees.Tooltip = 0.5, "Roll, pitch and yaw"
	p.metres.OnChanged = func([]float64, widgets.Progress) {
		at, turn := p.metres.Values(), p.degrees.Values()
		changed(spatial.Pose{Position: spatial.V(at[0], at[1], at[2]), Rotation: spatial.RPY(turn[0]*degree, turn[1]*degree, turn[2]*degree)})
	}
	p.degrees.OnChanged = p.metres.OnChanged
	p.Position, p.Rotation = Row("Position", p.metres), Row("Rotation °", p.degrees)
	return p
}

// SetValue shows a pose.
func (p *Pose) SetValue(pose spatial.Pose) {
	roll, pitch, yaw := pose.Rotation.RPY()
	p.metres.SetValues(pose.Position.X, pose.Position.Y, pose.Position.Z)
	p.degrees.SetValues(roll/degree, pitch/degree, yaw/degree)
}
