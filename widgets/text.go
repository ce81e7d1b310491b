package widgets

import (
	"sort"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"
)

// Text is one line of text with no padding, for places where a Label is too roomy.
type Text struct {
	widget.BaseWidget
	Text string
	// ColorName and SizeName default to the theme's ordinary text.
	ColorName fyne.ThemeColorName
	SizeName  fyne.ThemeSizeName
	Bold      bool
	Alignment fyne.TextAlign
	// Shrinks lets the text be narrower than its words, and end in an ellipsis.
	Shrinks bool
}

// NewText returns ordinary text.
func NewText(text string) *Text {
	t := &Text{Text: text}
	t.ExtendBaseWidget(t)
	return t
}

// NewCaption returns small, quiet text.
func NewCaption(text string) *Text {
	t := NewText(text)
	t.ColorName, t.SizeName = theme.ColorNamePlaceHolder, theme.SizeNameCaptionText
	return t
}

// SetText changes the text. The same text again costs no repaint.
func (t *Text) SetText(text string) {
	if text != t.Text {
		t.Text = text
		t.Refresh()
	}
}

// CreateRenderer implements fyne.Widget.
func (t *Text) CreateRenderer() fyne.WidgetRenderer {
	line := canvas.NewText("", nil)
	var natural fyne.Size
	return (&renderer{
		owner:   t,
		objects: []fyne.CanvasObject{line},
		update: func() {
			line.Color, line.Alignment, line.TextStyle.Bold = colorOf(t, t.ColorName), t.Alignment, t.Bold
			line.TextSize = theme.SizeForWidget(theme.SizeNameText, t)
			if t.SizeName != "" {
				line.TextSize = theme.SizeForWidget(t.SizeName, t)
			}
			natural = fyne.MeasureText(t.Text, line.TextSize, line.TextStyle)
		},
		layout: func(size fyne.Size) {
			line.Text = t.Text
			if t.Shrinks && natural.Width > size.Width {
				line.Text = shorten(line, size.Width)
			}
			line.Resize(size)
		},
		minSize: func() fyne.Size {
			if t.Shrinks {
				return fyne.NewSize(0, natural.Height)
			}
			return natural
		},
	}).ready()
}

func shorten(line *canvas.Text, width float32) string {
	runes := []rune(line.Text)
	tooMany := sort.Search(len(runes), func(n int) bool {
		return fyne.MeasureText(string(runes[:n])+"…", line.TextSize, line.TextStyle).Width > width
	})
	if tooMany == 0 {
		return ""
	}
	return string(runes[:tooMany-1]) + "…"
}
