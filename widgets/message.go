package widgets

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"github.com/pergola-sim/pergola/widgets/icon"
)

// Level says how much a Message matters.
type Level int

// The levels, mildest first.
const (
	Info Level = iota
	Warning
	Error
)

// Icon returns the level's sign.
func (l Level) Icon() icon.Icon { return [...]icon.Icon{icon.Info, icon.Warning, icon.Error}[l] }

// ColorName returns the level's colour.
func (l Level) ColorName() fyne.ThemeColorName {
	return [...]fyne.ThemeColorName{theme.ColorNamePlaceHolder, theme.ColorNameWarning, theme.ColorNameError}[l]
}

// Message is something to tell the user. Any part may be empty.
type Message struct {
	Level Level
	Title string
	Body  string
	// Source is a quiet last line, such as a file's name.
	Source string
}

const messageIconWidth = 24

// MessageView shows a message beside its sign. Its height follows from its width.
type MessageView struct {
	widget.BaseWidget
	message Message
	text    *widget.RichText
}

// NewMessageView returns a view of message.
func NewMessageView(message Message) *MessageView {
	m := &MessageView{message: message, text: message.richText(fyne.TextAlignLeading)}
	m.ExtendBaseWidget(m)
	return m
}

// CreateRenderer implements fyne.Widget.
func (m *MessageView) CreateRenderer() fyne.WidgetRenderer {
	sign := NewGlyph(m.message.Level.Icon(), 20, m.message.Level.ColorName())
	return &renderer{
		owner:   m,
		objects: []fyne.CanvasObject{sign, m.text},
		layout: func(size fyne.Size) {
			box{0, 0, messageIconWidth, 34}.place(sign)
			box{messageIconWidth, 0, size.Width - messageIconWidth, size.Height}.place(m.text)
		},
		minSize: func() fyne.Size { return m.text.MinSize().AddWidthHeight(messageIconWidth, 0) },
	}
}

func (m Message) richText(alignment fyne.TextAlign) *widget.RichText {
	text := widget.NewRichText()
	text.Wrapping = fyne.TextWrapWord
	add := func(words string, style widget.RichTextStyle) {
		if words != "" {
			style.Alignment = alignment
			text.Segments = append(text.Segments, &widget.TextSegment{Text: words, Style: style})
		}
	}
	add(m.Title, widget.RichTextStyle{TextStyle: fyne.TextStyle{Bold: true}})
	add(m.Body, widget.RichTextStyle{})
	add(m.Source, widget.RichTextStyle{ColorName: theme.ColorNamePlaceHolder, SizeName: theme.SizeNameCaptionText})
	return text
}

// heightAt returns the height that wrapping content needs at a width.
func heightAt(content fyne.CanvasObject, width float32) float32 {
	content.Resize(fyne.NewSize(width, content.Size().Height))
	return content.MinSize().Height
}
