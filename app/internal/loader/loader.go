// Package loader keeps the window's plugins and their cards in line with a
// configuration, and with what the user adds and closes.
package loader

import (
	"slices"

	"github.com/pergola-sim/pergola/app/internal/host"
	"github.com/pergola-sim/pergola/app/plugin"
	"github.com/pergola-sim/pergola/guiconfig"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/widgets"
)

// Loader holds the plugins of one world. It belongs to the UI thread.
type Loader struct {
	registry *Registry
	hub      *host.Hub
	dock     *widgets.Dock
	report   problem.Reporter
	forget   func(problem.List)

	config *guiconfig.Config
	slots  []*slot
	// dismissed are the entries whose plugins the user has closed.
	dismissed []*guiconfig.Plugin
	// faults holds what was reported of each entry, to be forgotten when that is edited.
	faults map[*guiconfig.Plugin]problem.List
}

// slot is a running plugin.
type slot struct {
	entry    *guiconfig.Plugin
	instance *host.Instance
	// card is nil if the plugin shows nothing.
	card *widgets.Card
	// cardFaults were reported as the card was made.
	cardFaults problem.List
}

// Outcome names the plugins that a new configuration affected.
type Outcome struct {
	Added, Removed, Changed, Refused []string
}

// New returns a loader with no plugins. It calls forget with reported problems that no longer hold.
func New(registry *Registry, hub *host.Hub, dock *widgets.Dock, report problem.Reporter, forget func(problem.List)) *Loader {
	l := &Loader{registry: registry, hub: hub, dock: dock, report: report, forget: forget, config: &guiconfig.Config{}}
	l.faults = map[*guiconfig.Plugin]problem.List{}
	hub.OnPanic = func(failed *host.Instance) { l.remove(func(s *slot) bool { return s.instance == failed }) }
	return l
}

// Apply makes the difference between the last configuration and this one. Plugins
// whose parameters are unchanged keep their state.
func (l *Loader) Apply(config *guiconfig.Config) Outcome {
	change := guiconfig.Diff(l.config, config)
	l.config = config
	l.reviveDoubles(&change)
	l.forgetMended(change)
	var outcome Outcome
	for _, entry := range change.Removed {
		if l.remove(holding(entry)) {
			outcome.Removed = append(outcome.Removed, entry.Filename)
		}
	}
	fresh := change.Added
	var restarted []*guiconfig.Plugin
	for _, pair := range change.Restarted {
		l.remove(holding(pair.Before))
		restarted = append(restarted, pair.After)
	}
	for _, pair := range change.Kept {
		if s := l.find(holding(pair.Before)); s != nil {
			s.entry = pair.After
		} else if at := slices.Index(l.dismissed, pair.Before); at >= 0 {
			l.dismissed[at] = pair.After
		}
	}
	for _, pair := range change.Rearranged {
		if s := l.find(holding(pair.Before)); s != nil {
			s.entry = pair.After
			l.frame(s)
			outcome.Changed = append(outcome.Changed, pair.After.Filename)
		} else {
			fresh = append(fresh, pair.After)
		}
	}
	l.startAll(fresh, restarted, &outcome)
	l.arrange()
	return outcome
}

// reviveDoubles has an entry that was refused as a second of its kind tried afresh, once another of that kind goes.
func (l *Loader) reviveDoubles(change *guiconfig.Change) {
	change.Kept = slices.DeleteFunc(change.Kept, func(pair guiconfig.Pair) bool {
		revived := l.find(holding(pair.Before)) == nil && len(l.faults[pair.Before]) > 0 && !slices.Contains(l.dismissed, pair.Before) &&
			slices.ContainsFunc(change.Removed, func(gone *guiconfig.Plugin) bool { return gone.Filename == pair.After.Filename })
		if revived {
			change.Added = append(change.Added, pair.After)
		}
		return revived
	})
}

// forgetMended keeps the faults of the entries that will not be started afresh.
func (l *Loader) forgetMended(change guiconfig.Change) {
	standing := map[*guiconfig.Plugin]problem.List{}
	for _, pair := range change.Kept {
		standing[pair.After] = l.faults[pair.Before]
		delete(l.faults, pair.Before)
	}
	for _, pair := range change.Rearranged {
		if l.find(holding(pair.Before)) != nil {
			standing[pair.After] = l.faults[pair.Before]
			delete(l.faults, pair.Before)
		}
	}
	for _, mended := range l.faults {
		l.forget(mended)
	}
	l.faults = standing
}

