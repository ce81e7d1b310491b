package widgets

import (
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"github.com/pergola-sim/pergola/widgets/icon"
)

// SearchField is a text field that narrows a list.
type SearchField struct {
	widget.Entry
	// OnKey, if it is set, is offered each key first, so that the arrows can move in the list.
	OnKey func(fyne.KeyName) (taken bool)
}

// NewSearchField returns an empty field that calls changed as the user types.
func NewSearchField(placeholder string, changed func(query string)) *SearchField {
	f := &SearchField{}
	f.PlaceHolder, f.OnChanged, f.Wrapping = placeholder, changed, fyne.TextWrap(fyne.TextTruncateClip)
	f.ActionItem = container.New(layout.NewCustomPaddedLayout(0, 0, 0, 6), NewGlyph(icon.Search, 16, theme.ColorNamePlaceHolder))
	f.ExtendBaseWidget(f)
	return f
}

// TypedKey implements fyne.Focusable.
func (f *SearchField) TypedKey(event *fyne.KeyEvent) {
	if f.OnKey == nil || !f.OnKey(event.Name) {
		f.Entry.TypedKey(event)
	}
}

// Matcher returns a test of whether a text holds every word in the field, in any case.
func (f *SearchField) Matcher() func(text string) bool {
	words := strings.Fields(strings.ToLower(f.Text))
	return func(text string) bool {
		for _, word := range words {
			if text = strings.ToLower(text); !strings.Contains(text, word) {
				return false
			}
		}
		return true
	}
}
