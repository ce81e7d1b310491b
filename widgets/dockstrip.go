package widgets

import (
	"cmp"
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

// part returns a stretch of the strip's area.
func (s *strip) part(area box, start, length float32) box {
	if s.across {
		return box{area.x + start, area.y, length, area.height}
	}
	return box{area.x, area.y + start, area.width, length}
}

// layOut shares an area among the cards.
func (s *strip) layOut(area box) {
	start := float32(0)
	for n, length := range s.lengths(s.along(area.width, area.height)) {
		card := s.cards[n]
		s.part(area, start, length).place(card)
		if start += length; n < len(s.cards)-1 {
			s.part(area, start-dividerReach, 2*dividerReach+1).place(s.dividers[n])
			start++
		}
	}
}

// lengths shares out the strip's length. Collapsed cards take only their title bars, and small ones what they need.
func (s *strip) lengths(whole float32) []float32 {
	lengths, open := make([]float32, len(s.cards)), len(openCards(s.cards))
	free, shares := whole-float32(len(s.cards)-1), float32(0)
	for n, card := range s.cards {
		switch {
		case !card.options.Collapsed:
			shares += card.options.Share
		case s.across && open == 0:
			lengths[n] = round(whole/float32(len(s.cards))) - 1
		default:
			lengths[n] = s.along(minColumnWidth, titleBarHeight)
		}
		free -= lengths[n]
	}
	for range s.cards { // What one card leaves may be enough for another.
		for n, card := range s.cards {
			need := card.options.DockedHeight
			if !s.across && open > 1 && lengths[n] == 0 && need > 0 && need <= free*card.options.Share/shares {
				lengths[n], free, shares, open = need, free-need, shares-card.options.Share, open-1
			}
		}
	}
	for n, card := range s.cards {
		if lengths[n] == 0 {
			lengths[n] = max(round(free*card.options.Share/shares), titleBarHeight)
			free, shares = free-lengths[n], shares-card.options.Share
		}
	}
	return lengths
}

// makeRoom collapses the column's first cards that have a title, other than one, while any is too short for use.
func (s *strip) makeRoom(kept *Card) {
	const usable = 150
	crowded := func(card *Card) bool {
		return card.Size().Height < min(usable, cmp.Or(card.options.DockedHeight, usable))
	}
	for _, card := range openCards(s.cards) {
		if card != kept && card.options.TitleBar && card.options.CollapseButton && slices.ContainsFunc(openCards(s.cards), crowded) {
			card.SetCollapsed(true)
		}
	}
}

// keepLengths turns the lengths that the cards have into their shares, since the user is about to choose them.
func (s *strip) keepLengths() {
	open := openCards(s.cards)
	if s.across || !slices.ContainsFunc(open, func(card *Card) bool { return card.options.DockedHeight > 0 }) {
		return
	}
	mean := float32(0)
	for _, card := range open {
		mean += card.Size().Height / float32(len(open))
	}
	for _, card := range open {
		card.options.Share, card.options.DockedHeight = card.Size().Height/mean, 0
	}
}

// beginResize trades room between the open cards nearest to the nth divider.
func (s *strip) beginResize(n int) func(fyne.Delta) {
	before, after := openCards(s.cards[:n+1]), openCards(s.cards[n+1:])
	if len(before) == 0 || len(after) == 0 {
		return func(fyne.Delta) {}
	}
	s.keepLengths()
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
