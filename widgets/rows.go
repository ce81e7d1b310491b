package widgets

import (
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"github.com/pergola-sim/pergola/widgets/icon"
)

const (
	rowHeight = 22
	rowIndent = 16
	rowIcon   = 16
	rowGap    = 8
)

// Row is one line of [Rows].
type Row struct {
	// Icon may be empty. IconColor defaults to that of quiet text.
	Icon      icon.Icon
	IconColor fyne.ThemeColorName
	Text      string
	// Note follows the text quietly. Detail stands at the right.
	Note, Detail string
	// Share, from 0 to 1, fills so much of the row's background.
	Share   float32
	Depth   int
	Tooltip string
	// Heading makes the row a title, which cannot be chosen.
	Heading bool
}

// Rows is a list of single lines. Only those in sight cost anything.
type Rows struct {
	widget.BaseWidget
	// OnChosen is told of a click on a row. Without it the rows do not answer the mouse.
	OnChosen func(index int)

	rows   []Row
	marked int
	list   *widget.List
}

// NewRows returns an empty list.
func NewRows(chosen func(index int)) *Rows {
	r := &Rows{OnChosen: chosen, marked: -1}
	r.list = widget.NewList(
		func() int { return len(r.rows) },
		func() fyne.CanvasObject { return newRowView(r) },
		func(index widget.ListItemID, object fyne.CanvasObject) {
			if view, ok := object.(*rowView); ok && index < len(r.rows) {
				view.show(index)
			}
		})
	r.list.HideSeparators = true
	r.ExtendBaseWidget(r)
	return r
}

// Set replaces the rows. The same rows again cost no repaint.
func (r *Rows) Set(rows []Row) {
	if slices.Equal(rows, r.rows) {
		return
	}
	shorter := len(rows) < len(r.rows)
	r.rows = rows
	r.list.Refresh()
	if shorter {
		r.list.ScrollToOffset(r.list.GetScrollOffset()) // It would stay beyond the end.
	}
}

// All returns the rows, which must not be changed.
func (r *Rows) All() []Row { return r.rows }

// Mark highlights one row, or with -1 none.
func (r *Rows) Mark(index int) {
	if index != r.marked {
		r.marked = index
		r.list.Refresh()
	}
}

// Steer moves the mark for Up and Down, and chooses its row for Return. It reports whether the key was one of those.
func (r *Rows) Steer(key fyne.KeyName) bool {
	step, isArrow := map[fyne.KeyName]int{fyne.KeyUp: -1, fyne.KeyDown: 1}[key]
	if !isArrow {
		if key != fyne.KeyReturn && key != fyne.KeyEnter {
			return false
		}
		r.choose(r.marked)
		return true
	}
	for index := min(r.marked, len(r.rows)) + step; index >= 0 && index < len(r.rows); index += step {
		if !r.rows[index].Heading {
			r.Mark(index)
			r.list.ScrollTo(max(index+step, 0))
			break
		}
	}
	return true
}

// FullHeight returns the height at which no row is out of sight.
func (r *Rows) FullHeight() float32 { return float32(len(r.rows)) * (rowHeight + theme.Padding()) }

// CreateRenderer implements fyne.Widget.
func (r *Rows) CreateRenderer() fyne.WidgetRenderer { return widget.NewSimpleRenderer(r.list) }

func (r *Rows) canChoose(index int) bool {
	return r.OnChosen != nil && index >= 0 && index < len(r.rows) && !r.rows[index].Heading
}

func (r *Rows) choose(index int) {
	if r.canChoose(index) {
		r.OnChosen(index)
	}
}

// rowView takes the mouse itself, which keeps Fyne's list from selecting and from taking the focus.
type rowView struct {
	widget.BaseWidget
	owner           *Rows
	index           int
	row             Row
	marked, hovered bool
}

func newRowView(owner *Rows) *rowView {
	v := &rowView{owner: owner, index: -1}
	v.ExtendBaseWidget(v)
	return v
}

