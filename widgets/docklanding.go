package widgets

import (
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"
)

// berth is a place among a strip's cards. The zero value is none.
type berth struct {
	strip *strip
	index int
}

// offerLanding shows where a card would dock if it were let go with the pointer at a point.
// That is over a strip or, if the strip has no cards, near its edge of the window.
func (d *Dock) offerLanding(card *Card, pointer fyne.Position) (offered berth) {
	const reach = 32
	size, area := d.Size(), box{}
	over := func(s *strip, at, edge, depth float32) bool {
		if len(s.cards) == 0 {
			depth = 0
		}
		return at > edge-max(depth, reach) && at < edge+reach
	}
	width, height := d.shownSideWidth(size), d.shownBelowHeight(size)
	switch {
	case over(d.side, pointer.X, size.Width, width):
		offered, area = d.side.berthAt(card, pointer, box{size.Width - width, 0, width, size.Height})
	case over(d.below, pointer.Y, size.Height, size.Height-d.floor.Size().Height):
		offered, area = d.below.berthAt(card, pointer, box{0, size.Height - height, d.floor.Size().Width, height})
	}
	d.landing.FillColor, d.landing.StrokeColor = colorOf(d, theme.ColorNameSelection), colorOf(d, theme.ColorNamePrimary)
	d.landing.Hidden = offered.strip == nil
	area.inset(2).place(d.landing)
	return offered
}

// berthAt returns the place after the cards whose middles the pointer has passed, and the
// part of the strip's area that a card would get there.
func (s *strip) berthAt(card *Card, pointer fyne.Position, area box) (berth, box) {
	b := berth{strip: s}
	for _, other := range s.cards {
		if s.along(pointer.Subtract(other.Position()).Components()) > s.along(other.Size().Components())/2 {
			b.index++
		}
	}
	trial := strip{across: s.across, cards: b.cardsWith(card)}
	lengths, start := trial.lengths(s.along(area.width, area.height)), float32(0)
	for _, length := range lengths[:b.index] {
		start += length + 1
	}
	return b, s.part(area, start, lengths[b.index])
}

// cardsWith allows for a card having been closed since the berth was offered.
func (b berth) cardsWith(card *Card) []*Card {
	return slices.Insert(slices.Clone(b.strip.cards), min(b.index, len(b.strip.cards)), card)
}

// take docks a floating card in the berth. It numbers the strip's cards only if they would otherwise be in another order.
func (b berth) take(card *Card) {
	wanted := b.cardsWith(card)
	card.options.Below, card.options.Position = b.strip.across, fyne.Position{}
	if card.SetFloating(false); !slices.Equal(b.strip.cards, wanted) {
		for n, docked := range wanted {
			docked.options.Order = n + 1
		}
		b.strip.dock.rearrange()
	}
}
