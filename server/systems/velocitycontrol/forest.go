package velocitycontrol

import (
	"slices"

	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/system"
)

// forest knows which link each link hangs from.
type forest struct {
	store   *ecs.Store
	parents map[ecs.Entity]ecs.Entity
}

func readForest(store *ecs.Store) forest {
	f := forest{store, map[ecs.Entity]ecs.Entity{}}
	for _, joint := range component.Joint.All(store) {
		if _, closesLoop := f.parents[joint.Child]; !closesLoop && joint.Type != sdf.Gearbox {
			f.parents[joint.Child] = joint.Parent
		}
	}
	return f
}

// root returns the first link of a link's tree, or no link if the tree is fixed in the world.
func (f forest) root(link ecs.Entity) system.Link {
	// The count ends a walk round a ring of joints.
	for range len(f.parents) {
		parent, hangs := f.parents[link]
		if !hangs {
			break
		}
		link = parent
	}
	for e := link; e != ecs.None; e = f.store.Parent(e) {
		if component.Static.Has(f.store, e) {
			return system.Link{}
		}
	}
	return system.Link{Entity: link}
}

// appendRoots appends those of the links in and below an entity, each once.
func (f forest) appendRoots(roots []system.Link, e ecs.Entity) []system.Link {
	if component.Link.Has(f.store, e) {
		if root := f.root(e); root.Entity != ecs.None && !slices.Contains(roots, root) {
			roots = append(roots, root)
		}
		return roots
	}
	for child := range f.store.Children(e) {
		roots = f.appendRoots(roots, child)
	}
	return roots
}
