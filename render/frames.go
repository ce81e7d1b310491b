package render

import (
	"image"
	"sync"
)

// frames passes pictures from the view's thread to the window in three buffers
// that take turns, so that neither waits and no picture changes while it is shown.
type frames struct {
	// drawing belongs to the view's thread.
	drawing *image.RGBA

	lock           sync.Mutex
	waiting, shown *image.RGBA
	fresh          bool
}

// canvas returns the buffer to draw the next picture in.
func (f *frames) canvas(width, height int) *image.RGBA {
	if bounds := image.Rect(0, 0, width, height); f.drawing == nil || f.drawing.Rect != bounds {
		f.drawing = image.NewRGBA(bounds)
	}
	return f.drawing
}

// publish offers the canvas, in place of any picture that was not taken.
func (f *frames) publish() {
	f.lock.Lock()
	defer f.lock.Unlock()
	f.drawing, f.waiting, f.fresh = f.waiting, f.drawing, true
}

func (f *frames) take() *image.RGBA {
	f.lock.Lock()
	defer f.lock.Unlock()
	if !f.fresh {
		return nil
	}
	f.shown, f.waiting, f.fresh = f.waiting, f.shown, false
	return f.shown
}
