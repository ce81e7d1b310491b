package widgets

import (
	"image/color"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"
)

const panelRadius = 9

// Panel is a raised sheet that keeps the mouse from whatever lies under it.
type Panel struct {
	widget.BaseWidget
	// flat takes away the shadow, border and round corners.
	flat bool
	// background replaces the theme's.
	background color.Color
	sheet      *sheet
}

// NewPanel returns content on a raised sheet.
func NewPanel(content fyne.CanvasObject) *Panel {
	p := &Panel{sheet: &sheet{content: content}}
	p.sheet.ExtendBaseWidget(p.sheet)
	p.ExtendBaseWidget(p)
	return p
}

// CreateRenderer implements fyne.Widget.
func (p *Panel) CreateRenderer() fyne.WidgetRenderer {
	// The shadow is two outlines: filled layers would cost software OpenGL dearly.
	far := &canvas.Rectangle{StrokeColor: color.NRGBA{A: 0x0a}, StrokeWidth: 5, CornerRadius: panelRadius + 3}
	near := &canvas.Rectangle{StrokeColor: color.NRGBA{A: 0x1c}, StrokeWidth: 3, CornerRadius: panelRadius + 1}
	fill := &canvas.Rectangle{}
	return (&renderer{
		owner:   p,
		objects: []fyne.CanvasObject{far, near, fill, p.sheet},
		update: func() {
			far.Hidden, near.Hidden, fill.Hidden = p.flat, p.flat, p.flat && p.background == nil
			fill.FillColor, fill.CornerRadius = p.background, panelRadius
			if p.background == nil {
				fill.FillColor = colorOf(p, theme.ColorNameBackground)
			}
			if p.flat {
				fill.CornerRadius = 0
			}
		},
		layout: func(size fyne.Size) {
			box{-3, -2, size.Width + 6, size.Height + 6}.place(far)
			boxOf(size).inset(-1).place(near)
			fill.Resize(size)
			p.sheet.Resize(size)
		},
		minSize: p.sheet.MinSize,
	}).ready()
}

// sheet takes every mouse event that its content does not. Being scrollable, it
// is also clipped by Fyne.
type sheet struct {
	widget.BaseWidget
	content fyne.CanvasObject
}

func (s *sheet) CreateRenderer() fyne.WidgetRenderer { return widget.NewSimpleRenderer(s.content) }
func (*sheet) MouseDown(*desktop.MouseEvent)         {}
func (*sheet) MouseUp(*desktop.MouseEvent)           {}
func (*sheet) MouseIn(*desktop.MouseEvent)           {}
func (*sheet) MouseMoved(*desktop.MouseEvent)        {}
func (*sheet) MouseOut()                             {}
func (*sheet) Scrolled(*fyne.ScrollEvent)            {}

// NewBar returns content on a flat strip of one of the theme's colours.
func NewBar(colorName fyne.ThemeColorName, content fyne.CanvasObject) fyne.Widget {
	b := &bar{colorName: colorName, content: content}
	b.ExtendBaseWidget(b)
	return b
}

type bar struct {
	widget.BaseWidget
	colorName fyne.ThemeColorName
	content   fyne.CanvasObject
}

func (b *bar) CreateRenderer() fyne.WidgetRenderer {
	fill := &canvas.Rectangle{}
	return (&renderer{
		owner:   b,
		objects: []fyne.CanvasObject{fill, b.content},
		update:  func() { fill.FillColor = colorOf(b, b.colorName) },
		layout: func(size fyne.Size) {
			fill.Resize(size)
			b.content.Resize(size)
		},
		minSize: b.content.MinSize,
	}).ready()
}
