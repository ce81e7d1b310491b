package start

import (
	"image"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/theme"

	"github.com/pergola-sim/pergola/widgets"
	"github.com/pergola-sim/pergola/widgets/icon"
)

const (
	tilePadding  = 6
	minTileWidth = 160
	labelHeight  = 40
)

// tile is a world's picture and name, over a button.
type tile struct {
	*fyne.Container
	// inSight asks for the picture. It is nil once that has been done.
	inSight func()
}

func newTile(world World, actions Actions) *tile {
	picture := &canvas.Image{FillMode: canvas.ImageFillStretch, ScaleMode: canvas.ImageScaleSmooth, CornerRadius: 6}
	blank := widgets.NewBar(theme.ColorNameInputBackground, widgets.NewGlyph(icon.World, 32, theme.ColorNameDisabled))
	name, summary := widgets.NewText(world.Name), widgets.NewCaption(world.Summary)
	name.Shrinks, summary.Shrinks = true, true
	label := container.New(layout.NewCustomPaddedVBoxLayout(0), name, summary)
	face := container.NewBorder(nil, label, nil, nil, container.NewStack(blank, picture))
	return &tile{
		Container: container.NewStack(widgets.NewButton("", world.Summary, func() { actions.Open(world.File) }),
			container.New(layout.NewCustomPaddedLayout(tilePadding, tilePadding, tilePadding, tilePadding), face)),
		inSight: func() {
			actions.Picture(world, func(drawn image.Image) {
				picture.Image = drawn
				blank.Hide()
				picture.Refresh()
			})
		},
	}
}

// tileGrid fills its width with columns of tiles. In one row, those that do not fit are hidden.
type tileGrid struct {
	tiles  []*tile
	oneRow bool
	height float32
}

func (g *tileGrid) MinSize([]fyne.CanvasObject) fyne.Size {
	return fyne.NewSize(minTileWidth, g.height)
}

func (g *tileGrid) Layout(_ []fyne.CanvasObject, size fyne.Size) {
	if size.Width <= minTileWidth {
		return // It has not been given its place yet.
	}
	columns := int(size.Width / minTileWidth)
	width := whole(size.Width / float32(columns))
	height := whole((width-2*tilePadding)*pictureHeight/pictureWidth) + labelHeight + 2*tilePadding
	for i, t := range g.tiles {
		if t.Hidden = g.oneRow && i >= columns; t.Hidden {
			continue
		}
		t.Move(fyne.NewPos(float32(i%columns)*width, float32(i/columns)*height))
		t.Resize(fyne.NewSize(width, height))
		g.height = t.Position().Y + height
		if t.inSight != nil {
			t.inSight()
			t.inSight = nil
		}
	}
}
