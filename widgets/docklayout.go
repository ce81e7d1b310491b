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
	main, side, floating := l.dock.columns()
	area := boxOf(size)
	if len(side) > 0 {
		width := l.dock.shownSideWidth(size)
		area.width -= width + 1
		box{area.width - dividerReach, 0, 2*dividerReach + 1, size.Height}.place(l.dock.sideDivider)
		l.stack(side, box{area.width + 1, 0, width, size.Height})
	}
	area.place(l.dock.floor)
	area.place(l.dock.overlay)
	if main != nil {
		if main.options.Collapsed {
			area.height = titleBarHeight
		}
		area.place(main)
	}
	floats := floater{cards: l.dock.cards, area: boxOf(size).inset(dockMargin), frames: map[*Card]box{}}
	for _, card := range floating {
		floats.frame(card).inset(cardMargin).place(card)
	}
}

func (d *Dock) shownSideWidth(size fyne.Size) float32 {
	width := cmp.Or(d.sideWidth, min(defaultSideWidth, maxDefaultSideShare*size.Width))
	return round(clamp(width, minColumnWidth, size.Width-minColumnWidth))
}

// stack shares a column among cards. Collapsed ones take only their title bars.
func (l dockLayout) stack(cards []*Card, column box) {
	free, shares := column.height-float32(len(cards)-1), float32(0)
	for _, card := range cards {
		if card.options.Collapsed {
			free -= titleBarHeight
		} else {
			shares += card.share
		}
	}
	top := column.y
	for n, card := range cards {
		height := float32(titleBarHeight)
		if !card.options.Collapsed {
			height = max(round(free*card.share/shares), titleBarHeight)
			free, shares = free-height, shares-card.share
		}
		box{column.x, top, column.width, height}.place(card)
		top += height
		if n < len(cards)-1 {
			box{column.x, top - dividerReach, column.width, 2*dividerReach + 1}.place(l.dock.rowDividers[n])
			top++
		}
	}
}

// freePosition returns a place for a card that floats for the first time: towards
// the top right of the large area, and not exactly over another.
func (d *Dock) freePosition(card *Card) fyne.Position {
	const step = 28
	_, _, floating := d.columns()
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