func (l *Loader) reporterOf(entry *guiconfig.Plugin) problem.Reporter {
	return func(p problem.Problem) {
		l.faults[entry] = append(l.faults[entry], p)
		l.report(p)
	}
}

// startAll goes in the order of the configuration.
func (l *Loader) startAll(fresh, restarted []*guiconfig.Plugin, outcome *Outcome) {
	for _, entry := range l.config.Plugins {
		switch isFresh := slices.Contains(fresh, entry); {
		case !isFresh && !slices.Contains(restarted, entry):
		case !l.start(entry):
			outcome.Refused = append(outcome.Refused, entry.Filename)
		case isFresh:
			outcome.Added = append(outcome.Added, entry.Filename)
		default:
			outcome.Changed = append(outcome.Changed, entry.Filename)
		}
	}
}

func (l *Loader) start(entry *guiconfig.Plugin) bool {
	report := l.reporterOf(entry)
	definition, err := l.registry.Open(entry.Filename, entry.Name)
	if err != nil {
		report.All(problem.From(err, entry.Element.Place()))
		return false
	}
	if other := l.find(running(definition)); other != nil && !definition.Many {
		if slices.Contains(l.config.Plugins, other.entry) {
			report(entry.Element.Place().Warningf("GUI plugin %q not loaded again: there can be only one", entry.Filename))
			return false
		}
		l.remove(running(definition)) // The configuration's takes the place of one from the menu.
	}
	instance := l.hub.Load(definition, entry.Element, report)
	switch {
	case instance == nil:
		return false
	case entry.Card.DeleteLater:
		instance.Close()
	default:
		s := &slot{entry: entry, instance: instance}
		l.slots = append(l.slots, s)
		l.frame(s)
	}
	return true
}

// Has reports whether a plugin is running.
func (l *Loader) Has(definition plugin.Definition) bool { return l.find(running(definition)) != nil }

// Add starts a plugin at the user's wish. One that the configuration lists comes
// back as it says there; any other is docked, with its default parameters.
func (l *Loader) Add(definition plugin.Definition) {
	entry := &guiconfig.Plugin{Filename: definition.Filename, Card: guiconfig.DefaultCard()}
	for _, listed := range l.config.Plugins {
		if listed.Filename == definition.Filename && listed.Card.Visible && !listed.Card.DeleteLater && l.find(holding(listed)) == nil {
			entry = listed
			break
		}
	}
	l.start(entry)
	l.arrange()
	if s := l.find(holding(entry)); s != nil {
		l.dock.MakeRoom(s.card)
	}
}

// Remove stops a plugin at the user's wish.
func (l *Loader) Remove(definition plugin.Definition) { l.dismiss(running(definition)) }

// Show starts a plugin unless it runs, and opens its card. It reports whether there was nothing to do.
func (l *Loader) Show(definition plugin.Definition) (wasShown bool) {
	wasShown = l.Has(definition)
	if !wasShown {
		l.Add(definition)
	}
	if s := l.find(running(definition)); s != nil && s.card != nil && s.card.Options().Collapsed {
		s.card.SetCollapsed(false)
		return false
	}
	return wasShown
}

func (l *Loader) dismiss(which func(*slot) bool) {
	if s := l.find(which); s != nil && slices.Contains(l.config.Plugins, s.entry) && !slices.Contains(l.dismissed, s.entry) {
		l.dismissed = append(l.dismissed, s.entry)
	}
	l.remove(which)
}

func (l *Loader) remove(which func(*slot) bool) (found bool) {
	s := l.find(which)
	if s == nil {
		return false
	}
	l.slots = slices.DeleteFunc(l.slots, func(other *slot) bool { return other == s })
	s.instance.Close()
	l.forget(s.cardFaults)
	l.arrange()
	return true
}

func (l *Loader) find(which func(*slot) bool) *slot {
	if at := slices.IndexFunc(l.slots, which); at >= 0 {
		return l.slots[at]
	}
	return nil
}

func holding(entry *guiconfig.Plugin) func(*slot) bool {
	return func(s *slot) bool { return s.entry == entry }
}

func running(definition plugin.Definition) func(*slot) bool {
	return func(s *slot) bool { return s.instance.Definition.Filename == definition.Filename }
}
