package plot

import (
	"image"
	"image/color"
	"math"
	"slices"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"
	"pgregory.net/rapid"
)

func seriesOf(count int, step float64, f func(float64) float64) *Series {
	s := &Series{}
	for i := range count {
		s.Add(float64(i)*step, f(float64(i)*step))
	}
	return s
}

func drawn(s *Series, x, y span) *drawing {
	return chart{
		curves: []Curve{{"c", color.RGBA{R: 0xff, A: 0xff}, s}}, x: x, y: y, cursor: math.NaN(),
		paper: color.Black, ink: color.Black, quiet: color.Black, grid: color.Black,
	}.draw(400, 240, 1)
}

// inkIn returns the middle and the amount of the red in a column of the area.
func inkIn(d *drawing, column int) (row, amount float64) {
	for y := d.area.Min.Y; y < d.area.Max.Y; y++ {
		red := float64(d.picture.RGBAAt(d.area.Min.X+column, y).R) / 0xff
		row, amount = row+red*(float64(y)+0.5), amount+red
	}
	return row / amount, amount
}

func TestALongRunKeepsItsStartItsPeaksAndItsLatestSamples(t *testing.T) {
	const count = 12 * MaxPoints
	s := seriesOf(count, 1, func(x float64) float64 { return map[bool]float64{true: 9 - x, false: math.Sin(x)}[x == 1 || x == 5001] })
	points := s.Points()
	if cap(s.points) > 2*MaxPoints || len(points) > MaxPoints || points[0].X != 0 ||
		!slices.Contains(points, Point{1, 8}) || !slices.Contains(points, Point{5001, -4992}) {
		t.Errorf("%d points from %v lack a peak, or are too many", len(points), points[0])
	}
	if latest := points[len(points)-MaxPoints/2]; latest.X != count-MaxPoints/2 {
		t.Errorf("the latest half begins at %v", latest.X)
	}
	if !slices.IsSortedFunc(points, func(a, b Point) int { return int(a.X - b.X) }) {
		t.Error("the points are out of order")
	}
}

func TestACurveLiesWhereItsFormulaSays(t *testing.T) {
	parabola := func(x float64) float64 { return 1 - x*x/4 }
	for _, samples := range []int{41, 40001} {
		d := drawn(seriesOf(samples, 2/float64(samples-1), parabola), span{0, 2}, span{-0.5, 1.5})
		for column := 2; column < d.area.Dx()-2; column++ {
			want := d.row(parabola(2 * (float64(column) + 0.5) / float64(d.area.Dx())))
			if row, amount := inkIn(d, column); math.Abs(row-want) > 0.15 || amount < 1.5 || amount > 2.2 {
				t.Fatalf("with %d samples, column %d has %.2f of ink at row %.2f, want it at %.2f", samples, column, amount, row, want)
			}
		}
	}
}

func TestWhatIsNotANumberLeavesAGap(t *testing.T) {
	d := drawn(seriesOf(101, 0.01, func(x float64) float64 { return map[bool]float64{true: math.NaN(), false: 3}[x > 0.4 && x < 0.6] }), span{0, 1}, noSpan)
	_, before := inkIn(d, d.area.Dx()/4)
	if _, within := inkIn(d, d.area.Dx()/2); within != 0 || before == 0 {
		t.Errorf("the ink is %v in the gap and %v before it", within, before)
	}
}

func TestAnyNumbersCanBeDrawn(t *testing.T) {
	number := rapid.OneOf(rapid.Float64(), rapid.SampledFrom([]float64{0, math.NaN(), math.Inf(1), math.MaxFloat64, -math.MaxFloat64, 5e-324}))
	rapid.Check(t, func(t *rapid.T) {
		s := &Series{}
		for range rapid.IntRange(0, 5).Draw(t, "count") {
			s.Add(number.Draw(t, "x"), number.Draw(t, "y"))
		}
		all, _ := s.state()
		d := drawn(s, all.sound(), noSpan)
		for _, axis := range []span{d.x, d.y} {
			ticks := axis.ticks(6)
			if len(ticks) < 2 || len(ticks) > 8 || ticks[0].label == ticks[1].label {
				t.Fatalf("%v has the ticks %v", axis, ticks)
			}
		}
	})
}

