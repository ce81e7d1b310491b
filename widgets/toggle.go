package widgets

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"
)

// Toggle is a small switch. It never takes the keyboard's focus.
type Toggle struct {
	widget.BaseWidget
	// OnChanged is told what the user asks for. The switch moves when the program sets it.
	OnChanged func(on bool)
	on        bool
}

// NewToggle returns a switch that is off.
func NewToggle(changed func(on bool)) *Toggle {
	t := &Toggle{OnChanged: changed}
	t.ExtendBaseWidget(t)
	return t
}

// SetOn moves the switch. The same again costs no repaint.
func (t *Toggle) SetOn(on bool) {
	if on != t.on {
		t.on = on
		t.Refresh()
	}
}

// Tapped implements fyne.Tappable.
func (t *Toggle) Tapped(*fyne.PointEvent) { t.OnChanged(!t.on) }

// CreateRenderer implements fyne.Widget.
func (t *Toggle) CreateRenderer() fyne.WidgetRenderer {
	const width, height, rim = 30, 16, 2
	track, knob := &canvas.Rectangle{CornerRadius: height / 2}, &canvas.Rectangle{CornerRadius: height/2 - rim, FillColor: rgb(0xffffff)}
	return (&renderer{
		owner:   t,
		objects: []fyne.CanvasObject{track, knob},
		update: func() {
			if track.FillColor = colorOf(t, theme.ColorNameDisabled); t.on {
				track.FillColor = colorOf(t, theme.ColorNamePrimary)
			}
		},
		layout: func(size fyne.Size) {
			area := box{0, (size.Height - height) / 2, width, height}
			area.place(track)
			if area.width = height; t.on {
				area.x = width - height
			}
			area.inset(rim).place(knob)
		},
		minSize: func() fyne.Size { return fyne.NewSize(width, fieldHeight) },
	}).ready()
}
