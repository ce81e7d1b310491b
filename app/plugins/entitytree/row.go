package entitytree

import (
	"image/color"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"github.com/pergola-sim/pergola/widgets"
	"github.com/pergola-sim/pergola/widgets/icon"
)

const (
	rowHeight = 22
	indent    = 16
	margin    = 8
	foldWidth = 20
)

// row shows one entry. A click on its arrow opens or closes it, and any other selects it.
type row struct {
	widget.BaseWidget
	tree       *tree
	entry      entry
	hovered    bool
	fill       *canvas.Rectangle
	fold, sign *widgets.Glyph
	name, kind *widgets.Text
}

func newRow(t *tree) *row {
	r := &row{
		tree: t, fill: &canvas.Rectangle{CornerRadius: 5},
		fold: widgets.NewGlyph("", 14, theme.ColorNamePlaceHolder), sign: widgets.NewGlyph("", 18, theme.ColorNamePlaceHolder),
		name: widgets.NewText(""), kind: widgets.NewCaption(""),
	}
	r.name.Shrinks = true
	r.ExtendBaseWidget(r)
	return r
}

func (r *row) show(shown entry, open bool) {
	r.entry = shown
	switch {
	case shown.descendants == 0:
		r.fold.SetIcon("")
	case open:
		r.fold.SetIcon(icon.ChevronDown)
	default:
		r.fold.SetIcon(icon.ChevronRight)
	}
	r.sign.SetIcon(shown.icon)
	r.name.SetText(shown.name)
	r.kind.SetText(shown.kind)
	r.paint()
	rowLayout{r}.Layout(nil, r.Size())
}

func (r *row) paint() {
	fill, ink := color.Color(color.Transparent), theme.ColorNamePlaceHolder
	if r.tree.selected[r.entry.entity] {
		fill, ink = theme.Color(theme.ColorNameSelection), theme.ColorNamePrimary
	} else if r.hovered {
		fill = theme.Color(theme.ColorNameHover)
	}
	if fill != r.fill.FillColor || ink != r.sign.ColorName {
		r.fill.FillColor, r.sign.ColorName = fill, ink
		r.fill.Refresh()
		r.sign.Refresh()
	}
}

func (r *row) left() float32 { return margin + float32(r.entry.depth)*indent }

// MouseUp, unlike Tapped, knows the button and the keys.
func (r *row) MouseUp(event *desktop.MouseEvent) {
	if r.entry.descendants > 0 && event.Button == desktop.MouseButtonPrimary && event.Position.X < r.left()+foldWidth {
		r.tree.toggle(r.entry.entity)
	} else {
		r.tree.press(r.entry.entity, event)
	}
}

// Tapped keeps Fyne's list from selecting and from taking the focus.
func (*row) Tapped(*fyne.PointEvent)        {}
func (*row) MouseDown(*desktop.MouseEvent)  {}
func (*row) MouseMoved(*desktop.MouseEvent) {}
func (r *row) MouseIn(*desktop.MouseEvent)  { r.hover(true) }
func (r *row) MouseOut()                    { r.hover(false) }

func (r *row) hover(hovered bool) {
	r.hovered = hovered
	r.paint()
}

func (r *row) CreateRenderer() fyne.WidgetRenderer {
	return widget.NewSimpleRenderer(container.New(rowLayout{r}, r.fill, r.fold, r.sign, r.name, r.kind))
}

type rowLayout struct{ row *row }

func (rowLayout) MinSize([]fyne.CanvasObject) fyne.Size { return fyne.NewSize(0, rowHeight) }

func (l rowLayout) Layout(_ []fyne.CanvasObject, size fyne.Size) {
	l.row.fill.Move(fyne.NewPos(margin/2, -1))
	l.row.fill.Resize(size.AddWidthHeight(-margin, 2))
	left := l.row.left()
	next := func(object fyne.CanvasObject, width, gap float32) {
		object.Move(fyne.NewPos(left, 0))
		object.Resize(fyne.NewSize(max(width, 0), size.Height))
		left += width + gap
	}
	kindWidth := l.row.kind.MinSize().Width
	next(l.row.fold, foldWidth-2, 2)
	next(l.row.sign, 18, 8)
	next(l.row.name, size.Width-left-kindWidth-margin-12, 8)
	next(l.row.kind, kindWidth, 0)
}
