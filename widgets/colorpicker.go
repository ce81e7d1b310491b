package widgets

import (
	"image"
	"image/color"
	"math"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/widget"
)

const pickerWidth = 208

var presets = []RGB{
	{0.85, 0.2, 0.18}, {0.95, 0.55, 0.1}, {0.95, 0.8, 0.2}, {0.25, 0.68, 0.3}, {0.1, 0.62, 0.62},
	{0.18, 0.42, 0.85}, {0.55, 0.32, 0.78}, {1, 1, 1}, {0.5, 0.5, 0.5}, {0.08, 0.08, 0.08},
}

// colorPicker keeps the hue itself, since a grey has none to give back.
type colorPicker struct {
	hue, saturation, value float64
	shades, hues           *colorArea
	numbers                *NumberRow
}

func newColorPicker(start RGB, changed func(RGB, Progress)) fyne.CanvasObject {
	p := &colorPicker{numbers: NewNumberRow("R", "G", "B")}
	picked := func(progress Progress) {
		c := fromHSV(p.hue, p.saturation, p.value)
		p.show(c)
		changed(c, progress)
	}
	given := func(c RGB, progress Progress) {
		p.take(c)
		changed(c, progress)
	}
	p.shades = newColorArea(120, func(x, y float64) RGB { return fromHSV(p.hue, x, 1-y) }, func(x, y float64, progress Progress) {
		p.saturation, p.value = x, 1-y
		picked(progress)
	})
	p.hues = newColorArea(14, func(x, _ float64) RGB { return fromHSV(x, 1, 1) }, func(x, _ float64, progress Progress) {
		p.hue = x
		picked(progress)
	})
	swatches := newColorArea(18, presetAt, func(x, y float64, progress Progress) { given(presetAt(x, y), progress) })
	swatches.knobless = true
	p.numbers.Step, p.numbers.High = 0.005, 1
	p.numbers.OnChanged = func(values []float64, progress Progress) {
		if c := RGB(values); min(c[0], c[1], c[2]) >= 0 && max(c[0], c[1], c[2]) <= 1 {
			given(c, progress)
		} else {
			p.numbers.Refuse("give from 0 to 1")
		}
	}
	p.take(start)
	column := container.New(layout.NewCustomPaddedVBoxLayout(8), p.shades, p.hues, swatches, p.numbers)
	return container.New(layout.NewCustomPaddedLayout(6, 6, 6, 6), column)
}

func presetAt(x, _ float64) RGB { return presets[min(int(x*float64(len(presets))), len(presets)-1)] }

func (p *colorPicker) take(c RGB) {
	p.value = max(c[0], c[1], c[2])
	spread := p.value - min(c[0], c[1], c[2])
	if p.saturation = 0; spread > 0 {
		strongest := 2
		for i := range c {
			if c[i] == p.value {
				strongest = i
			}
		}
		sixths := 2*float64(strongest) + (c[(strongest+1)%3]-c[(strongest+2)%3])/spread
		p.hue, p.saturation = math.Mod(sixths/6+1, 1), spread/p.value
	}
	p.show(c)
}

func (p *colorPicker) show(c RGB) {
	p.numbers.SetValues(c[:]...)
	p.shades.x, p.shades.y, p.hues.x, p.hues.y = p.saturation, 1-p.value, p.hue, 0.5
	p.shades.Refresh()
	p.hues.Refresh()
}

// fromHSV gives three decimals, which is finer than a screen shows and short in a file.
func fromHSV(hue, saturation, value float64) (c RGB) {
	for i := range c {
		sixths := math.Mod(float64(5-2*i)+6*hue, 6)
		c[i] = math.Round(1000*value*(1-saturation*max(0, min(sixths, 4-sixths, 1)))) / 1000
	}
	return c
}

// colorArea is a picture in which the user picks a point, from 0 to 1 each way.
type colorArea struct {
	widget.BaseWidget
	height   float32
	colorAt  func(x, y float64) RGB
	picked   func(x, y float64, progress Progress)
	x, y     float64
	knobless bool
}

func newColorArea(height float32, colorAt func(x, y float64) RGB, picked func(x, y float64, progress Progress)) *colorArea {
	a := &colorArea{height: height, colorAt: colorAt, picked: picked}
	a.ExtendBaseWidget(a)
	return a
}

func (a *colorArea) pick(at fyne.Position, progress Progress) {
	a.x, a.y = float64(clamp(at.X/a.Size().Width, 0, 1)), float64(clamp(at.Y/a.Size().Height, 0, 1))
	a.picked(a.x, a.y, progress)
}

func (a *colorArea) Tapped(event *fyne.PointEvent) { a.pick(event.Position, Settled) }
func (a *colorArea) Dragged(event *fyne.DragEvent) { a.pick(event.Position, Moving) }
func (a *colorArea) DragEnd()                      { a.picked(a.x, a.y, Settled) }

func (a *colorArea) CreateRenderer() fyne.WidgetRenderer {
	const knobSide = 12
	picture := canvas.NewRaster(func(width, height int) image.Image {
		pixels := image.NewNRGBA(image.Rect(0, 0, width, height))
		for y := range height {
			for x := range width {
				pixels.SetNRGBA(x, y, a.colorAt(float64(x)/float64(width), float64(y)/float64(height)).bytes())
			}
		}
		return pixels
	})
	rim := &canvas.Rectangle{StrokeWidth: 1, StrokeColor: color.NRGBA{0x80, 0x80, 0x80, 0x50}}
	shadow := &canvas.Circle{StrokeWidth: 1, StrokeColor: color.NRGBA{A: 0x90}, Hidden: a.knobless}
	knob := &canvas.Circle{StrokeWidth: 2, StrokeColor: color.White, Hidden: a.knobless}
	return &renderer{
		owner:   a,
		objects: []fyne.CanvasObject{picture, rim, shadow, knob},
		layout: func(size fyne.Size) {
			picture.Resize(size)
			rim.Resize(size)
			spot := box{float32(a.x)*size.Width - knobSide/2, float32(a.y)*size.Height - knobSide/2, knobSide, knobSide}
			spot.place(knob)
			spot.inset(-1).place(shadow)
		},
		minSize: func() fyne.Size { return fyne.NewSize(pickerWidth, a.height) },
	}
}
