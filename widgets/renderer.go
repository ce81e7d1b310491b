package widgets

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
)

// renderer makes a fyne.WidgetRenderer of a few functions.
type renderer struct {
	owner   fyne.Widget
	objects []fyne.CanvasObject
	layout  func(fyne.Size)
	minSize func() fyne.Size
	// update copies the widget's state and theme into its objects.
	update func()
}

func (r *renderer) ready() *renderer {
	if r.update != nil {
		r.update()
	}
	return r
}

func (r *renderer) Objects() []fyne.CanvasObject { return r.objects }
func (r *renderer) Layout(size fyne.Size)        { r.layout(size) }
func (r *renderer) MinSize() fyne.Size           { return r.minSize() }
func (r *renderer) Destroy()                     {}

func (r *renderer) Refresh() {
	r.ready().layout(r.owner.Size())
	for _, object := range r.objects {
		object.Refresh()
	}
}

// box is a rectangle in a widget's coordinates.
type box struct{ x, y, width, height float32 }

func boxOf(size fyne.Size) box { return box{0, 0, size.Width, size.Height} }

func (b box) inset(by float32) box {
	return box{b.x + by, b.y + by, b.width - 2*by, b.height - 2*by}
}

func (b box) overlaps(other box) bool {
	return b.x < other.x+other.width && other.x < b.x+b.width && b.y < other.y+other.height && other.y < b.y+b.height
}

func (b box) place(object fyne.CanvasObject) {
	object.Move(fyne.NewPos(b.x, b.y))
	object.Resize(fyne.NewSize(max(b.width, 0), max(b.height, 0)))
}

func setVisible(object fyne.CanvasObject, visible bool) {
	switch {
	case visible == object.Visible():
	case visible:
		object.Show()
	default:
		object.Hide()
	}
}

func clamp(value, low, high float32) float32 { return max(low, min(value, high)) }

// repaint asks for the window of object to be painted again. Unlike Refresh it
// keeps every texture.
func repaint(object fyne.CanvasObject) {
	if surface := fyne.CurrentApp().Driver().CanvasForObject(object); surface != nil {
		surface.Refresh(&canvas.Rectangle{})
	}
}
