package form

import (
	"math"
	"strconv"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"github.com/pergola-sim/pergola/app/plugin"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/spatial"
)

// Range is the values that a [Number] takes, and what to call it when it refuses another.
type Range struct {
	Name        string
	Least, Most float64
}

// Number is a field whose value counts once the user presses Enter or leaves it.
type Number struct {
	widget.Entry
	host    plugin.Host
	allowed Range
	value   float64
	entered func(float64)
}

// NewNumber returns a field that shows a value.
func NewNumber(host plugin.Host, allowed Range, value float64, entered func(float64)) *Number {
	n := &Number{host: host, allowed: allowed, value: value, entered: entered}
	n.ExtendBaseWidget(n)
	n.Text, n.Wrapping = spell(value), fyne.TextWrap(fyne.TextTruncateClip)
	n.OnSubmitted = func(string) { n.submit() }
	return n
}

// spell keeps three decimals, or of a small number three digits.
func spell(value float64) string {
	if size := math.Abs(value); size > 1e-6 && size < 0.01 {
		return strconv.FormatFloat(value, 'g', 3, 64)
	}
	return strconv.FormatFloat(math.Round(value*1000)/1000+0, 'f', -1, 64)
}

// Value returns the last value that was set or entered.
func (n *Number) Value() float64 { return n.value }

// SetValue shows a value, unless the user has typed another.
func (n *Number) SetValue(value float64) {
	untouched := n.Text == spell(n.value)
	if n.value = value; untouched && n.Text != spell(value) {
		n.SetText(spell(value))
	}
}

// FocusLost implements fyne.Focusable.
func (n *Number) FocusLost() {
	n.Entry.FocusLost()
	n.submit()
}

func (n *Number) submit() {
	if n.Text == spell(n.value) {
		return
	}
	value, err := strconv.ParseFloat(strings.TrimSpace(n.Text), 64)
	if err != nil || !(value >= n.allowed.Least && value <= n.allowed.Most) {
		n.host.Report(problem.Place{}.Errorf("%s cannot be %.40q", n.allowed.Name, n.Text).
			Advise("type a number from %g to %g", n.allowed.Least, n.allowed.Most))
		n.SetText(spell(n.value))
		return
	}
	n.value = value
	n.SetText(spell(value))
	n.entered(value)
}

// Pose is two rows of fields: a position in metres, and roll, pitch and yaw in degrees.
type Pose struct {
	Position, Rotation fyne.CanvasObject
	fields             [6]*Number
}

const degree = math.Pi / 180

// NewPose returns fields that show no offset.
func NewPose(host plugin.Host, entered func(spatial.Pose)) *Pose {
	p := new(Pose)
	for i, name := range [...]string{"X", "Y", "Z", "the roll", "the pitch", "the yaw"} {
		p.fields[i] = NewNumber(host, Range{name, -1e6, 1e6}, 0, func(float64) {
			f := &p.fields
			entered(spatial.Pose{
				Position: spatial.V(f[0].value, f[1].value, f[2].value),
				Rotation: spatial.RPY(f[3].value*degree, f[4].value*degree, f[5].value*degree),
			})
		})
	}
	p.Position = Row("X Y Z (m)", p.fields[0], p.fields[1], p.fields[2])
	p.Rotation = Row("R P Y (°)", p.fields[3], p.fields[4], p.fields[5])
	return p
}

// SetValue shows a pose.
func (p *Pose) SetValue(pose spatial.Pose) {
	roll, pitch, yaw := pose.Rotation.RPY()
	for i, value := range [...]float64{pose.Position.X, pose.Position.Y, pose.Position.Z, roll / degree, pitch / degree, yaw / degree} {
		p.fields[i].SetValue(value)
	}
}
