package widgets

import (
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
)

// strip is a dock's column of cards, or if it lies across, its row.
type strip struct {
	dock   *Dock
	across bool
	cards  []*Card
	// edge lies between the strip and the large area, and dividers between its cards.
	edge     *handle
	dividers []*handle
}

func (s *strip) objects() (objects []fyne.CanvasObject) {
	for _, card := range s.cards {
		objects = append(objects, card)
	}
	cursor := desktop.VResizeCursor
	if s.across {
		cursor = desktop.HResizeCursor
	}
	for n := range len(s.cards) - 1 {
		if n == len(s.dividers) {
			s.dividers = append(s.dividers, newDivider(cursor, func() func(fyne.Delta) { return s.beginResize(n) }))
		}
		objects = append(objects, s.dividers[n])
	}
	if len(s.cards) > 0 {
		objects = append(objects, s.edge)
	}
	return objects
}

// along picks the one of two figures that runs the strip's way.
func (s *strip) along(x, y float32) float32 {
	if s.across {
		return x
	}
	return y
}

// layOut shares an area among the cards. Collapsed ones take only their title bars.
func (s *strip) layOut(area box) {
	part := func(start, length float32) box {
		if s.across {
			return box{area.x + start, area.y, length, area.height}
		}
		return box{area.x, area.y + start, area.width, length}
	}
	collapsed := s.along(minColumnWidth, titleBarHeight)
	free, shares := s.along(area.width, area.height)-float32(len(s.cards)-1), float32(0)
	for _, card := range s.cards {
		if card.options.Collapsed {
			free -= collapsed
		} else {
			shares += card.options.Share
		}
	}
	start := float32(0)
	for n, card := range s.cards {
		length := collapsed
		if !card.options.Collapsed {
			length = max(round(free*card.options.Share/shares), titleBarHeight)
			free, shares = free-length, shares-card.options.Share
		} else if s.across && len(openCards(s.cards)) == 0 {
			length = round(area.width/float32(len(s.cards))) - 1
		}
		part(start, length).place(card)
		if start += length; n < len(s.cards)-1 {
			part(start-dividerReach, 2*dividerReach+1).place(s.dividers[n])
			start++
		}
	}
}

// beginResize trades room between the open cards nearest to the nth divider.
func (s *strip) beginResize(n int) func(fyne.Delta) {
	before, after := openCards(s.cards[:n+1]), openCards(s.cards[n+1:])
	if len(before) == 0 || len(after) == 0 {
		return func(fyne.Delta) {}
	}
	first, second := before[len(before)-1], after[0]
	start := s.along(first.Size().Components())
	length, share := start+s.along(second.Size().Components()), first.options.Share+second.options.Share
	least := min(s.along(minColumnWidth, minCardHeight), length/2)
	return func(moved fyne.Delta) {
		first.options.Share = share * clamp(start+s.along(moved.DX, moved.DY), least, length-least) / length
		second.options.Share = share - first.options.Share
		s.dock.rearrange()
	}
}

func openCards(cards []*Card) []*Card {
	return slices.DeleteFunc(slices.Clone(cards), func(card *Card) bool { return card.options.Collapsed })
}
