package widgets

import (
	"image/color"
	"math"
	"strconv"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/theme"
)

// CreateRenderer implements fyne.Widget.
func (f *NumberField) CreateRenderer() fyne.WidgetRenderer {
	frame := &canvas.Rectangle{CornerRadius: fieldRadius, StrokeWidth: 1}
	mark, prefix, digits, unit := &canvas.Rectangle{}, NewCaption(f.prefix), NewCaption(""), NewCaption(f.row.Unit)
	prefix.ColorName, prefix.Bold, digits.ColorName = f.prefixColor, true, theme.ColorNameForeground
	return (&renderer{
		owner:   f,
		objects: []fyne.CanvasObject{frame, mark, prefix, digits, unit},
		update: func() {
			frame.FillColor, frame.StrokeColor = f.colors()
			mark.FillColor, mark.Hidden = colorOf(f, theme.ColorNameForeground), !f.typing
			if f.allMark {
				mark.FillColor = withAlpha(colorOf(f, theme.ColorNamePrimary), 0x50)
			}
			prefix.Hidden, unit.Hidden = f.typing || f.prefix == "", f.typing || f.prefix != ""
		},
		layout: func(size fyne.Size) {
			frame.Resize(size)
			line := box{fieldPadding, 0, size.Width - 2*fieldPadding, size.Height}
			if !prefix.Hidden {
				line.place(prefix)
				taken := captionWidth(f.prefix) + 5
				line.x, line.width = line.x+taken, line.width-taken
			}
			if !unit.Hidden {
				line.width -= captionWidth(unit.Text)
				box{line.x + line.width, 0, captionWidth(unit.Text), size.Height}.place(unit)
			}
			line.place(digits)
			if f.typing {
				digits.SetText(f.placeTyping(line, mark))
			} else {
				digits.SetText(f.shortText(line.width))
			}
		},
		minSize: func() fyne.Size { return fyne.NewSize(2*fieldHeight, fieldHeight) },
	}).ready()
}

func (f *NumberField) colors() (fill, stroke color.Color) {
	fill = colorOf(f, theme.ColorNameInputBackground)
	switch {
	case f.Disabled():
		return color.Transparent, color.Transparent
	case f.refused:
		return fill, colorOf(f, theme.ColorNameError)
	case f.typing:
		return colorOf(f, theme.ColorNameBackground), colorOf(f, theme.ColorNamePrimary)
	case f.hovered:
		return fill, colorOf(f, theme.ColorNameDisabled)
	}
	return fill, fill
}

// placeTyping places the cursor or the selection, and returns as much of the text around it as fits.
func (f *NumberField) placeTyping(line box, mark *canvas.Rectangle) string {
	from, to := 0, len(f.text)
	for from < to && captionWidth(string(f.text[from:to])) > line.width {
		if to > f.cursor || f.allMark {
			to--
		} else {
			from++
		}
	}
	shown := string(f.text[from:to])
	if f.allMark {
		box{line.x, 4, captionWidth(shown), line.height - 8}.place(mark)
	} else {
		box{line.x + captionWidth(string(f.text[from:max(from, min(f.cursor, to))])), 4, 1, line.height - 8}.place(mark)
	}
	return shown
}

// shortText returns the value with as many digits, up to four after the point, as fit.
func (f *NumberField) shortText(width float32) (text string) {
	size := math.Abs(f.value)
	for decimals := 4; decimals >= 0; decimals-- {
		if size >= 1e6 || f.row.Positive && size > 0 && size < 0.01 {
			text = strconv.FormatFloat(f.value, 'g', max(decimals, 1), 64)
		} else if text = strconv.FormatFloat(f.value, 'f', decimals, 64); decimals > 0 {
			text = strings.TrimSuffix(strings.TrimRight(text, "0"), ".")
		}
		if text == "-0" {
			text = "0"
		}
		if captionWidth(text) <= width {
			break
		}
	}
	return text
}

func captionWidth(text string) float32 {
	return fyne.MeasureText(text, theme.CaptionTextSize(), fyne.TextStyle{}).Width
}
