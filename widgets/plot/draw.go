package plot

import (
	"image"
	"image/color"
	"image/draw"
	"math"
	"strconv"
	"sync"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"
	"golang.org/x/image/font"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"
)

const (
	// slivers is how many columns of a pixel are traced, which smooths the lines.
	slivers    = 3
	lineRadius = 0.8
	textSize   = 11
	lineHeight = 16
	gap        = 6
)

var typeface = sync.OnceValue(func() *opentype.Font {
	parsed, err := opentype.Parse(theme.DefaultTheme().Font(fyne.TextStyle{}).Content())
	if err != nil {
		panic(err) // The font is part of the program.
	}
	return parsed
})

// chart is all that is needed to draw a plot, on any goroutine.
type chart struct {
	curves []Curve
	xLabel string
	x      span
	// y is empty to fit the curves.
	y span
	// cursor is the X whose values the legend gives, or NaN for the latest.
	cursor                  float64
	paper, ink, quiet, grid color.Color
}

// drawing is a chart, drawn.
type drawing struct {
	picture *image.RGBA
	// area is the part within the axes, and x and y are what it spans.
	area image.Rectangle
	x, y span

	chart
	scale float64
	face  font.Face
}

// draw makes a picture of some pixels, with scale of them to a unit of text and lines.
func (c chart) draw(width, height int, scale float64) *drawing {
	d := &drawing{picture: image.NewRGBA(image.Rect(0, 0, width, height)), chart: c, x: c.x, y: c.y, scale: scale}
	d.face, _ = opentype.NewFace(typeface(), &opentype.FaceOptions{Size: textSize * scale, DPI: 72}) // It has no way to fail.
	d.fill(d.picture.Rect, c.paper)
	d.area = image.Rectangle{image.Pt(0, d.legend()+d.px(gap)), image.Pt(width-d.px(2*gap), height-d.px(lineHeight+gap))}
	if d.area.Dx() < 2 || d.area.Dy() < 2 {
		return d
	}
	if d.y.isEmpty() {
		for _, curve := range c.curves {
			for _, column := range curve.Series.trace(d.x, 2) {
				d.y = d.y.joined(column)
			}
		}
		d.y = d.y.sound().zoomed(1.1, 0.5)
	}
	d.axes()
	for _, curve := range c.curves {
		if d.area.Dx() > 0 {
			d.stroke(curve.Series.trace(d.x, slivers*d.area.Dx()), curve.Color)
		}
	}
	return d
}

func (d *drawing) px(units float64) int { return int(math.Round(units * d.scale)) }

func (d *drawing) fill(area image.Rectangle, ink color.Color) {
	draw.Draw(d.picture, area, image.NewUniform(ink), image.Point{}, draw.Over)
}

func (d *drawing) width(text string) int { return font.MeasureString(d.face, text).Ceil() }

// write puts text to the right of a point, which is level with its middle.
func (d *drawing) write(text string, x, y int, ink color.Color) {
	(&font.Drawer{Dst: d.picture, Src: image.NewUniform(ink), Face: d.face, Dot: fixed.P(x, y+d.px(4))}).DrawString(text)
}

func (d *drawing) column(x float64) int {
	return d.area.Min.X + int((x-d.x.Low)/d.x.length()*float64(d.area.Dx()-1)+0.5)
}

// row returns how far down the picture a value lies, which may be well outside it.
func (d *drawing) row(y float64) float64 {
	return float64(d.area.Max.Y) - min(max((y-d.y.Low)/d.y.length(), -1), 2)*float64(d.area.Dy())
}

// legend names the curves and their values across the top, and returns its height.
func (d *drawing) legend() int {
	left, line, room := d.px(gap), d.px(lineHeight), max(d.width("-0.00000000"), d.width("-0.0000e+000"))
	x, y := left, line/2+d.px(2)
	for _, curve := range d.curves {
		name := d.px(16) + d.width(curve.Name) + d.px(gap)
		if x > left && x+name+room > d.picture.Rect.Dx() {
			if x, y = left, y+line; y > d.picture.Rect.Dy()/2 {
				return y - line/2
			}
		}
		d.fill(image.Rect(x, y-d.px(1.5), x+d.px(11), y+d.px(1.5)), curve.Color)
		d.write(curve.Name, x+d.px(16), y, d.quiet)
		at := d.cursor
		if math.IsNaN(at) {
			at = d.x.High
		}
		if point, found := curve.Series.At(at); found {
			d.write(strconv.FormatFloat(point.Y, 'g', 5, 64), x+name, y, d.ink)
		}
		x += name + room + d.px(gap)
	}
	return y + line/2
}

