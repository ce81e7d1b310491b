package resourcespawner

import (
	"image"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"github.com/pergola-sim/pergola/widgets"
	"github.com/pergola-sim/pergola/widgets/icon"
)

const pictureWidth, pictureHeight = 56, 42

// row shows one model. A click places it.
type row struct {
	widget.BaseWidget
	model model
	place func(model)

	mark         fyne.Widget
	picture      *canvas.Image
	sign, remote *widgets.Glyph
	name, detail *widgets.Text
}

func newRow(place func(model)) *row {
	r := &row{
		place:   place,
		mark:    widgets.NewBar(theme.ColorNameSelection, container.NewStack()),
		picture: &canvas.Image{FillMode: canvas.ImageFillContain, ScaleMode: canvas.ImageScaleFastest, CornerRadius: 4},
		sign:    widgets.NewGlyph(icon.Box, 24, theme.ColorNamePlaceHolder), remote: widgets.NewGlyph(icon.Save, 18, theme.ColorNamePlaceHolder),
		name: widgets.NewText(""), detail: widgets.NewCaption(""),
	}
	r.picture.SetMinSize(fyne.NewSize(pictureWidth, pictureHeight))
	r.name.Shrinks, r.detail.Shrinks = true, true
	r.ExtendBaseWidget(r)
	return r
}

func (r *row) show(m model, thumbnail image.Image, marked bool) {
	r.model = m
	r.name.SetText(m.name)
	r.detail.SetText(m.detail)
	r.sign.Hidden, r.remote.Hidden = thumbnail != nil, m.folder != ""
	if thumbnail != r.picture.Image {
		r.picture.Image = thumbnail
		r.picture.Refresh()
	}
	if marked {
		r.mark.Show()
	} else {
		r.mark.Hide()
	}
}

func (r *row) Tapped(*fyne.PointEvent) { r.place(r.model) }

func (r *row) CreateRenderer() fyne.WidgetRenderer {
	words := container.New(layout.NewCustomPaddedVBoxLayout(0), layout.NewSpacer(), r.name, r.detail, layout.NewSpacer())
	line := container.NewBorder(nil, nil, container.NewStack(r.sign, r.picture), container.NewGridWrap(fyne.NewSize(18, pictureHeight), r.remote), container.New(layout.NewCustomPaddedLayout(0, 0, 6, 0), words))
	return widget.NewSimpleRenderer(container.NewStack(r.mark, container.New(layout.NewCustomPaddedLayout(2, 2, 8, 12), line)))
}
