package host

import (
	"slices"
	"time"

	"github.com/pergola-sim/pergola/app/plugin"
	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/state"
)

// lookInterval spaces the updates of the replica. What changes meanwhile merges in the server.
const lookInterval = 30 * time.Millisecond

// replica is the UI thread's copy of the world, and what is selected in it.
type replica struct {
	store     ecs.Store
	following bool
	selection []ecs.Entity
}

// entities starts following the world when a plugin first looks at it.
func (h *Hub) entities() ecs.View {
	if !h.replica.following {
		h.replica.following = true
		go h.follow(h.world.Feed().Subscribe())
	}
	return h.replica.store.View()
}

func (h *Hub) follow(subscription *state.Subscription) {
	defer subscription.Close()
	for await(h.ctx, subscription.Ready()) {
		doAndWait(h.ctx, func() {
			if update := subscription.Take(); update != nil {
				h.update(update)
			}
		})
		await(h.ctx, time.After(lookInterval))
	}
}

func (h *Hub) update(update *state.Update) {
	store, selection := &h.replica.store, h.replica.selection
	// After a reset an id may mean something else, so the names must agree too.
	names := map[ecs.Entity]string{}
	if update.Delta.Whole {
		for _, e := range selection {
			names[e] = component.ScopedName(store, e)
		}
	}
	store.Apply(update.Delta)
	h.replica.selection = slices.DeleteFunc(slices.Clone(selection), func(e ecs.Entity) bool {
		if update.Delta.Whole {
			return !store.Exists(e) || component.ScopedName(store, e) != names[e]
		}
		return h.hasGone(e)
	})
	changed := len(h.replica.selection) != len(selection) || slices.ContainsFunc(selection, func(e ecs.Entity) bool {
		_, arrived := slices.BinarySearch(update.Delta.Created, e)
		return arrived
	})
	h.Emit(plugin.EntitiesChanged{Delta: update.Delta, SimTime: update.SimTime})
	if changed {
		h.Emit(plugin.SelectionChanged{})
	}
}

// hasGone is false for what the server has made and the replica has yet to hear of.
func (h *Hub) hasGone(e ecs.Entity) bool {
	view := h.entities()
	return !view.Exists(e) && e <= view.Newest()
}

func (s services) Entities() ecs.View { return s.instance.hub.entities() }

func (s services) Selection() []ecs.Entity {
	r := &s.instance.hub.replica
	return slices.DeleteFunc(slices.Clone(r.selection), func(e ecs.Entity) bool { return !r.store.Exists(e) })
}

func (s services) Select(entities ...ecs.Entity) { s.instance.hub.selectOnly(entities) }

func (h *Hub) selectOnly(entities []ecs.Entity) {
	var selection []ecs.Entity
	seen := map[ecs.Entity]bool{}
	for _, e := range entities {
		if !seen[e] && !h.hasGone(e) {
			seen[e], selection = true, append(selection, e)
		}
	}
	if !slices.Equal(selection, h.replica.selection) {
		h.replica.selection = selection
		h.Emit(plugin.SelectionChanged{})
	}
}
