package widgets

import (
	"fmt"
	"image/color"
	"math"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"
)

// RGB is a colour whose parts run from 0 to 1.
type RGB [3]float64

// RGBA implements color.Color.
func (c RGB) RGBA() (r, g, b, a uint32) { return c.bytes().RGBA() }

func (c RGB) bytes() color.NRGBA {
	part := func(i int) uint8 { return uint8(math.Round(255 * min(max(c[i], 0), 1))) }
	return color.NRGBA{R: part(0), G: part(1), B: part(2), A: 0xff}
}

// ColorField shows a colour, and opens a picker for it.
type ColorField struct {
	widget.BaseWidget
	OnChanged func(RGB, Progress)
	color     RGB
}

// NewColorField returns a field that shows black.
func NewColorField(changed func(RGB, Progress)) *ColorField {
	f := &ColorField{OnChanged: changed}
	f.ExtendBaseWidget(f)
	return f
}

// SetColor changes the colour. The same again costs no repaint.
func (f *ColorField) SetColor(c RGB) {
	if c != f.color {
		f.color = c
		f.Refresh()
	}
}

// Tapped opens the picker.
func (f *ColorField) Tapped(*fyne.PointEvent) {
	var listen func()
	listen = ShowPopUp(f, newColorPicker(f.color, func(c RGB, progress Progress) {
		f.SetColor(c)
		f.OnChanged(c, progress)
		listen()
	}))
}

// CreateRenderer implements fyne.Widget.
func (f *ColorField) CreateRenderer() fyne.WidgetRenderer {
	const swatchWidth = 34
	frame, swatch, code := &canvas.Rectangle{CornerRadius: fieldRadius}, &canvas.Rectangle{CornerRadius: 3, StrokeWidth: 1}, NewCaption("")
	code.ColorName = theme.ColorNameForeground
	return (&renderer{
		owner:   f,
		objects: []fyne.CanvasObject{frame, swatch, code},
		update: func() {
			shown := f.color.bytes()
			frame.FillColor = colorOf(f, theme.ColorNameInputBackground)
			swatch.FillColor, swatch.StrokeColor = shown, colorOf(f, theme.ColorNameInputBorder)
			code.Text = fmt.Sprintf("#%02X%02X%02X", shown.R, shown.G, shown.B)
		},
		layout: func(size fyne.Size) {
			frame.Resize(size)
			box{0, 0, swatchWidth + 8, size.Height}.inset(4).place(swatch)
			box{swatchWidth + 11, 0, size.Width - swatchWidth - 11, size.Height}.place(code)
		},
		minSize: func() fyne.Size { return fyne.NewSize(110, fieldHeight) },
	}).ready()
}
