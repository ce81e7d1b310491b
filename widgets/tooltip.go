package widgets

import (
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"
)

const (
	tooltipDelay = 450 * time.Millisecond
	tooltipGap   = 8
)

// TooltipLayer draws the tooltips of the Buttons in its content. It must be the
// window's content. A pop-up would not do, since it captures the mouse.
type TooltipLayer struct {
	widget.BaseWidget
	content fyne.CanvasObject
	bubble  *canvas.Rectangle
	text    *Text
	// offers counts offers and dismissals, so that a late timer does nothing.
	offers int
	after  func(time.Duration, func())
}

// NewTooltipLayer returns content with tooltips.
func NewTooltipLayer(content fyne.CanvasObject) *TooltipLayer {
	l := &TooltipLayer{content: content, bubble: &canvas.Rectangle{CornerRadius: 5}, text: NewCaption(""), after: later}
	l.text.ColorName, l.text.Alignment = theme.ColorNameBackground, fyne.TextAlignCenter
	l.bubble.Hidden, l.text.Hidden = true, true
	l.ExtendBaseWidget(l)
	return l
}

// CreateRenderer implements fyne.Widget.
func (l *TooltipLayer) CreateRenderer() fyne.WidgetRenderer {
	return &renderer{
		owner:   l,
		objects: []fyne.CanvasObject{l.content, l.bubble, l.text},
		layout:  l.content.Resize,
		minSize: l.content.MinSize,
	}
}

// DismissTooltip takes away the tooltip in a window, as when what it tells of may be about to go.
func DismissTooltip(surface fyne.Canvas) {
	layer, _ := surface.Content().(*TooltipLayer)
	layer.dismiss()
}

// tooltipsOver returns the layer of the window that shows object, or nil.
func tooltipsOver(object fyne.CanvasObject) *TooltipLayer {
	surface := fyne.CurrentApp().Driver().CanvasForObject(object)
	if surface == nil {
		return nil
	}
	layer, _ := surface.Content().(*TooltipLayer)
	return layer
}

func (l *TooltipLayer) offer(owner fyne.CanvasObject, tip string) {
	if l == nil || tip == "" {
		return
	}
	l.offers++
	offer := l.offers
	l.after(tooltipDelay, func() {
		if offer == l.offers {
			l.show(owner, tip)
		}
	})
}

func (l *TooltipLayer) dismiss() {
	if l == nil {
		return
	}
	l.offers++
	setVisible(l.bubble, false)
	setVisible(l.text, false)
}

// show puts the tip under its owner, or over it where there is no room.
func (l *TooltipLayer) show(owner fyne.CanvasObject, tip string) {
	driver := fyne.CurrentApp().Driver()
	at := driver.AbsolutePositionForObject(owner).Subtract(driver.AbsolutePositionForObject(l))
	l.text.SetText(tip)
	size := l.text.MinSize().AddWidthHeight(16, 8)
	tipBox := box{at.X + (owner.Size().Width-size.Width)/2, at.Y + owner.Size().Height + tooltipGap, size.Width, size.Height}
	tipBox.x = clamp(tipBox.x, tooltipGap, l.Size().Width-size.Width-tooltipGap)
	if tipBox.y+2*size.Height > l.Size().Height {
		tipBox.y = at.Y - tooltipGap - size.Height
	}
	l.bubble.FillColor = colorOf(l, theme.ColorNameForeground)
	tipBox.place(l.bubble)
	tipBox.place(l.text)
	l.bubble.Show()
	l.text.Show()
	repaint(l)
}

// later runs do on the UI thread after a delay.
func later(delay time.Duration, do func()) {
	time.AfterFunc(delay, func() { fyne.Do(do) })
}
