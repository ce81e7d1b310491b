package widgets

import (
	"image/color"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"github.com/pergola-sim/pergola/widgets/icon"
)

const (
	buttonPadding = 5
	buttonRadius  = 6
	labelGap      = 6
)

// Button is a flat button with an icon, a label or both, and a tooltip.
// It never takes the keyboard's focus.
type Button struct {
	widget.BaseWidget
	Icon     icon.Icon
	IconSize float32
	Label    string
	// LabelSize defaults to the theme's ordinary text.
	LabelSize fyne.ThemeSizeName
	// Tooltip shows if the window's content is a TooltipLayer.
	Tooltip   string
	ColorName fyne.ThemeColorName
	// Primary fills the button with the theme's primary colour.
	Primary bool
	// Active marks a tool that is in use.
	Active   bool
	Disabled bool
	OnTapped func()

	hovered, slidWithin bool
}

// NewButton returns a button that shows only an icon.
func NewButton(picture icon.Icon, tooltip string, tapped func()) *Button {
	b := &Button{Icon: picture, IconSize: 20, Tooltip: tooltip, OnTapped: tapped}
	b.ExtendBaseWidget(b)
	return b
}

// Tapped implements fyne.Tappable.
func (b *Button) Tapped(*fyne.PointEvent) {
	tooltipsOver(b).dismiss()
	if !b.Disabled && b.OnTapped != nil {
		b.OnTapped()
	}
}

// Dragged implements fyne.Draggable. Over a draggable widget Fyne takes a click
// that slips by two pixels for a drag, so a drag that ends on the button is a tap.
func (b *Button) Dragged(event *fyne.DragEvent) {
	at, size := event.Position, b.Size()
	b.slidWithin = at.X >= 0 && at.Y >= 0 && at.X < size.Width && at.Y < size.Height
}

// DragEnd implements fyne.Draggable.
func (b *Button) DragEnd() {
	if b.slidWithin {
		b.Tapped(nil)
	}
}

// MouseIn implements desktop.Hoverable.
func (b *Button) MouseIn(*desktop.MouseEvent) {
	b.hovered = true
	b.Refresh()
	tooltipsOver(b).offer(b, b.Tooltip)
}

// MouseMoved implements desktop.Hoverable.
func (b *Button) MouseMoved(*desktop.MouseEvent) {}

// MouseOut implements desktop.Hoverable.
func (b *Button) MouseOut() {
	b.hovered = false
	b.Refresh()
	tooltipsOver(b).dismiss()
}

// CreateRenderer implements fyne.Widget.
func (b *Button) CreateRenderer() fyne.WidgetRenderer {
	fill, hover := &canvas.Rectangle{CornerRadius: buttonRadius}, &canvas.Rectangle{CornerRadius: buttonRadius}
	glyph, label := NewGlyph("", 0, ""), NewText("")
	inner := func() float32 { return b.labelOffset() + label.MinSize().Width }
	return (&renderer{
		owner:   b,
		objects: []fyne.CanvasObject{fill, hover, glyph, label},
		update: func() {
			fill.FillColor, glyph.ColorName = b.colors()
			hover.FillColor, hover.Hidden = colorOf(b, theme.ColorNameHover), !b.hovered || b.Disabled
			glyph.Icon, glyph.Side, glyph.Hidden = b.Icon, b.IconSize, b.Icon == ""
			label.Text, label.SizeName, label.ColorName, label.Hidden = b.Label, b.LabelSize, glyph.ColorName, b.Label == ""
			label.Refresh()
		},
		layout: func(size fyne.Size) {
			fill.Resize(size)
			hover.Resize(size)
			left := (size.Width - inner()) / 2
			box{left, 0, b.IconSize, size.Height}.place(glyph)
			box{left + b.labelOffset(), 0, label.MinSize().Width, size.Height}.place(label)
		},
		minSize: func() fyne.Size {
			size := fyne.NewSize(inner()+2*buttonPadding, b.IconSize+2*buttonPadding)
			if b.Label != "" {
				size.Width += 2 * buttonPadding
			}
			return size
		},
	}).ready()
}

func (b *Button) labelOffset() float32 {
	switch {
	case b.Icon == "":
		return 0
	case b.Label == "":
		return b.IconSize
	}
	return b.IconSize + labelGap
}

func (b *Button) colors() (fill color.Color, ink fyne.ThemeColorName) {
	switch {
	case b.Disabled:
		return color.Transparent, theme.ColorNameDisabled
	case b.Primary || b.Active:
		return colorOf(b, theme.ColorNamePrimary), theme.ColorNameForegroundOnPrimary
	}
	return color.Transparent, b.ColorName
}
