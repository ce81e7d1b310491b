package widgets

import (
	"image"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/widget"

	"github.com/pergola-sim/pergola/widgets/icon"
)

// Glyph shows an icon in a colour of the theme, centred, and sharp at any scale.
type Glyph struct {
	widget.BaseWidget
	Icon      icon.Icon
	ColorName fyne.ThemeColorName
	// Side is the icon's width and height.
	Side float32
}

// NewGlyph returns an icon of the given width and height.
func NewGlyph(picture icon.Icon, side float32, colorName fyne.ThemeColorName) *Glyph {
	g := &Glyph{Icon: picture, Side: side, ColorName: colorName}
	g.ExtendBaseWidget(g)
	return g
}

// SetIcon changes the icon. The same icon again costs no repaint.
func (g *Glyph) SetIcon(picture icon.Icon) {
	if picture != g.Icon {
		g.Icon = picture
		g.Refresh()
	}
}

// CreateRenderer implements fyne.Widget.
func (g *Glyph) CreateRenderer() fyne.WidgetRenderer {
	raster := canvas.NewRaster(func(width, _ int) image.Image {
		return g.Icon.Draw(max(width, 1), colorOf(g, g.ColorName))
	})
	raster.ScaleMode = canvas.ImageScalePixels
	return &renderer{
		owner:   g,
		objects: []fyne.CanvasObject{raster},
		layout: func(size fyne.Size) {
			box{(size.Width - g.Side) / 2, (size.Height - g.Side) / 2, g.Side, g.Side}.place(raster)
		},
		minSize: func() fyne.Size { return fyne.NewSquareSize(g.Side) },
	}
}
