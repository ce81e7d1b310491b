package widgets

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/widget"
)

// handle is an area to drag. It reports the whole movement since the drag began,
// so that a limit met on the way does not put it out of step with the mouse.
type handle struct {
	widget.BaseWidget
	content fyne.CanvasObject
	cursor  desktop.Cursor
	// begin is called as a drag starts, and returns what follows it.
	begin func() func(moved fyne.Delta)
	// end, which may be nil, is called as the drag ends.
	end func()

	// grasped is where in the handle the drag began.
	grasped fyne.Position
	follow  func(fyne.Delta)
	moved   fyne.Delta
}

func newHandle(content fyne.CanvasObject, cursor desktop.Cursor, begin func() func(fyne.Delta)) *handle {
	h := &handle{content: content, cursor: cursor, begin: begin}
	h.ExtendBaseWidget(h)
	return h
}

func (h *handle) CreateRenderer() fyne.WidgetRenderer { return widget.NewSimpleRenderer(h.content) }
func (h *handle) Cursor() desktop.Cursor              { return h.cursor }
func (*handle) MouseDown(*desktop.MouseEvent)         {}
func (*handle) MouseUp(*desktop.MouseEvent)           {}

func (h *handle) Dragged(event *fyne.DragEvent) {
	if h.follow == nil {
		h.grasped = event.Position.Subtract(event.Dragged)
		h.follow, h.moved = h.begin(), fyne.Delta{}
	}
	h.moved = fyne.NewDelta(h.moved.DX+event.Dragged.DX, h.moved.DY+event.Dragged.DY)
	h.follow(h.moved)
}

func (h *handle) DragEnd() {
	if h.follow = nil; h.end != nil {
		h.end()
	}
}
