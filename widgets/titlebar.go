package widgets

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"github.com/pergola-sim/pergola/widgets/icon"
)

const (
	titleBarHeight   = 32
	titleBarMinWidth = 150
	titleButtonSize  = 26
)

// titleBar is a card's name and buttons, and the place to drag it by.
type titleBar struct {
	widget.BaseWidget
	card                  *Card
	fill                  *canvas.Rectangle
	title                 *Text
	mover                 *handle
	collapse, dock, close *Button
}

func newTitleBar(card *Card) *titleBar {
	t := &titleBar{card: card, fill: &canvas.Rectangle{}, title: NewText(card.options.Title)}
	t.title.Bold, t.title.Shrinks, t.title.ColorName = true, true, colorNameTitleBarText
	t.mover = newHandle(t.title, desktop.DefaultCursor, card.beginMove)
	t.mover.end = card.endMove
	t.collapse = titleButton(func() { card.SetCollapsed(!card.options.Collapsed) })
	t.dock = titleButton(func() { card.SetFloating(!card.options.Floating) })
	t.close = titleButton(func() {
		if card.OnClose != nil {
			card.OnClose()
		}
	})
	t.close.Icon, t.close.Tooltip = icon.Close, "Close"
	t.ExtendBaseWidget(t)
	return t
}

func titleButton(tapped func()) *Button {
	button := NewButton("", "", tapped)
	button.IconSize, button.ColorName = 16, colorNameTitleBarText
	return button
}

func (t *titleBar) CreateRenderer() fyne.WidgetRenderer {
	t.update()
	return &renderer{
		owner:   t,
		objects: []fyne.CanvasObject{t.fill, t.mover, t.collapse, t.dock, t.close},
		update:  t.update,
		layout:  t.layout,
		minSize: func() fyne.Size { return fyne.NewSize(titleBarMinWidth, titleBarHeight) },
	}
}

func (t *titleBar) update() {
	o := t.card.options
	t.collapse.Icon, t.collapse.Tooltip = icon.ChevronDown, "Collapse"
	t.dock.Icon, t.dock.Tooltip = icon.Undock, "Float"
	var top, bottom float32
	if o.Floating {
		t.dock.Icon, t.dock.Tooltip, top = icon.Dock, "Dock", panelRadius
	}
	if o.Collapsed {
		t.collapse.Icon, t.collapse.Tooltip, bottom = icon.ChevronRight, "Expand", top
	}
	t.collapse.Hidden, t.dock.Hidden, t.close.Hidden = !o.CollapseButton, !o.DockButton, !o.CloseButton
	t.fill.FillColor = colorOf(t, theme.ColorNameHeaderBackground)
	t.fill.TopLeftCornerRadius, t.fill.TopRightCornerRadius = top, top
	t.fill.BottomLeftCornerRadius, t.fill.BottomRightCornerRadius = bottom, bottom
}

func (t *titleBar) layout(size fyne.Size) {
	const edge = (titleBarHeight - titleButtonSize) / 2
	t.fill.Resize(size)
	left, right := float32(12), size.Width-edge
	if t.collapse.Visible() {
		box{edge, edge, titleButtonSize, titleButtonSize}.place(t.collapse)
		left = titleBarHeight
	}
	for _, button := range []*Button{t.close, t.dock} {
		if button.Visible() {
			right -= titleButtonSize
			box{right, edge, titleButtonSize, titleButtonSize}.place(button)
		}
	}
	box{left, 0, right - left, size.Height}.place(t.mover)
}
