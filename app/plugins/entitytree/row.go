package entitytree

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/widgets"
	"github.com/pergola-sim/pergola/widgets/icon"
)

const (
	rowHeight = 24
	indent    = 16
)

// row shows one entry. A click opens or closes it.
type row struct {
	widget.BaseWidget
	entry      entry
	toggle     func(ecs.Entity)
	fold, sign *widgets.Glyph
	name, kind *widgets.Text
}

func newRow(toggle func(ecs.Entity)) *row {
	r := &row{
		toggle: toggle,
		fold:   widgets.NewGlyph("", 14, theme.ColorNamePlaceHolder), sign: widgets.NewGlyph("", 18, theme.ColorNamePlaceHolder),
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
	rowLayout{r}.Layout(nil, r.Size())
}

func (r *row) Tapped(*fyne.PointEvent) { r.toggle(r.entry.entity) }

func (r *row) CreateRenderer() fyne.WidgetRenderer {
	return widget.NewSimpleRenderer(container.New(rowLayout{r}, r.fold, r.sign, r.name, r.kind))
}

type rowLayout struct{ row *row }

func (rowLayout) MinSize([]fyne.CanvasObject) fyne.Size { return fyne.NewSize(0, rowHeight) }

func (l rowLayout) Layout(_ []fyne.CanvasObject, size fyne.Size) {
	const margin = 12
	left := margin + float32(l.row.entry.depth)*indent
	next := func(object fyne.CanvasObject, width, gap float32) {
		object.Move(fyne.NewPos(left, 0))
		object.Resize(fyne.NewSize(max(width, 0), size.Height))
		left += width + gap
	}
	kindWidth := l.row.kind.MinSize().Width
	next(l.row.fold, 18, 2)
	next(l.row.sign, 18, 8)
	next(l.row.name, size.Width-left-kindWidth-margin-8, 8)
	next(l.row.kind, kindWidth, 0)
}
