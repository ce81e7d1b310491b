package guiconfig

import (
	"reflect"
	"slices"

	"github.com/pergola-sim/pergola/server/xmlfile"
)

// Change is the difference between the plugins of two configurations. Each is in exactly one list.
type Change struct {
	// Kept plugins are as they were. Rearranged ones have the same parameters on
	// another card, and can keep their state too. Restarted ones have other parameters.
	Kept, Rearranged, Restarted []Pair
	Added, Removed              []*Plugin
}

// Pair is one plugin in two configurations.
type Pair struct{ Before, After *Plugin }

// Diff compares the plugins of two configurations, whatever their layout, comments and order.
func Diff(before, after *Config) Change {
	change := Change{Added: slices.Clone(after.Plugins), Removed: slices.Clone(before.Plugins)}
	// The closest matches go first, so that of several with one filename the right one is spared.
	change.Kept = change.pair(func(a, b *Plugin) bool { return sameParameters(a, b) && sameCard(a, b) })
	change.Rearranged = change.pair(sameParameters)
	change.Restarted = append(change.pair(sameCard), change.pair(func(_, _ *Plugin) bool { return true })...)
	return change
}

// pair takes out of Added and Removed the plugins that share a filename and match.
func (c *Change) pair(match func(before, after *Plugin) bool) []Pair {
	var pairs []Pair
	c.Added = slices.DeleteFunc(c.Added, func(after *Plugin) bool {
		i := slices.IndexFunc(c.Removed, func(before *Plugin) bool {
			return before.Filename == after.Filename && match(before, after)
		})
		if i >= 0 {
			pairs = append(pairs, Pair{c.Removed[i], after})
			c.Removed = slices.Delete(c.Removed, i, i+1)
		}
		return i >= 0
	})
	return pairs
}

func sameParameters(a, b *Plugin) bool {
	return slices.EqualFunc(a.parameters(), b.parameters(), (*xmlfile.Element).Equal)
}

func sameCard(a, b *Plugin) bool { return a.Name == b.Name && reflect.DeepEqual(a.Card, b.Card) }