func TestZoomPanFollowAndPause(t *testing.T) {
	test.NewTempApp(t)
	s, p := seriesOf(101, 0.1, math.Sin), New("t")
	p.SetCurves([]Curve{{"c", Color(0), s}})
	p.Resize(fyne.NewSize(400, 200))
	p.raster.Generator(400, 200)
	area := p.last.area
	at := func(part float32) fyne.PointEvent {
		return fyne.PointEvent{Position: fyne.NewPos(float32(area.Min.X)+part*float32(area.Dx()), 100)}
	}
	want := func(what string, low, high float64) {
		t.Helper()
		if view := p.view(); math.Abs(view.Low-low) > 1e-4 || math.Abs(view.High-high) > 1e-4 {
			t.Errorf("%s, the view is %v, want %v to %v", what, view, low, high)
		}
	}
	p.Scrolled(&fyne.ScrollEvent{PointEvent: at(0.5), Scrolled: fyne.Delta{DY: 10}})
	s.Add(11, 0)
	want("zoomed about the middle", 1, 9)
	p.Dragged(&fyne.DragEvent{PointEvent: at(0.5), Dragged: fyne.Delta{DX: -float32(area.Dx()) / 2}})
	s.Add(20, 0)
	want("dragged to the end", 12, 20)
	p.SetPaused(true)
	s.Add(30, 0)
	p.DoubleTapped(nil)
	want("paused and fitted", 0, 20)
	p.SetPaused(false)
	want("going on", 0, 30)
	if size := p.Picture(300, 100)().Bounds().Size(); size != image.Pt(600, 200) {
		t.Errorf("the picture is %v", size)
	}
}

func TestCSVJoinsCurvesOfDifferentRates(t *testing.T) {
	double := func(x float64) float64 { return 2 * x }
	got := string(CSV("t", []Curve{{Name: "a, fast", Series: seriesOf(3, 0.5, double)}, {Name: "=b()", Series: seriesOf(2, 1, math.Log)}}))
	if want := "t,\"a, fast\",'=b()\n0,0,-Inf\n0.5,1,\n1,2,0\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func BenchmarkDrawFourFullCurves(b *testing.B) {
	c := chart{x: span{0, MaxPoints}, y: noSpan, cursor: math.NaN(), paper: color.White, ink: color.Black, quiet: color.Black, grid: color.Black}
	for n := range 4 {
		c.curves = append(c.curves, Curve{"c", Color(n), seriesOf(MaxPoints, 1, func(x float64) float64 { return math.Sin(x/1000 + float64(n)) })})
	}
	for b.Loop() {
		c.draw(640, 240, 1)
	}
}

func TestALongValueInTheLegendStopsShortOfTheNextCurve(t *testing.T) {
	for _, value := range []float64{-0.00070845, -7.9711e-119} {
		series := seriesOf(2, 1, func(float64) float64 { return value })
		d := chart{
			curves: []Curve{{"a", color.Black, series}, {"b", color.RGBA{R: 0xff, A: 0xff}, &Series{}}}, x: span{0, 1}, y: noSpan, cursor: math.NaN(),
			paper: color.Black, ink: color.RGBA{G: 0xff, A: 0xff}, quiet: color.Black, grid: color.Black,
		}.draw(400, 240, 1)
		digitsEnd, nextStart := 0, 400
		for i := range 400 * lineHeight {
			if pixel := d.picture.RGBAAt(i%400, i/400); pixel.R > 0 {
				nextStart = min(nextStart, i%400)
			} else if pixel.G > 0 {
				digitsEnd = max(digitsEnd, i%400)
			}
		}
		if digitsEnd == 0 || nextStart-digitsEnd < gap {
			t.Errorf("%g ends at %d, and the next curve's mark starts at %d", value, digitsEnd, nextStart)
		}
	}
}
