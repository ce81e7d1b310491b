package form

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"
)

const (
	knobSize, trackHeight = 14, 4
	// detent is how near to zero, in pixels, the pointer gives exactly that.
	detent = 3
)

// Slider sets a target with its knob, and has a bar from zero to where things stand.
// Unlike Fyne's it never takes the keyboard's focus, which would cost a driver the arrow keys.
type Slider struct {
	widget.BaseWidget
	Low, High float64
	// OnChanged is told what the user asks for. The knob moves when the program sets it.
	OnChanged func(float64)

	knob, bar float64
	disabled  bool
}

// NewSlider returns a slider at zero.
func NewSlider(low, high float64, changed func(float64)) *Slider {
	s := &Slider{Low: low, High: high, OnChanged: changed}
	s.ExtendBaseWidget(s)
	return s
}

// Set places the knob and the end of the bar. A change too small to see costs no repaint.
func (s *Slider) Set(knob, bar float64, enabled bool) {
	moved := func(from, to float64) bool { return int(s.place(from)) != int(s.place(to)) }
	changed := moved(s.knob, knob) || moved(s.bar, bar) || s.disabled == enabled
	if s.knob, s.bar, s.disabled = knob, bar, !enabled; changed {
		s.Refresh()
	}
}

// Value returns where the knob is.
func (s *Slider) Value() float64 { return s.knob }

// Tapped implements fyne.Tappable.
func (s *Slider) Tapped(event *fyne.PointEvent) {
	if s.disabled {
		return
	}
	x := event.Position.X
	if zero := s.place(0); s.Low < 0 && s.High > 0 && max(x-zero, zero-x) <= detent {
		s.OnChanged(0)
		return
	}
	share := float64((x - knobSize/2) / max(s.Size().Width-knobSize, 1))
	s.OnChanged(min(max(s.Low+share*(s.High-s.Low), s.Low), s.High))
}

// Dragged implements fyne.Draggable.
func (s *Slider) Dragged(event *fyne.DragEvent) { s.Tapped(&event.PointEvent) }

// DragEnd implements fyne.Draggable.
func (*Slider) DragEnd() {}

// place returns the x of a value.
func (s *Slider) place(value float64) float32 {
	share := (value - s.Low) / (s.High - s.Low)
	if !(share > 0) {
		share = 0
	}
	return knobSize/2 + float32(min(share, 1))*(s.Size().Width-knobSize)
}

// CreateRenderer implements fyne.Widget.
func (s *Slider) CreateRenderer() fyne.WidgetRenderer {
	r := &sliderLook{owner: s}
	r.rail.CornerRadius, r.fill.CornerRadius, r.handle.CornerRadius = trackHeight/2, trackHeight/2, knobSize/2
	r.Refresh()
	return r
}

type sliderLook struct {
	owner              *Slider
	rail, fill, handle canvas.Rectangle
}

func (r *sliderLook) Objects() []fyne.CanvasObject {
	return []fyne.CanvasObject{&r.rail, &r.fill, &r.handle}
}

func (*sliderLook) MinSize() fyne.Size { return fyne.NewSize(4*knobSize, knobSize+8) }
func (*sliderLook) Destroy()           {}

func (r *sliderLook) Layout(size fyne.Size) {
	span := func(part *canvas.Rectangle, from, to, height float32) {
		part.Move(fyne.NewPos(min(from, to), (size.Height-height)/2))
		part.Resize(fyne.NewSize(max(from-to, to-from), height))
	}
	s := r.owner
	span(&r.rail, knobSize/2, size.Width-knobSize/2, trackHeight)
	span(&r.fill, s.place(0), s.place(s.bar), trackHeight)
	span(&r.handle, s.place(s.knob)-knobSize/2, s.place(s.knob)+knobSize/2, knobSize)
}

func (r *sliderLook) Refresh() {
	s, ink := r.owner, theme.ColorNamePrimary
	if s.disabled {
		ink = theme.ColorNameDisabled
	}
	r.rail.FillColor, r.fill.FillColor = theme.ColorForWidget(theme.ColorNameInputBorder, s), theme.ColorForWidget(ink, s)
	r.handle.FillColor = r.fill.FillColor
	r.Layout(s.Size())
	canvas.Refresh(s)
}

// WithNumber returns an object, and after it a number of a fixed width.
func WithNumber(object, number fyne.CanvasObject) fyne.CanvasObject {
	const numberWidth = 78
	sized := container.NewGridWrap(fyne.NewSize(numberWidth, number.MinSize().Height), number)
	return container.NewBorder(nil, nil, nil, sized, object)
}
