package widgets

import (
	"image"
	"image/color"
	"image/draw"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/test"
	"github.com/google/go-cmp/cmp"
)

func hiDPIViewport(t *testing.T) (*Viewport, fyne.Canvas) {
	t.Helper()
	viewport := NewViewport(color.White)
	surface := showing(t, func() fyne.CanvasObject { return viewport }).Canvas()
	surface.(test.WindowlessCanvas).SetScale(2)
	return viewport, surface
}

func TestAViewportShowsAFramePixelForPixel(t *testing.T) {
	viewport, surface := hiDPIViewport(t)
	var size image.Point
	viewport.OnResize = func(width, height int) { size = image.Pt(width, height) }
	if surface.Capture(); size != image.Pt(2000, 1200) {
		t.Fatalf("frames of %v were asked for, want 2000 by 1200", size)
	}
	frame := image.NewRGBA(image.Rectangle{Max: size})
	draw.Draw(frame, frame.Rect, image.Black, image.Point{}, draw.Src)
	frame.Set(1001, 77, color.White)
	viewport.SetFrame(frame)
	shown := surface.Capture()
	dot, _, _, _ := shown.At(1001, 77).RGBA()
	beside, _, _, _ := shown.At(1000, 77).RGBA()
	if dot != 0xffff || beside != 0 {
		t.Errorf("a white dot shows as %x beside %x", dot, beside)
	}
}

func TestPointerEvents(t *testing.T) {
	const left, right = desktop.MouseButtonPrimary, desktop.MouseButtonSecondary
	at := func(x float32, button desktop.MouseButton) *desktop.MouseEvent {
		return &desktop.MouseEvent{PointEvent: fyne.PointEvent{Position: fyne.NewPos(x, 5)}, Button: button}
	}
	for name, c := range map[string]struct {
		act  func(*Viewport)
		want []Pointer
	}{
		"a click that slips": {
			func(v *Viewport) {
				v.MouseDown(at(10, left))
				v.Dragged(&fyne.DragEvent{PointEvent: at(12, left).PointEvent})
				v.MouseUp(at(12, left))
				v.DragEnd()
			},
			[]Pointer{{Action: Press, X: 20, Button: left}, {Action: Release, X: 20, Button: left}, {Action: Click, X: 24, Button: left}},
		},
		"a right drag whose release is lost": {
			func(v *Viewport) {
				v.MouseDown(at(10, right))
				v.MouseMoved(at(30, right))
				v.MouseMoved(at(40, 0))
			},
			[]Pointer{
				{Action: Press, X: 20, Button: right}, {Action: Drag, X: 60, DX: 40, Button: right},
				{Action: Release, X: 60, Button: right}, {Action: Hover, X: 80},
			},
		},
		"a drag that began on a card above": {
			func(v *Viewport) {
				v.Dragged(&fyne.DragEvent{PointEvent: at(50, left).PointEvent})
				v.MouseUp(at(50, left))
				v.DragEnd()
			},
			nil,
		},
		"the wheel": {
			func(v *Viewport) {
				v.Scrolled(&fyne.ScrollEvent{PointEvent: at(10, 0).PointEvent, Scrolled: fyne.NewDelta(0, -50)})
			},
			[]Pointer{{Action: Scroll, X: 20, Notches: -2}},
		},
	} {
		t.Run(name, func(t *testing.T) {
			viewport := NewViewport(color.White)
			showing(t, func() fyne.CanvasObject { return viewport })
			viewport.picture(2000, 1200)
			var got []Pointer
			viewport.OnPointer = func(p Pointer) { got = append(got, p) }
			c.act(viewport)
			for i := range c.want {
				c.want[i].Y = 10
			}
			if diff := cmp.Diff(c.want, got); diff != "" {
				t.Error(diff)
			}
		})
	}
}
