// Package form lays out the settings of a small card.
package form

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/theme"

	"github.com/pergola-sim/pergola/widgets"
)

const labelWidth = 84

// Card returns rows, one under the other, that scroll where there is no room for them.
func Card(rows ...fyne.CanvasObject) fyne.CanvasObject {
	column := container.New(layout.NewCustomPaddedVBoxLayout(6), rows...)
	return container.NewVScroll(container.New(layout.NewCustomPaddedLayout(8, 8, 10, 10), column))
}

// Row returns a label, and controls that share the rest of the width.
func Row(label string, controls ...fyne.CanvasObject) fyne.CanvasObject {
	text := widgets.NewText(label)
	text.ColorName = theme.ColorNamePlaceHolder
	centred := container.NewVBox(layout.NewSpacer(), text, layout.NewSpacer())
	return container.New(labelled{}, centred, container.NewGridWithRows(1, controls...))
}

// labelled lays out a label of a fixed width and what it names.
type labelled struct{}

func (labelled) MinSize(objects []fyne.CanvasObject) fyne.Size {
	return objects[1].MinSize().AddWidthHeight(labelWidth, 0)
}

func (labelled) Layout(objects []fyne.CanvasObject, size fyne.Size) {
	objects[0].Resize(fyne.NewSize(labelWidth, size.Height))
	objects[1].Resize(size.SubtractWidthHeight(labelWidth, 0))
	objects[1].Move(fyne.NewPos(labelWidth, 0))
}

// NewToggle returns a switch that starts as a value is, and sets it.
func NewToggle(value *bool, changed func()) *widgets.Toggle {
	toggle := widgets.NewToggle(nil)
	toggle.SetOn(*value)
	toggle.OnChanged = func(on bool) {
		*value = on
		toggle.SetOn(on)
		changed()
	}
	return toggle
}

// Choice is a row of buttons, one of which is marked.
type Choice struct {
	*fyne.Container
	buttons []*widgets.Button
}

// Option is a button of a [Choice].
type Option struct{ Label, Tooltip string }

// NewChoice returns a choice whose first option is marked.
func NewChoice(chosen func(index int), options ...Option) *Choice {
	c := &Choice{Container: container.NewGridWithRows(1)}
	for i, option := range options {
		button := widgets.NewButton("", option.Tooltip, func() {
			c.Mark(i)
			chosen(i)
		})
		button.Label, button.Active = option.Label, i == 0
		c.buttons = append(c.buttons, button)
		c.Add(button)
	}
	return c
}

// Mark marks an option without choosing it.
func (c *Choice) Mark(index int) {
	for i, button := range c.buttons {
		if button.Active != (i == index) {
			button.Active = i == index
			button.Refresh()
		}
	}
}