func (d *drawing) axes() {
	hair := max(d.px(1), 1)
	levels, widest := d.y.ticks(float64(d.area.Dy())/d.scale/30), d.px(28)
	for _, level := range levels {
		widest = max(widest, d.width(level.label))
	}
	d.area.Min.X = widest + d.px(2*gap)
	for _, level := range levels {
		y := int(d.row(level.value))
		d.fill(image.Rect(d.area.Min.X, y, d.area.Max.X, y+hair), d.grid)
		d.write(level.label, d.area.Min.X-d.px(gap)-d.width(level.label), y, d.quiet)
	}
	caption, under := d.xLabel, d.area.Max.Y+d.px(gap+lineHeight)/2
	if !math.IsNaN(d.cursor) {
		caption = strconv.FormatFloat(d.cursor, 'f', max(3-int(math.Log10(d.x.length())), 0), 64) + "   " + caption
	}
	captionAt := d.area.Max.X - d.width(caption)
	d.write(caption, captionAt, under, d.quiet)
	for _, mark := range d.x.ticks(float64(d.area.Dx()) / d.scale / 70) {
		x, half := d.column(mark.value), d.width(mark.label)/2
		d.fill(image.Rect(x, d.area.Min.Y, x+hair, d.area.Max.Y), d.grid)
		if x+half+d.px(2*gap) < captionAt {
			d.write(mark.label, x-half, under, d.quiet)
		}
	}
	d.fill(image.Rect(d.area.Min.X, d.area.Max.Y, d.area.Max.X, d.area.Max.Y+hair), d.quiet)
	if d.cursor >= d.x.Low && d.cursor <= d.x.High {
		x := d.column(d.cursor)
		d.fill(image.Rect(x, d.area.Min.Y, x+hair, d.area.Max.Y), d.quiet)
	}
}

// stroke sweeps a round pen along a trace. Its cost follows the pixels, not the samples.
func (d *drawing) stroke(trace []span, ink color.Color) {
	radius := lineRadius * d.scale
	bulges := make([]float64, int(radius*slivers)+1)
	for i := range bulges {
		across := float64(i) / slivers
		bulges[i] = math.Sqrt(max(radius*radius-across*across, 0))
	}
	rgba, _ := color.RGBAModel.Convert(ink).(color.RGBA)
	cover := make([]float64, d.area.Max.Y+1)
	for column := range d.area.Dx() {
		touched := noSpan
		for sliver := column * slivers; sliver < (column+1)*slivers; sliver++ {
			inked := noSpan
			for near := max(sliver-len(bulges)+1, 0); near < min(sliver+len(bulges), len(trace)); near++ {
				if bulge := bulges[max(near-sliver, sliver-near)]; !trace[near].isEmpty() {
					inked = inked.joined(span{d.row(trace[near].High) - bulge, d.row(trace[near].Low) + bulge})
				}
			}
			inked = span{max(inked.Low, float64(d.area.Min.Y)), min(inked.High, float64(d.area.Max.Y))}
			for y := math.Floor(inked.Low); y < inked.High && !inked.isEmpty(); y++ {
				cover[int(y)] += (min(y+1, inked.High) - max(y, inked.Low)) / slivers
				touched = touched.with(y)
			}
		}
		for y := touched.Low; y <= touched.High; y++ {
			blend(d.picture.Pix[d.picture.PixOffset(d.area.Min.X+column, int(y)):], rgba, cover[int(y)])
			cover[int(y)] = 0
		}
	}
}

func blend(pixel []uint8, ink color.RGBA, cover float64) {
	for i, level := range [3]uint8{ink.R, ink.G, ink.B} {
		pixel[i] = uint8(float64(pixel[i]) + (float64(level)-float64(pixel[i]))*min(cover, 1) + 0.5)
	}
}
