package widgets

import (
	"slices"

	"fyne.io/fyne/v2"
)

const (
	// cardMargin is the part of a floating card's frame that stays clear, so that
	// cards whose frames touch have a gap between them.
	cardMargin = 4
	// dockMargin keeps floating cards off the edges of what they are anchored in.
	dockMargin = 6
)

// Edge is a line of a card that can be anchored.
type Edge int

// The edges. The first three are upright.
const (
	Left Edge = iota
	HorizontalCenter
	Right
	Top
	VerticalCenter
	Bottom
)

// Anchors ties a floating card to another card, or to the whole dock.
// Two opposite edges stretch it.
type Anchors struct {
	// Target is the other card's title, or empty for the dock. While there is no
	// such card, the dock stands in for it where the card would lie within it.
	Target string
	Lines  []AnchorLine
}

// AnchorLine puts one of a card's edges on a parallel edge of its target.
type AnchorLine struct{ Own, Target Edge }

// floater works out the frames of floating cards, targets first.
type floater struct {
	cards  []*Card
	area   box
	frames map[*Card]box
}

func (f floater) frame(card *Card) box {
	if frame, known := f.frames[card]; known {
		return frame
	}
	o, size := card.options, card.floatingSize()
	across, down := span{f.area.x + o.Position.X, size.Width}, span{f.area.y + o.Position.Y, size.Height}
	f.frames[card] = box{across.start, down.start, across.length, down.length} // Ends a ring of anchors.

	target, found := f.target(card)
	var upright, level []AnchorLine
	for _, line := range o.Anchors.Lines {
		switch {
		case !found && line.Own != line.Target:
		case line.Own < Top && line.Target < Top:
			upright = append(upright, line)
		case line.Own >= Top && line.Target >= Top:
			level = append(level, AnchorLine{line.Own - Top, line.Target - Top})
		}
	}
	across = across.anchored(upright, span{target.x, target.width}).within(span{f.area.x, f.area.width})
	down = down.anchored(level, span{target.y, target.height}).within(span{f.area.y, f.area.height})
	if o.Collapsed {
		down.length = size.Height
	}
	f.frames[card] = box{round(across.start), round(down.start), round(across.length), round(down.length)}
	return f.frames[card]
}

func (f floater) target(card *Card) (frame box, found bool) {
	title := card.options.Anchors.Target
	if title == "" {
		return f.area, true
	}
	for _, other := range f.cards {
		switch {
		case other == card || other.options.Title != title:
		case other.options.Floating:
			return f.frame(other), true
		default:
			at, size := other.Position(), other.Size()
			return box{at.X, at.Y, size.Width, size.Height}.inset(dockMargin), true
		}
	}
	return f.area, false
}

// separateToolbars slides aside, where there is room, the cards that would cover one another and have no title to
// move them by. A world's toolbars do that to the default ones. Anchors and differences of Z are taken to be meant.
func (f floater) separateToolbars() {
	var settled, loose []*Card
	for _, card := range f.cards {
		o := card.options
		holds := func(other *Card) bool { return o.Title != "" && other.options.Anchors.Target == o.Title }
		switch {
		case !o.Floating || o.TitleBar:
		case len(o.Anchors.Lines) > 0 || slices.ContainsFunc(f.cards, holds):
			settled = append(settled, card)
		default:
			loose = append(loose, card)
		}
	}
	for _, card := range loose {
		frame := f.frame(card)
		for range settled {
			for _, other := range settled {
				if taken := f.frame(other); other.options.Z == card.options.Z && frame.inset(cardMargin).overlaps(taken.inset(cardMargin)) {
					frame.x = taken.x + taken.width
				}
			}
		}
		if frame.x+frame.width <= f.area.x+f.area.width {
			f.frames[card] = frame
		}
		settled = append(settled, card)
	}
}

func (c *Card) floatingSize() fyne.Size {
	least := c.MinSize().AddWidthHeight(2*cardMargin, 2*cardMargin)
	size := c.options.Size.Max(least)
	if c.options.Collapsed {
		size.Height = least.Height
	}
	return size
}

// span is a frame's extent along one axis. Its edges go by the upright names.
type span struct{ start, length float32 }

func (s span) edge(e Edge) float32 { return s.start + s.length*float32(e)/float32(Right) }

func (s span) anchored(lines []AnchorLine, target span) span {
	held := map[Edge]float32{}
	for _, line := range lines {
		held[line.Own] = target.edge(line.Target)
		s.start += held[line.Own] - s.edge(line.Own)
	}
	start, hasStart := held[Left]
	if end, hasEnd := held[Right]; hasStart && hasEnd && end > start {
		return span{start, end - start}
	}
	return s
}

// within moves and shrinks s to fit the bounds, so that no card is out of reach.
func (s span) within(bounds span) span {
	s.length = min(s.length, bounds.length)
	s.start = clamp(s.start, bounds.start, bounds.start+bounds.length-s.length)
	return s
}
