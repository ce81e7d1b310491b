package widgets

import (
	"image"
	"image/color"
	"math"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/widget"

	"github.com/pergola-sim/pergola/widgets/internal/blit"
)

const (
	// clickSlop is how far the mouse may slip between press and release in a click.
	clickSlop = 4
	// scrollPerNotch is what Fyne reports for one notch of the wheel.
	scrollPerNotch = 25
)

// PointerAction is what the mouse did.
type PointerAction int

// A Press is followed by Drags, if the mouse moves, and then by a Release. If it
// did not move, a Click follows. Hover is a move with no button down.
const (
	Hover PointerAction = iota
	Press
	Drag
	Release
	Click
	Scroll
	Leave
)

// Pointer is a mouse event in a Viewport. Distances are in the picture's pixels,
// from its top left corner.
type Pointer struct {
	Action PointerAction
	X, Y   float64
	// DX and DY are a Drag's movement since the last event.
	DX, DY float64
	// Notches is how far a Scroll turned the wheel away from the user.
	Notches float64
	Button  desktop.MouseButton
	// Modifiers are the keys that were down at the Press.
	Modifiers fyne.KeyModifier
	// OnCanvas is where in the window a Click was, for a menu to open there.
	OnCanvas fyne.Position
}

// Viewport shows pictures that are drawn elsewhere, pixel for pixel, and reports
// what the mouse does over them.
type Viewport struct {
	widget.BaseWidget
	// OnResize is told the size that pictures should have, in the screen's pixels.
	OnResize  func(width, height int)
	OnPointer func(Pointer)

	raster *canvas.Raster
	frame  *image.RGBA
	pixels image.Point
	direct blit.Surface

	held      desktop.MouseButton
	modifiers fyne.KeyModifier
	last      fyne.Position
	dragging  bool
}

// NewViewport returns a viewport that is blank, in one colour, until its first frame.
func NewViewport(blank color.Color) *Viewport {
	v := &Viewport{frame: image.NewRGBA(image.Rect(0, 0, 1, 1))}
	v.frame.Set(0, 0, blank)
	v.raster = canvas.NewRaster(v.picture)
	v.raster.ScaleMode = canvas.ImageScalePixels
	v.ExtendBaseWidget(v)
	return v
}

// SetFrame shows an opaque picture, which must not change until the next is set.
func (v *Viewport) SetFrame(frame *image.RGBA) {
	v.frame = frame
	v.raster.Refresh()
}

// picture is called by Fyne's painter, which alone knows the size in pixels.
func (v *Viewport) picture(width, height int) image.Image {
	if pixels := image.Pt(width, height); pixels != v.pixels {
		v.pixels = pixels
		if v.OnResize != nil {
			v.OnResize(width, height)
		}
	}
	if v.direct.Copy(v.raster, v.frame, v.pixels) {
		return &image.RGBA{}
	}
	return v.frame
}

// CreateRenderer implements fyne.Widget.
func (v *Viewport) CreateRenderer() fyne.WidgetRenderer {
	return viewportRenderer{widget.NewSimpleRenderer(v.raster), &v.direct}
}

type viewportRenderer struct {
	fyne.WidgetRenderer
	direct *blit.Surface
}

// Objects is what Fyne asks just before it paints them.
func (r viewportRenderer) Objects() []fyne.CanvasObject {
	r.direct.Rearm()
	return r.WidgetRenderer.Objects()
}

// MouseDown implements desktop.Mouseable.
func (v *Viewport) MouseDown(event *desktop.MouseEvent) {
	v.release()
	v.held, v.modifiers, v.last = event.Button, event.Modifier, event.Position
	v.emit(Pointer{Action: Press}, event.Position)
}

// MouseUp implements desktop.Mouseable.
func (v *Viewport) MouseUp(event *desktop.MouseEvent) {
	if event.Button != v.held {
		return
	}
	click := Pointer{Action: Click, Button: v.held, OnCanvas: event.AbsolutePosition}
	clicked := !v.dragging
	v.release()
	if clicked {
		v.emit(click, event.Position)
	}
}

// MouseIn implements desktop.Hoverable.
func (v *Viewport) MouseIn(event *desktop.MouseEvent) { v.MouseMoved(event) }

// MouseMoved implements desktop.Hoverable. Drags of the right button come this way.
func (v *Viewport) MouseMoved(event *desktop.MouseEvent) {
	if event.Button&v.held != 0 {
		v.dragTo(event.Position)
		return
	}
	v.release() // If a button is held, it went up outside the viewport.
	v.emit(Pointer{Action: Hover}, event.Position)
}

// MouseOut implements desktop.Hoverable.
func (v *Viewport) MouseOut() { v.emit(Pointer{Action: Leave}, v.last) }

// Dragged implements fyne.Draggable.
func (v *Viewport) Dragged(event *fyne.DragEvent) {
	if v.held != 0 {
		v.dragTo(event.Position)
	}
}

// DragEnd implements fyne.Draggable.
func (v *Viewport) DragEnd() { v.release() }

// Scrolled implements fyne.Scrollable.
func (v *Viewport) Scrolled(event *fyne.ScrollEvent) {
	v.emit(Pointer{Action: Scroll, Notches: float64(event.Scrolled.DY) / scrollPerNotch}, event.Position)
}

func (v *Viewport) dragTo(at fyne.Position) {
	dx, dy := float64(at.X-v.last.X), float64(at.Y-v.last.Y)
	if !v.dragging && math.Hypot(dx, dy) < clickSlop {
		return
	}
	v.dragging, v.last = true, at
	v.emit(Pointer{Action: Drag, DX: dx * v.scale(), DY: dy * v.scale()}, at)
}

func (v *Viewport) release() {
	if v.held != 0 {
		v.emit(Pointer{Action: Release}, v.last)
		v.held, v.dragging = 0, false
	}
}

func (v *Viewport) scale() float64 {
	if v.pixels.X == 0 || v.Size().Width == 0 {
		return 1
	}
	return float64(v.pixels.X) / float64(v.Size().Width)
}

func (v *Viewport) emit(event Pointer, at fyne.Position) {
	if v.OnPointer == nil {
		return
	}
	event.X, event.Y = float64(at.X)*v.scale(), float64(at.Y)*v.scale()
	event.Button |= v.held
	if event.Button != 0 {
		event.Modifiers = v.modifiers
	}
	v.OnPointer(event)
}
