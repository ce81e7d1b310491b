package widgets

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"
)

// ShowPopUp opens content under an object, or over it where there is no room. Esc and Return
// close it. Call listen when a field in it has given up the focus, so that they go on doing so.
func ShowPopUp(beside, content fyne.CanvasObject) (listen func()) {
	const gap = 4
	driver := fyne.CurrentApp().Driver()
	surface := driver.CanvasForObject(beside)
	if surface == nil {
		return func() {}
	}
	var popUp *widget.PopUp
	keys := newKeyCatcher(func() { popUp.Hide() }, func() { popUp.Hide() })
	popUp = widget.NewPopUp(container.NewStack(keys, content), surface)
	at, size := driver.AbsolutePositionForObject(beside), popUp.MinSize()
	top := at.Y + beside.Size().Height + gap
	if top+size.Height > surface.Size().Height {
		top = at.Y - gap - size.Height
	}
	popUp.ShowAtPosition(fyne.NewPos(max(at.X+beside.Size().Width-size.Width, gap), top))
	surface.Focus(keys)
	return func() {
		if surface.Focused() == nil {
			surface.Focus(keys)
		}
	}
}
