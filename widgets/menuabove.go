package widgets

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"
)

// ShowMenuAbove opens a menu over a button at the bottom of the window, leaving the button in view.
func ShowMenuAbove(menu *fyne.Menu, surface fyne.Canvas, button fyne.CanvasObject) {
	const gap = 6
	popUp := widget.NewPopUpMenu(menu, surface)
	popUp.ShowAtRelativePosition(fyne.NewPos(0, -popUp.MinSize().Height-gap), button)
}
