package scene_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/pergola-sim/pergola/render/internal/scene"
	"github.com/pergola-sim/pergola/render/internal/stage"
	"github.com/pergola-sim/pergola/render/overlay"
	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/spatial"
)

// describe lists all that a picture of a scene depends on.
func describe(s *scene.Scene) (lines []string) {
	for _, v := range s.Visuals {
		lines = append(lines, fmt.Sprint(v.Entity, v.Bounds, v.Material.Diffuse, v.Material.Opacity, v.Overlay))
	}
	slices.Sort(lines)
	for _, l := range s.Lights {
		lines = append(lines, fmt.Sprint(l.Entity, l.Origin, l.Aim, l.Shines()))
	}
	return lines
}

// edit makes one random change to a random entity.
func edit(random *rand.Rand, world *stage.Stage) {
	var entities []ecs.Entity
	for e := range component.Pose.All(world) {
		if e != world.World {
			entities = append(entities, e)
		}
	}
	n := random.Float64
	pose := spatial.Pose{Position: spatial.V(n(), n(), n()), Rotation: spatial.RPY(n(), n(), n())}
	model := stage.Model(stage.Box(n(), n(), n()), pose, stage.Matte(stage.Grey(n())))
	if len(entities) < 10 {
		component.CreateModel(&world.Store, world.World, model)
		return
	}
	e, store := entities[random.IntN(len(entities))], &world.Store
	light := sdf.Light{Type: sdf.SpotLight, Pose: pose, Direction: pose.Position, On: n() < 0.5, Visualize: n() < 0.5, Intensity: 1}
	[...]func(){
		func() { component.CreateModel(store, e, model) },
		func() { component.CreateLight(store, e, &light) },
		func() { store.Remove(e) },
		func() { component.Pose.Set(store, e, pose) },
		func() { component.Geometry.Set(store, e, sdf.Geometry{Shape: sdf.Capsule, Radius: n(), Length: n()}) },
		func() { component.Geometry.Unset(store, e) },
		func() { component.Material.Set(store, e, stage.Matte(stage.Grey(n()))) },
		func() { component.Material.Unset(store, e) },
		func() { component.Visual.Set(store, e, component.VisualStyle{Transparency: n()}) },
		func() { component.Visual.Unset(store, e) },
		func() { component.Light.Set(store, e, light) },
		func() { component.Light.Unset(store, e) },
	}[random.IntN(12)]()
}

func TestFollowingDeltasEqualsStartingAfresh(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	world, followed := stage.New(), scene.New(scene.Options{})
	changes := world.View().Track()
	for step := range 400 {
		for range 1 + random.IntN(4) {
			edit(random, world)
		}
		before, version := describe(followed), followed.Version
		followed.Apply(changes.Take())
		fresh := scene.New(scene.Options{})
		fresh.Apply(world.View().Snapshot())
		got, want := describe(followed), describe(fresh)
		if !slices.Equal(got, want) {
			t.Fatalf("step %d: got\n%q\nwant\n%q", step, got, want)
		}
		if !slices.Equal(got, before) && followed.Version == version {
			t.Fatalf("step %d: the scene changed, and its version did not", step)
		}
		for _, v := range followed.Visuals {
			if miss := v.Bounds.Centre.Sub(component.WorldPose(world, v.Entity).Position).Length(); miss > 1e-5 {
				t.Fatalf("step %d: visual %d is %g m from its entity", step, v.Entity, miss)
			}
		}
	}
}

// BenchmarkOneMove should take the same time in a world of any size.
func BenchmarkOneMove(b *testing.B) {
	for _, count := range []int{100, 10000} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			world, s := stage.New(), scene.New(scene.Options{})
			var last stage.Prop
			for range count {
				last = world.Add(stage.Box(1, 1, 1), spatial.Identity(), stage.Matte(stage.Grey(1)))
			}
			changes := world.View().Track()
			s.Apply(changes.Take())
			for x := 0.0; b.Loop(); x++ {
				component.Pose.Set(&world.Store, last.Model, spatial.At(x, 0, 0))
				s.Apply(changes.Take())
			}
		})
	}
}

func TestOverlaysThatStandStillAskForNoPicture(t *testing.T) {
	world, s := stage.New(), scene.New(scene.Options{})
	prop := world.Add(stage.Box(1, 1, 1), spatial.Identity(), stage.Matte(stage.Grey(1)))
	tracker := world.View().Track()
	s.Apply(tracker.Take())
	layer := []overlay.Shape{{Form: overlay.Solid{Geometry: stage.Box(2, 2, 2)}, Entity: prop.Link}, {Form: overlay.Wireframe{}, Entity: prop.Model}}
	s.SetOverlays([][]overlay.Shape{layer})
	before := s.Version
	s.SetOverlays([][]overlay.Shape{layer})
	component.Name.Set(&world.Store, prop.Model, "renamed")
	if s.Apply(tracker.Take()); s.Version != before {
		t.Error("the same overlays changed the scene")
	}
	shadows, kept := s.ShadowVersion, s.Figures[0]
	s.SetOverlays([][]overlay.Shape{layer, {{Form: overlay.Solid{Geometry: stage.Box(1, 2, 3)}}}})
	if s.Version == before || s.ShadowVersion != shadows || s.Figures[0] != kept {
		t.Error("a new layer must change the picture, and neither the shadows nor the other layers")
	}
}
