package widgets

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"github.com/pergola-sim/pergola/widgets/icon"
)

// Placeholder fills an area that has nothing to show, and says why.
type Placeholder struct {
	widget.BaseWidget
	message Message
	glyph   *Glyph
	text    *widget.RichText
}

// NewPlaceholder returns a message under a large icon.
func NewPlaceholder(picture icon.Icon, message Message) *Placeholder {
	p := &Placeholder{
		message: message,
		glyph:   NewGlyph(picture, 36, message.Level.ColorName()),
		text:    message.richText(fyne.TextAlignCenter),
	}
	p.ExtendBaseWidget(p)
	return p
}

// SetMessage changes the message. The same message again costs no repaint.
func (p *Placeholder) SetMessage(message Message) {
	if message == p.message {
		return
	}
	p.message = message
	p.glyph.ColorName = message.Level.ColorName()
	p.text.Segments = message.richText(fyne.TextAlignCenter).Segments
	p.text.Refresh()
	p.Refresh()
}

// CreateRenderer implements fyne.Widget.
func (p *Placeholder) CreateRenderer() fyne.WidgetRenderer {
	const maxWidth, margin = 460, 8
	return &renderer{
		owner:   p,
		objects: []fyne.CanvasObject{p.glyph, p.text},
		layout: func(size fyne.Size) {
			width := clamp(size.Width-2*margin, minColumnWidth/2, maxWidth)
			height := heightAt(p.text, width)
			above := p.glyph.Side + margin
			if p.glyph.Hidden = height+above > size.Height; p.glyph.Hidden {
				above = 0
			}
			top := max((size.Height-height-above)/2, 0)
			box{0, top, size.Width, p.glyph.Side}.place(p.glyph)
			box{(size.Width - width) / 2, top + above, width, height}.place(p.text)
		},
		minSize: func() fyne.Size { return fyne.NewSize(minColumnWidth, minCardHeight) },
	}
}
