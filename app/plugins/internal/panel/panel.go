// Package panel holds what the panels that report on a run have in common.
package panel

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/theme"

	"github.com/pergola-sim/pergola/widgets"
	"github.com/pergola-sim/pergola/widgets/icon"
)

// Tool returns a small button. Its label may be empty.
func Tool(picture icon.Icon, label, tooltip string, tapped func()) *widgets.Button {
	button := widgets.NewButton(picture, tooltip, tapped)
	button.Label, button.IconSize, button.LabelSize = label, 16, theme.SizeNameCaptionText
	return button
}

// Tools puts buttons close together.
func Tools(buttons ...fyne.CanvasObject) *fyne.Container {
	return container.New(layout.NewCustomPaddedHBoxLayout(1), buttons...)
}

// Padded gives a panel's content its margin.
func Padded(content fyne.CanvasObject) fyne.CanvasObject {
	return container.New(layout.NewCustomPaddedLayout(6, 4, 6, 6), content)
}

// Enable greys a button out, or brings it back.
func Enable(button *widgets.Button, enabled bool) {
	if button.Disabled == enabled {
		button.Disabled = !enabled
		button.Refresh()
	}
}

// Reveal shows or hides an object. What is so already costs no repaint.
func Reveal(object fyne.CanvasObject, visible bool) {
	if visible && !object.Visible() {
		object.Show()
		object.Refresh()
	} else if !visible && object.Visible() {
		object.Hide()
	}
}
