package widgets

import (
	"image/color"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"
)

const (
	dialogPadding  = 20
	minDialogWidth = 340
	minAnswerWidth = 94
)

// Dialog asks something in the middle of the window, and keeps the mouse from the rest.
type Dialog struct {
	widget.BaseWidget
	// Width is the least that it takes, where the window allows.
	Width float32
	// OnClosed is called as it goes, whatever the answer.
	OnClosed func()

	surface fyne.Canvas
	panel   *Panel
	answers []*widget.Button
	keys    *keyCatcher
}

// NewDialog returns a dialog with buttons, each of which closes it before it acts. Return presses the last.
func NewDialog(surface fyne.Canvas, title string, content fyne.CanvasObject, answers ...*widget.Button) *Dialog {
	d := &Dialog{surface: surface, answers: answers}
	d.keys = newKeyCatcher(d.accept, d.Close)
	row := container.New(layout.NewCustomPaddedHBoxLayout(8), layout.NewSpacer())
	for _, button := range answers {
		act := button.OnTapped
		button.OnTapped = func() {
			if d.Close(); act != nil {
				act()
			}
		}
		strut := &canvas.Rectangle{}
		strut.SetMinSize(fyne.NewSize(minAnswerWidth, 0))
		row.Add(container.NewStack(strut, button))
	}
	heading := NewText(title)
	heading.Bold, heading.SizeName = true, theme.SizeNameSubHeadingText
	column := container.New(layout.NewCustomPaddedVBoxLayout(10), heading, content, container.New(layout.NewCustomPaddedLayout(8, 0, 0, 0), row))
	d.panel = NewPanel(container.New(layout.NewCustomPaddedLayout(dialogPadding-2, dialogPadding, dialogPadding, dialogPadding), d.keys, column))
	d.ExtendBaseWidget(d)
	return d
}

// Open shows the dialog, and gives it the keyboard.
func (d *Dialog) Open() {
	d.Resize(d.surface.Size())
	d.surface.Overlays().Add(d)
	d.surface.Focus(d.keys)
}

// Close takes the dialog away with no answer.
func (d *Dialog) Close() {
	if overlays := d.surface.Overlays(); slices.Contains(overlays.List(), fyne.CanvasObject(d)) {
		if overlays.Remove(d); d.OnClosed != nil {
			d.OnClosed()
		}
	}
}

// accept presses the last button, unless that is disabled.
func (d *Dialog) accept() {
	if last := len(d.answers) - 1; last >= 0 && !d.answers[last].Disabled() {
		d.answers[last].OnTapped()
	}
}

// Tapped implements fyne.Tappable, so that a stray click answers nothing.
func (*Dialog) Tapped(*fyne.PointEvent) {}

// CreateRenderer implements fyne.Widget.
func (d *Dialog) CreateRenderer() fyne.WidgetRenderer {
	shade := canvas.NewRectangle(color.NRGBA{A: 0x50})
	return &renderer{
		owner:   d,
		objects: []fyne.CanvasObject{shade, d.panel},
		layout: func(size fyne.Size) {
			shade.Resize(size)
			least := d.panel.MinSize()
			width := round(min(max(least.Width, d.Width, minDialogWidth), size.Width-dialogPadding))
			box{round((size.Width - width) / 2), round(max(size.Height-least.Height, 0) / 2), width, round(least.Height)}.place(d.panel)
		},
		minSize: func() fyne.Size { return fyne.Size{} },
	}
}
