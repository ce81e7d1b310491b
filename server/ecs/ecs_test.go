package ecs_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/pergola-sim/pergola/server/ecs"
)

var (
	mass  = ecs.NewComponent[float64]("mass")
	label = ecs.NewComponent[string]("label")
)

func describe(s *ecs.Store) (lines []string) {
	for e := ecs.Entity(1); e <= s.View().Newest(); e++ {
		if s.Exists(e) {
			m, hasMass := mass.Get(s, e)
			lines = append(lines, fmt.Sprint(e, s.Parent(e), slices.Collect(s.Children(e)), m, hasMass, label.Of(s, e)))
		}
	}
	return lines
}

// Random edits are mirrored in a plain map, and in replicas that look at different rates.
func TestEditAndUnsetAllAreTrackedLikeSetAndUnset(t *testing.T) {
	level := ecs.NewComponent[int]("level")
	var store, replica ecs.Store
	first, second, gone := store.Create(ecs.None), store.Create(ecs.None), store.Create(ecs.None)
	store.Remove(gone)
	changes := store.View().Track()
	replica.Apply(changes.Take())

	*level.Edit(&store, second) += 2
	*level.Edit(&store, first) += 3
	*level.Edit(&store, second) += 5
	replica.Apply(changes.Take())
	if a, b := level.Of(&replica, first), level.Of(&replica, second); a != 3 || b != 7 || level.Edit(&store, gone) != nil {
		t.Errorf("the levels are %d and %d, want 3 and 7, and none for a removed entity", a, b)
	}
	level.UnsetAll(&store)
	replica.Apply(changes.Take())
	if level.Has(&replica, first) || level.Has(&replica, second) || *level.Edit(&store, first) != 0 {
		t.Error("a level is left")
	}
}

func TestReplicasFollowRandomEdits(t *testing.T) {
	for seed := range uint64(10) {
		random := rand.New(rand.NewPCG(seed, 0))
		var store ecs.Store
		var replicas [3]ecs.Store
		trackers := [...]*ecs.Tracker{store.View().Track(), store.View().Track(), replicas[0].View().Track()}
		masses := map[ecs.Entity]float64{}
		saved, savedMasses := store.View().Snapshot(), maps.Clone(masses)
		for step := range 1500 {
			e := ecs.Entity(random.Uint64N(uint64(store.View().Newest()) + 2))
			switch choice := random.IntN(300); {
			case choice < 100 && (e == ecs.None || store.Exists(e)):
				store.Create(e)
			case choice < 120:
				store.Create(ecs.None)
			case choice < 130:
				store.Remove(e)
			case choice < 230:
				mass.Set(&store, e, float64(step))
				masses[e] = float64(step)
			case choice < 260:
				mass.Unset(&store, e)
				delete(masses, e)
			case choice < 298:
				label.Set(&store, e, fmt.Sprint(step))
			case choice == 298:
				saved, savedMasses = store.View().Snapshot(), maps.Clone(masses)
			default:
				store.Apply(saved)
				masses = maps.Clone(savedMasses)
			}
			maps.DeleteFunc(masses, func(e ecs.Entity, _ float64) bool { return !store.Exists(e) })
			for i, every := range [...]int{1, 97, 150} {
				if step%every == 0 && trackers[i].Changed() {
					replicas[i].Apply(trackers[i].Take())
				}
				if step%every == 0 && step%10 == 0 && !slices.Equal(describe(&replicas[i]), describe(&store)) {
					t.Fatalf("seed %d, step %d: replica %d differs", seed, step, i)
				}
			}
		}
		var order []ecs.Entity
		for e := range mass.All(&store) {
			order = append(order, e)
		}
		if !maps.Equal(maps.Collect(mass.All(&store)), masses) || !slices.IsSorted(order) {
			t.Fatalf("seed %d: the store differs from a plain map, or is out of order", seed)
		}
	}
}

func TestDeltaHoldsOnlyWhatChanged(t *testing.T) {
	var store ecs.Store
	root := store.Create(ecs.None)
	kept, doomed := store.Create(root), store.Create(root)
	below := store.Create(doomed)
	mass.Set(&store, root, 1)
	tracker := store.View().Track(mass)
	if first := tracker.Take(); !first.Whole || len(first.Created) != 4 {
		t.Fatalf("the first delta is %+v", first)
	}
	label.Set(&store, kept, "not tracked")
	tracker.Mute(true)
	mass.Set(&store, root, 2)
	tracker.Mute(false)
	if tracker.Changed() {
		t.Error("a muted write, or one to another component, counts as a change")
	}
	mass.Set(&store, kept, 3)
	mass.Set(&store, below, 4)
	store.Remove(store.Create(root))
	store.Remove(doomed)
	delta := tracker.Take()
	changed := maps.Collect(mass.Changed(delta))
	if delta.Whole || len(delta.Created) != 0 || !slices.Equal(delta.Removed, []ecs.Entity{doomed, below}) ||
		!maps.Equal(changed, map[ecs.Entity]bool{kept: true}) {
		t.Errorf("the delta is %+v with the changes %v", delta, changed)
	}
}

func TestLoopsMayEditTheStore(t *testing.T) {
	var store ecs.Store
	root := store.Create(ecs.None)
	for range 200 {
		mass.Set(&store, store.Create(root), 1)
	}
	visited := 0
	for e := range mass.All(&store) {
		visited++
		mass.Unset(&store, e)
		store.Remove(e + 1)
	}
	for child := range store.Children(root) {
		store.Remove(child)
	}
	if visited != 100 || store.View().Len() != 1 {
		t.Errorf("visited %d entities and left %d, want 100 and 1", visited, store.View().Len())
	}
}

func TestCommandsComeAndGoWithoutAllocating(t *testing.T) {
	var store ecs.Store
	e := store.Create(ecs.None)
	store.View().Track().Skip()
	allocations := testing.AllocsPerRun(100, func() {
		mass.Set(&store, e, 1)
		for e := range mass.All(&store) {
			mass.Unset(&store, e)
		}
	})
	if allocations != 0 {
		t.Errorf("%v allocations", allocations)
	}
}

// The time to take one change should not depend on the size of the world.
func BenchmarkDeltaOfOneChange(b *testing.B) {
	for _, size := range []int{100, 100_000} {
		b.Run(fmt.Sprint(size, " entities"), func(b *testing.B) {
			var store ecs.Store
			for range size {
				mass.Set(&store, store.Create(ecs.None), 1)
			}
			tracker := store.View().Track()
			tracker.Skip()
			for b.Loop() {
				mass.Set(&store, 50, 2)
				tracker.Take()
			}
		})
	}
}
