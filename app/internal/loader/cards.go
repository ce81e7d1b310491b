package loader

import (
	"cmp"
	"slices"

	"fyne.io/fyne/v2"

	"github.com/pergola-sim/pergola/guiconfig"
	"github.com/pergola-sim/pergola/widgets"
)

var edges = map[guiconfig.Line]widgets.Edge{
	guiconfig.Left: widgets.Left, guiconfig.HorizontalCenter: widgets.HorizontalCenter, guiconfig.Right: widgets.Right,
	guiconfig.Top: widgets.Top, guiconfig.VerticalCenter: widgets.VerticalCenter, guiconfig.Bottom: widgets.Bottom,
	guiconfig.Baseline: widgets.Top,
}

// frame gives a plugin the card that its entry describes.
func (l *Loader) frame(s *slot) {
	l.forget(s.cardFaults)
	s.cardFaults = nil
	if s.card = nil; s.instance.Content == nil || !s.entry.Card.Visible {
		return
	}
	s.instance.Content.Show() // Its last card may have been collapsed.
	options := s.options()
	options.Title, options.Anchors = l.title(s.entry), l.anchors(s)
	s.card = widgets.NewCard(s.instance.Content, options)
	s.card.OnClose = func() { l.dismiss(func(other *slot) bool { return other == s }) }
}

// options returns the card as the entry and the definition describe it, without its title and anchors.
func (s *slot) options() widgets.CardOptions {
	card, definition := s.entry.Card, s.instance.Definition
	var dockedHeight float32
	if definition.Compact && card.Share == 0 {
		dockedHeight = definition.Size.Height
	}
	return widgets.CardOptions{
		Main: definition.Main, Share: cmp.Or(float32(card.Share), 1), Order: card.Order, DockedHeight: dockedHeight,
		Below:    card.Area == guiconfig.Below || card.Area == "" && definition.Below,
		Floating: card.Floating, Collapsed: card.Collapsed,
		Position: fyne.NewPos(float32(card.X), float32(card.Y)), Z: float32(card.Z),
		Size:       fyne.NewSize(cmp.Or(float32(card.Width), definition.Size.Width), cmp.Or(float32(card.Height), definition.Size.Height)),
		Background: card.Background,
		TitleBar:   card.ShowTitleBar, Resizable: card.Resizable,
		DockButton: card.ShowDockButton, CollapseButton: card.ShowCollapseButton, CloseButton: card.ShowCloseButton,
	}
}

func (l *Loader) title(entry *guiconfig.Plugin) string {
	definition, _ := l.registry.Find(entry.Filename)
	if s := l.find(holding(entry)); s != nil {
		definition = s.instance.Definition
	}
	return cmp.Or(entry.Card.Title, definition.Title, entry.Name)
}

func (l *Loader) anchors(s *slot) widgets.Anchors {
	entry, given := s.entry, s.entry.Card.Anchors
	var anchors widgets.Anchors
	for _, line := range given.Lines {
		anchors.Lines = append(anchors.Lines, widgets.AnchorLine{Own: edges[line.Own], Target: edges[line.Target]})
	}
	if len(given.Lines) == 0 || given.Target == guiconfig.WindowTarget {
		return anchors
	}
	anchors.Target = given.Target
	if !slices.ContainsFunc(l.config.Plugins, func(other *guiconfig.Plugin) bool { return l.title(other) == given.Target }) {
		s.cardFaults.Add(entry.Element.Place().Warningf("no plugin has the title %q, to which this one is anchored", given.Target).
			About(entry.Filename).Advise("give the <title> of another plugin, or %q", guiconfig.WindowTarget))
		l.report.All(s.cardFaults)
	}
	return anchors
}

// arrange puts the cards in the dock: those of the configuration in its order,
// and then those that the user added.
func (l *Loader) arrange() {
	rank := func(s *slot) int {
		if at := slices.Index(l.config.Plugins, s.entry); at >= 0 {
			return at
		}
		return len(l.config.Plugins)
	}
	slices.SortStableFunc(l.slots, func(a, b *slot) int { return cmp.Compare(rank(a), rank(b)) })
	var cards []*widgets.Card
	for _, s := range l.slots {
		if s.card != nil {
			cards = append(cards, s.card)
		}
	}
	l.dock.SetCards(cards)
}
