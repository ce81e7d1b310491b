package widgets

import (
	"cmp"
	"math"

	"fyne.io/fyne/v2"
)

type dockLayout struct{ dock *Dock }

// MinSize does not depend on the cards, so that none can make the window grow.
func (dockLayout) MinSize([]fyne.CanvasObject) fyne.Size {
	return fyne.NewSize(2*minColumnWidth, 2*minCardHeight)
}

func (l dockLayout) Layout(_ []fyne.CanvasObject, size fyne.Size) {
	main, floating := l.dock.sort()
	area := boxOf(size)
	if side := l.dock.side; len(side.cards) > 0 {
		width := l.dock.shownSideWidth(size)
		area.width -= width + 1
		box{area.width - dividerReach, 0, 2*dividerReach + 1, size.Height}.place(side.edge)
		side.layOut(box{area.width + 1, 0, width, size.Height})
	}
	area.place(l.dock.overlay)
	if below := l.dock.below; len(below.cards) > 0 {
		height := l.dock.shownBelowHeight(size)
		if len(openCards(below.cards)) == 0 {
			height = titleBarHeight
		}
		area.height -= height + 1
		box{0, area.height - dividerReach, area.width, 2*dividerReach + 1}.place(below.edge)
		below.layOut(box{0, area.height + 1, area.width, height})
	}
	area.place(l.dock.floor)
	if main != nil {
		if main.options.Collapsed {
			area.height = titleBarHeight
		}
		area.place(main)
	}
	floats := floater{cards: l.dock.cards, area: boxOf(size).inset(dockMargin), frames: map[*Card]box{}}
	floats.separateToolbars()
	for _, card := range floating {
		floats.frame(card).inset(cardMargin).place(card)
	}
}

// shownSideWidth grows a little with a wide window, and keeps a narrow one from being mostly column.
func (d *Dock) shownSideWidth(size fyne.Size) float32 {
	width := cmp.Or(d.sizes.SideWidth, min(clamp(0.18*size.Width, 290, 480), 0.3*size.Width))
	return round(clamp(width, minColumnWidth, size.Width-minColumnWidth))
}

func (d *Dock) shownBelowHeight(size fyne.Size) float32 {
	height := cmp.Or(d.sizes.BelowHeight, clamp(0.37*size.Height, 200, 560))
	return round(clamp(height, minCardHeight, size.Height-2*minCardHeight))
}

// freePosition returns a place for a card that floats for the first time: towards
// the top right of the large area, and not exactly over another.
func (d *Dock) freePosition(card *Card) fyne.Position {
	const step = 28
	_, floating := d.sort()
	offset := float32(0)
	for _, other := range floating {
		if other.options.TitleBar {
			offset += step
		}
	}
	x := d.Size().Width - d.shownSideWidth(d.Size()) - card.floatingSize().Width - step - offset
	return fyne.NewPos(max(x, step), 2*step+offset)
}

func round(value float32) float32 { return float32(math.Round(float64(value))) }
