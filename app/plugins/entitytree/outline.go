package entitytree

import (
	"github.com/pergola-sim/pergola/app/plugins/internal/entities"
	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/widgets/icon"
)

// entry is one entity of an outline, in which each is followed by its descendants.
type entry struct {
	entity             ecs.Entity
	name, kind         string
	icon               icon.Icon
	depth, descendants int
}

func changesOutline(delta *ecs.Delta) bool {
	for range component.Name.Changed(delta) {
		return true
	}
	return delta.Whole || len(delta.Created)+len(delta.Removed) > 0
}

func outlineOf(view ecs.View) []entry {
	outline := make([]entry, 0, view.Len())
	var add func(parent ecs.Entity, depth int)
	add = func(parent ecs.Entity, depth int) {
		for child := range view.Children(parent) {
			at := len(outline)
			kind, picture := entities.Describe(view, child)
			outline = append(outline, entry{entity: child, name: component.Name.Of(view, child), kind: kind, icon: picture, depth: depth})
			add(child, depth+1)
			outline[at].descendants = len(outline) - at - 1
		}
	}
	for world := range component.World.All(view) {
		add(world, 0)
	}
	return outline
}

// find returns the places of the entries to show, and of those among them that match. What
// holds a match is shown too, and so is what is inside one that the user has opened.
func find(outline []entry, matches func(string) bool, open map[ecs.Entity]bool) (shown, found []int) {
	var holders []int // of the entry at hand, outermost first
	var isOpen []bool // for each of them, whether it shows all its children
	listed := 0       // how many of them are in shown
	for n, e := range outline {
		holders, isOpen, listed = append(holders[:e.depth], n), isOpen[:e.depth], min(listed, e.depth)
		isMatch := matches(e.name + " " + e.kind)
		if isMatch {
			found = append(found, n)
		}
		inSight := isMatch || e.depth > 0 && isOpen[e.depth-1]
		if isOpen = append(isOpen, inSight && open[e.entity]); inSight {
			shown, listed = append(shown, holders[listed:]...), len(holders)
		}
	}
	return shown, found
}
