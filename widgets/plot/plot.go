package plot

import (
	"image"
	"image/color"
	"math"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"
)

// Curve is a series with a name and a colour.
type Curve struct {
	Name   string
	Color  color.Color
	Series *Series
}

// Color returns the nth of some colours that stand apart on light and on dark, also for most who are colour-blind.
func Color(n int) color.Color {
	palette := []color.RGBA{
		{0x2b, 0x7f, 0xd9, 0xff}, {0xe8, 0x7d, 0x1a, 0xff}, {0x1f, 0xa1, 0x87, 0xff}, {0xd6, 0x4d, 0x8b, 0xff},
		{0x8d, 0x6b, 0xdb, 0xff}, {0xb8, 0x9b, 0x00, 0xff}, {0x45, 0xb5, 0xe0, 0xff}, {0x8a, 0x92, 0x9b, 0xff},
	}
	return palette[n%len(palette)]
}

// Plot shows curves. The wheel zooms about the pointer, along Y if that is over the Y axis;
// a drag pans; a double click shows everything. While the view holds the latest sample it keeps up with it.
type Plot struct {
	widget.BaseWidget
	xLabel string
	curves []Curve
	// frozen stands in for the curves while the plot is paused.
	frozen []Curve

	// x and y are empty to fit the curves. While following, x moves to end at the latest sample.
	x, y      span
	following bool
	// pointer is how far across the area the mouse is, or NaN.
	pointer float64

	raster  *canvas.Raster
	last    *drawing
	changes uint64
}

// New returns a plot with no curves. Its label names the X axis.
func New(xLabel string) *Plot {
	p := &Plot{xLabel: xLabel, x: noSpan, y: noSpan, pointer: math.NaN()}
	p.raster = canvas.NewRaster(func(width, height int) image.Image {
		p.last = p.chart().draw(width, height, float64(width)/float64(max(p.Size().Width, 1)))
		return p.last.picture
	})
	p.raster.ScaleMode = canvas.ImageScalePixels
	p.raster.SetMinSize(fyne.NewSize(160, 80))
	p.ExtendBaseWidget(p)
	return p
}

// SetCurves says what is plotted, and ends a pause.
func (p *Plot) SetCurves(curves []Curve) {
	p.curves, p.frozen = slices.Clone(curves), nil
	p.Refresh()
}

// Curves returns what is shown, which during a pause is a copy.
func (p *Plot) Curves() []Curve {
	if p.frozen != nil {
		return p.frozen
	}
	return p.curves
}

// SetPaused holds the curves as they are, while their series go on growing.
func (p *Plot) SetPaused(paused bool) {
	if p.frozen = nil; paused {
		p.frozen = []Curve{}
		for _, curve := range p.curves {
			curve.Series = &Series{points: curve.Series.Points()}
			p.frozen = append(p.frozen, curve)
		}
	}
	p.Refresh()
}

// Paused reports whether the curves are held.
func (p *Plot) Paused() bool { return p.frozen != nil }

// Update draws the plot again if a series has changed.
func (p *Plot) Update() {
	if _, changes := p.extent(); changes != p.changes {
		p.changes = changes
		p.Refresh()
	}
}

// Fit shows every sample.
func (p *Plot) Fit() {
	p.x, p.y, p.following = noSpan, noSpan, false
	p.Refresh()
}

// view returns what the X axis spans.
func (p *Plot) view() span {
	all, _ := p.extent()
	switch {
	case all.isEmpty():
		return span{0, 1}
	case p.x.isEmpty():
		return all.sound()
	case p.following:
		return p.x.moved(max(all.High-p.x.High, all.Low-p.x.Low)).sound()
	}
	return p.x
}

// Picture returns a function that draws the present view on any goroutine, at twice the size given.
func (p *Plot) Picture(width, height int) func() image.Image {
	const scale = 2
	c := p.chart()
	c.cursor = math.NaN()
	return func() image.Image { return c.draw(scale*width, scale*height, scale).picture }
}