func (v *rowView) show(index int) {
	row, marked := v.owner.rows[index], index == v.owner.marked
	if v.index = index; row != v.row || marked != v.marked {
		v.row, v.marked = row, marked
		v.Refresh()
	}
}

func (v *rowView) Tapped(*fyne.PointEvent) {
	tooltipsOver(v).dismiss()
	v.owner.choose(v.index)
}

func (v *rowView) MouseIn(*desktop.MouseEvent) {
	v.hovered = true
	v.Refresh()
	tooltipsOver(v).offer(v, v.row.Tooltip)
}

func (*rowView) MouseMoved(*desktop.MouseEvent) {}

func (v *rowView) MouseOut() {
	v.hovered = false
	v.Refresh()
	tooltipsOver(v).dismiss()
}

func (v *rowView) CreateRenderer() fyne.WidgetRenderer {
	fill, share := &canvas.Rectangle{CornerRadius: 5}, &canvas.Rectangle{CornerRadius: 5}
	glyph, text, note, detail := NewGlyph("", rowIcon, ""), NewText(""), NewCaption(""), NewCaption("")
	text.Shrinks, note.Shrinks, detail.Shrinks, detail.Alignment = true, true, true, fyne.TextAlignTrailing
	return (&renderer{
		owner:   v,
		objects: []fyne.CanvasObject{share, fill, glyph, text, note, detail},
		update: func() {
			row := v.row
			fill.FillColor, share.FillColor = colorOf(v, theme.ColorNameHover), colorOf(v, theme.ColorNameSelection)
			if v.marked {
				fill.FillColor = share.FillColor
			}
			fill.Hidden, share.Hidden = !v.marked && (!v.hovered || !v.owner.canChoose(v.index)), row.Share <= 0
			glyph.Icon, glyph.ColorName, glyph.Hidden = row.Icon, row.IconColor, row.Icon == ""
			if row.IconColor == "" {
				glyph.ColorName = theme.ColorNamePlaceHolder
			}
			text.Text, text.Bold, note.Text, detail.Text = row.Text, row.Heading, row.Note, row.Detail
		},
		layout: func(size fyne.Size) {
			box{0, -1, size.Width, size.Height + 2}.place(fill)
			box{0, -1, max(size.Width*min(v.row.Share, 1), 3), size.Height + 2}.place(share)
			left := rowGap + float32(v.row.Depth)*rowIndent
			if v.row.Icon != "" {
				box{left, 0, rowIcon, size.Height}.place(glyph)
				left += rowIcon + rowGap - 2
			}
			layOutTexts(box{left, 0, size.Width - left - rowGap - 2, size.Height}, text, note, detail)
		},
		minSize: func() fyne.Size { return fyne.NewSize(0, rowHeight) },
	}).ready()
}

// layOutTexts gives the detail a third of the line, or more if the text leaves it, and the note what remains.
func layOutTexts(line box, text, note, detail *Text) {
	const leastNote = 30
	textWidth := text.naturalWidth()
	detailWidth := min(detail.naturalWidth(), max(line.width/3, line.width-textWidth-rowGap))
	box{line.x + line.width - detailWidth, 0, detailWidth, line.height}.place(detail)
	if detail.Text != "" {
		line.width -= detailWidth + rowGap
	}
	box{line.x, 0, min(textWidth, line.width), line.height}.place(text)
	noteWidth := line.width - textWidth - rowGap
	if noteWidth < leastNote {
		noteWidth = 0
	}
	box{line.x + textWidth + rowGap, 0, noteWidth, line.height}.place(note)
}

func (t *Text) naturalWidth() float32 {
	size := t.SizeName
	if size == "" {
		size = theme.SizeNameText
	}
	return fyne.MeasureText(t.Text, theme.SizeForWidget(size, t), fyne.TextStyle{Bold: t.Bold}).Width + 1
}
