package loader

import (
	"math"
	"slices"

	"github.com/pergola-sim/pergola/guiconfig"
)

// Placed is what has become of a plugin.
type Placed struct {
	// Listed is its entry in the configuration, or nil if the user added it.
	Listed *guiconfig.Plugin
	// Now describes it as it stands, or is nil if the user closed it.
	Now *guiconfig.Plugin

	slot *slot
}

// IsFrom reports whether a file lists the plugin.
func (p Placed) IsFrom(file string) bool {
	return file != "" && p.Listed != nil && p.Listed.Element.Place().File == file
}

// Layout returns the configuration's plugins, also those that could not load, and then those that the user added.
func (l *Loader) Layout() (placed []Placed) {
	for _, entry := range l.config.Plugins {
		p := Placed{Listed: entry, Now: entry, slot: l.find(holding(entry))}
		if p.slot != nil {
			p.Now = p.slot.describe()
		} else if slices.Contains(l.dismissed, entry) {
			p.Now = nil
		}
		placed = append(placed, p)
	}
	for _, s := range slices.Clone(l.slots) {
		if !slices.Contains(l.config.Plugins, s.entry) {
			placed = append(placed, Placed{Now: s.describe(), slot: s})
		}
	}
	return placed
}

// Saved says that some of a Layout is now in the file, so that reloading it restarts nothing.
func (l *Loader) Saved(placed []Placed) {
	config := *l.config
	config.Plugins = slices.Clone(config.Plugins)
	for _, p := range placed {
		listed := p.Listed
		if p.slot != nil {
			listed = p.slot.entry // A reload since the Layout has given every plugin a new one.
		}
		switch at := slices.Index(config.Plugins, listed); {
		case at >= 0:
			config.Plugins[at] = p.Now
		case p.Listed == nil:
			config.Plugins = append(config.Plugins, p.Now)
		default:
			continue // The reload that follows will settle it.
		}
		if p.slot != nil {
			p.slot.entry = p.Now
		}
		if faults, has := l.faults[listed]; has && p.Now != nil && p.Now != listed {
			l.faults[p.Now] = faults
			delete(l.faults, listed)
		}
	}
	config.Plugins = slices.DeleteFunc(config.Plugins, func(entry *guiconfig.Plugin) bool { return entry == nil })
	l.config = &config
}

// Restore starts plugins as if the user had added them.
func (l *Loader) Restore(entries []*guiconfig.Plugin) {
	for _, entry := range entries {
		if definition, err := l.registry.Open(entry.Filename, entry.Name); err != nil || definition.Many || !l.Has(definition) {
			l.start(entry)
		}
	}
	l.arrange()
}

// describe returns the plugin's entry with what the user has changed.
func (s *slot) describe() *guiconfig.Plugin {
	card := s.entry.Card
	if s.card == nil {
		return s.entry.With(card, s.instance.WriteParameters)
	}
	now, given := s.card.Options(), s.options()
	card.Floating, card.Collapsed, card.ShowTitleBar, card.Order = now.Floating, now.Collapsed, now.TitleBar, now.Order
	if now.Below != given.Below {
		card.Area = map[bool]guiconfig.Area{false: guiconfig.Side, true: guiconfig.Below}[now.Below]
	}
	if now.Share != given.Share {
		card.Share = float64(now.Share)
	}
	whole := func(length float32) float64 { return math.Round(float64(length)) }
	if now.Position != given.Position {
		card.X, card.Y = whole(now.Position.X), whole(now.Position.Y)
	}
	if now.Z != given.Z {
		card.Z = float64(now.Z)
	}
	if now.Size != given.Size {
		card.Width, card.Height = whole(now.Size.Width), whole(now.Size.Height)
	}
	if !now.Floating || len(now.Anchors.Lines) == 0 {
		card.Anchors = guiconfig.Anchors{}
	}
	return s.entry.With(card, s.instance.WriteParameters)
}