// CreateRenderer implements fyne.Widget.
func (p *Plot) CreateRenderer() fyne.WidgetRenderer { return widget.NewSimpleRenderer(p.raster) }

func (p *Plot) extent() (all span, changes uint64) {
	all = noSpan
	for _, curve := range p.Curves() {
		covered, count := curve.Series.state()
		all, changes = all.joined(covered), changes+count
	}
	return all, changes
}

func (p *Plot) chart() chart {
	themed := func(name fyne.ThemeColorName) color.Color { return theme.ColorForWidget(name, p) }
	grid, _ := color.NRGBAModel.Convert(themed(theme.ColorNameSeparator)).(color.NRGBA)
	grid.A = 0xa0
	view := p.view()
	return chart{
		curves: p.Curves(), xLabel: p.xLabel, x: view, y: p.y, cursor: view.at(p.pointer), grid: grid,
		paper: themed(theme.ColorNameBackground), ink: themed(theme.ColorNameForeground), quiet: themed(theme.ColorNamePlaceHolder),
	}
}

// parts returns how far across and up the area within the axes a point lies.
func (p *Plot) parts(at fyne.Position) (across, up float64, known bool) {
	if p.last == nil || p.last.area.Dx() < 2 || p.last.area.Dy() < 2 {
		return 0, 0, false
	}
	area, scale := p.last.area, p.last.scale
	return (float64(at.X)*scale - float64(area.Min.X)) / float64(area.Dx()), (float64(area.Max.Y) - float64(at.Y)*scale) / float64(area.Dy()), true
}

func (p *Plot) setView(x span) {
	all, _ := p.extent()
	p.x, p.following = x, x.High >= all.High
	if all.isEmpty() || x.length() >= all.length() {
		p.x = noSpan
	} else if x.Low < all.Low {
		p.x = x.moved(all.Low - x.Low)
	}
}

// Scrolled implements fyne.Scrollable.
func (p *Plot) Scrolled(event *fyne.ScrollEvent) {
	const notch, nearTheEnd = 0.8, 0.9
	across, up, known := p.parts(event.Position)
	if !known || event.Scrolled.DY == 0 {
		return
	}
	factor := math.Pow(notch, min(max(float64(event.Scrolled.DY)/10, -1), 1))
	switch {
	case across < 0:
		p.y = p.shownY().zoomed(factor, up)
	case across > nearTheEnd:
		p.setView(p.view().zoomed(factor, 1))
	default:
		p.setView(p.view().zoomed(factor, across))
	}
	p.Refresh()
}

func (p *Plot) shownY() span {
	if p.y.isEmpty() {
		return p.last.y
	}
	return p.y
}

// Dragged implements fyne.Draggable. Y moves only once the user has zoomed it.
func (p *Plot) Dragged(event *fyne.DragEvent) {
	across, up, known := p.parts(event.Position)
	if !known {
		return
	}
	fromAcross, fromUp, _ := p.parts(event.Position.Subtract(event.Dragged))
	if view := p.view(); !p.x.isEmpty() {
		p.setView(view.moved((fromAcross - across) * view.length()))
	}
	if !p.y.isEmpty() {
		p.y = p.y.moved((fromUp - up) * p.y.length()).sound()
	}
	p.pointer = math.NaN()
	p.Refresh()
}

// DragEnd implements fyne.Draggable.
func (*Plot) DragEnd() {}

// DoubleTapped implements fyne.DoubleTappable.
func (p *Plot) DoubleTapped(*fyne.PointEvent) { p.Fit() }

// MouseIn implements desktop.Hoverable.
func (p *Plot) MouseIn(event *desktop.MouseEvent) { p.MouseMoved(event) }

// MouseMoved implements desktop.Hoverable.
func (p *Plot) MouseMoved(event *desktop.MouseEvent) {
	across, _, known := p.parts(event.Position)
	if p.pointer = across; !known || across < 0 || across > 1 {
		p.pointer = math.NaN()
	}
	p.Refresh()
}

// MouseOut implements desktop.Hoverable.
func (p *Plot) MouseOut() {
	p.pointer = math.NaN()
	p.Refresh()
}
