package jointpositioncontroller

import (
	"math"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"

	"github.com/pergola-sim/pergola/app/plugin"
	"github.com/pergola-sim/pergola/app/plugins/internal/form"
	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/transport"
	"github.com/pergola-sim/pergola/widgets"
)

// row is the slider and the number of an axis. They show the joint's position until they have sent a target.
type row struct {
	axis
	host plugin.Host
	// publisher is nil if the joint's name makes no topic.
	publisher *transport.Publisher[*msgs.Double]
	target    float64
	commanded bool

	content fyne.CanvasObject
	slider  *form.Slider
	number  *widgets.NumberRow
}

func newRow(host plugin.Host, a axis) *row {
	r := &row{axis: a, host: host}
	r.publisher, _ = transport.Advertise[*msgs.Double](host.Node(), a.topic) // The row is then greyed, as nothing can listen.
	low, high := a.span()
	r.slider = form.NewSlider(low, high, r.command)
	r.number = form.NewNumber(host, form.Range{Name: a.topic, Unit: a.unit, Least: a.lower, Most: a.upper, Step: (high - low) / 500}, 0, r.command)
	name := widgets.NewText(a.name)
	name.Shrinks = true
	// A slider has the card's whole width, since a pixel of it may be a centimetre at the hand.
	r.content = container.New(layout.NewCustomPaddedVBoxLayout(0), form.WithNumber(name, r.number), r.slider)
	return r
}

func (r *row) heard() bool { return r.publisher != nil && r.publisher.HasSubscribers() }

func (r *row) command(target float64) {
	if r.heard() {
		r.target, r.commanded = min(max(target, r.lower), r.upper), true
		r.publisher.Publish(&msgs.Double{Data: r.target})
	}
	r.show()
}

func (r *row) show() {
	position := component.JointState.Of(r.host.Entities(), r.joint).Position[r.index]
	if !r.commanded {
		r.target = position
	}
	r.slider.Set(r.target, position, r.heard())
	r.number.SetValues(math.Round(r.target*1000)/1000 + 0) // Adding zero turns -0 into 0.
}

func (r *row) close() {
	if r.publisher != nil {
		r.publisher.Close()
	}
}
