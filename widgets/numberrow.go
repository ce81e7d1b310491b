package widgets

import (
	"math"
	"strconv"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"
)

// Progress says whether the user is still changing a value.
type Progress int

// A drag gives Moving values and then a Settled one. Typing gives only that.
const (
	Settled Progress = iota
	Moving
)

// NumberRow shows one number, or a few side by side, such as a position. The program
// may set them at any time: what the user is typing or dragging stays as it is.
type NumberRow struct {
	widget.BaseWidget
	// Unit follows a number that has no prefix.
	Unit    string
	Tooltip string
	// Step is the change for one pixel of a drag. With none the numbers can only be typed.
	Step float64
	// Positive is for sizes and masses: Step is a share of the number, and tiny ones are not shown as 0.
	Positive bool
	// Low and High, unless they are equal, hold a drag within them.
	Low, High float64
	// OnChanged is told all the numbers when the user changes one. Without it they only show.
	OnChanged func(values []float64, progress Progress)
	// OnRefusal is told why typed text cannot be used, and "" when that is over.
	OnRefusal func(reason string)

	fields   []*NumberField
	last     *NumberField // the one that the user changed last
	dragging bool
}

var axisColors = map[string]fyne.ThemeColorName{"X": theme.ColorNameError, "Y": theme.ColorNameSuccess, "Z": colorNameBlue}

// NewNumberRow returns a number for each prefix, or a single one if there is none.
func NewNumberRow(prefixes ...string) *NumberRow {
	r := &NumberRow{}
	if len(prefixes) == 0 {
		prefixes = []string{""}
	}
	for _, prefix := range prefixes {
		field := &NumberField{row: r, prefix: prefix, prefixColor: theme.ColorNamePlaceHolder}
		if name, isAxis := axisColors[prefix]; isAxis {
			field.prefixColor = name
		}
		field.ExtendBaseWidget(field)
		r.fields = append(r.fields, field)
	}
	r.ExtendBaseWidget(r)
	return r
}

// Values returns the numbers.
func (r *NumberRow) Values() []float64 {
	values := make([]float64, len(r.fields))
	for i, field := range r.fields {
		values[i] = field.value
	}
	return values
}

// SetValues changes the numbers, except during a drag. The same ones again cost no repaint.
func (r *NumberRow) SetValues(values ...float64) {
	for i, field := range r.fields[:min(len(values), len(r.fields))] {
		if r.dragging || values[i] == field.value {
			continue
		}
		width := field.Size().Width
		shown := field.shortText(width)
		if field.value = values[i]; !field.typing && field.shortText(width) != shown {
			field.Refresh()
		}
	}
}

// Holds reports whether an object is one of the row's fields.
func (r *NumberRow) Holds(focused fyne.Focusable) bool {
	field, isField := focused.(*NumberField)
	return isField && field.row == r
}

// Refuse marks the number that the user changed last as one that could not be used.
func (r *NumberRow) Refuse(reason string) { r.refuse(r.last, reason) }

func (r *NumberRow) refuse(culprit *NumberField, reason string) {
	for _, field := range r.fields {
		if refused := field == culprit && reason != ""; refused != field.refused {
			field.refused = refused
			field.Refresh()
		}
	}
	if r.OnRefusal != nil {
		r.OnRefusal(reason)
	}
}

func (r *NumberRow) change(field *NumberField, value float64, progress Progress) {
	if progress == Moving && value == field.value {
		return
	}
	r.refuse(nil, "")
	r.last, field.value = field, value
	field.Refresh()
	r.OnChanged(r.Values(), progress)
}

// moved returns a round number some steps from another.
func (r *NumberRow) moved(from, steps float64) float64 {
	value, digits := math.Round(from/r.Step+steps)*r.Step, 10
	if r.Positive {
		value, digits = from*math.Exp(steps*r.Step), 3
	}
	value, _ = strconv.ParseFloat(strconv.FormatFloat(value, 'g', digits, 64), 64) // it reads what it wrote
	if r.Low != r.High {
		value = min(max(value, r.Low), r.High)
	}
	return value
}

// CreateRenderer implements fyne.Widget.
func (r *NumberRow) CreateRenderer() fyne.WidgetRenderer {
	const gap = 3
	count := float32(len(r.fields))
	objects := make([]fyne.CanvasObject, len(r.fields))
	for i, field := range r.fields {
		objects[i] = field
	}
	return &renderer{
		owner: r, objects: objects,
		layout: func(size fyne.Size) {
			width := (size.Width + gap) / count
			for i, field := range r.fields {
				box{float32(i) * width, 0, width - gap, size.Height}.place(field)
			}
		},
		minSize: func() fyne.Size { return fyne.NewSize(count*2*fieldHeight, fieldHeight) },
	}
}
