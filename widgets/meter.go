package widgets

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"
)

const meterHeight = 6

// Meter is a slim progress bar.
type Meter struct {
	widget.BaseWidget
	fraction float32
}

// NewMeter returns an empty meter.
func NewMeter() *Meter {
	m := &Meter{}
	m.ExtendBaseWidget(m)
	return m
}

// SetFraction says how full the meter is, from 0 to 1.
func (m *Meter) SetFraction(fraction float64) {
	m.fraction = clamp(float32(fraction), 0, 1)
	m.Refresh()
}

// CreateRenderer implements fyne.Widget.
func (m *Meter) CreateRenderer() fyne.WidgetRenderer {
	track, fill := &canvas.Rectangle{CornerRadius: meterHeight / 2}, &canvas.Rectangle{CornerRadius: meterHeight / 2}
	return (&renderer{
		owner:   m,
		objects: []fyne.CanvasObject{track, fill},
		update: func() {
			track.FillColor, fill.FillColor = colorOf(m, theme.ColorNameSeparator), colorOf(m, theme.ColorNamePrimary)
		},
		layout: func(size fyne.Size) {
			track.Resize(size)
			fill.Resize(fyne.NewSize(max(size.Width*m.fraction, meterHeight), size.Height))
		},
		minSize: func() fyne.Size { return fyne.NewSquareSize(meterHeight) },
	}).ready()
}
