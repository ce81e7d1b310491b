// Package buoyancy holds Buoyancy, which floats the links of a world on the volumes
// of their collisions, and BuoyancyEngine, a bladder that a vehicle fills and empties.
package buoyancy

import (
	"cmp"
	"slices"

	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/server/system"
	"github.com/pergola-sim/pergola/server/systems/internal/port"
)

// Register offers the systems under Gazebo's names.
func Register(registry *system.Registry) {
	registry.AddSystem(system.Definition{
		Filename: "gz-sim-buoyancy-system",
		Name:     "gz::sim::systems::Buoyancy",
		New:      func() system.System { return &fluid{} },
	})
	registry.AddSystem(system.Definition{
		Filename: "gz-sim-buoyancy-engine-system",
		Name:     "gz::sim::systems::BuoyancyEngine",
		New:      func() system.System { return &bladder{} },
	})
}

const waterDensity = 1000

// fluid has no Reset: it holds only what it has read from the entities.
type fluid struct {
	world  system.World
	report problem.Reporter
	// density is that below the lowest of the layers, which are in order of height.
	density float64
	layers  []layer
	enabled []string

	edits  *ecs.Tracker
	floats []float
	hulls  map[sdf.Geometry]*hull
}

type layer struct {
	Floor   float64 `sdf:"above_depth,required"`
	Density float64 `sdf:",required,nonnegative"`
}

// float is a collision that displaces fluid.
type float struct {
	link      system.Link
	collision ecs.Entity
	hull      *hull
}

func (f *fluid) Configure(setup *system.Setup) error {
	params := setup.Params
	if f.world, f.report = setup.World(), setup.Report; setup.Entity != f.world.Entity {
		return problem.Place{}.Errorf("this system fills a world with fluid").Advise("move the <plugin> into the <world>, and list models in <enable>")
	}
	var settings struct {
		UniformFluidDensity *float64 `sdf:",nonnegative"`
		GradedBuoyancy      struct {
			DefaultDensity float64 `sdf:",nonnegative"`
			DensityChange  []layer
		}
		Enable []string
	}
	graded := &settings.GradedBuoyancy
	graded.DefaultDensity = waterDensity
	if err := params.Decode(&settings); err != nil {
		return err
	}
	f.density, f.layers, f.enabled = graded.DefaultDensity, graded.DensityChange, settings.Enable
	if settings.UniformFluidDensity != nil {
		f.density, f.layers = *settings.UniformFluidDensity, nil
		port.Inert(params, "beside <uniform_fluid_density>", "graded_buoyancy")
	}
	slices.SortStableFunc(f.layers, func(a, b layer) int { return cmp.Compare(a.Floor, b.Floor) })
	noteMissing(setup)
	f.edits = setup.Entities.View().Track(component.Geometry, component.Static, component.Name)
	f.survey(setup.Entities)
	return nil
}

// noteMissing gives only a note, as what <enable> names may be spawned later.
func noteMissing(setup *system.Setup) {
	for _, element := range setup.Params.Children("enable") {
		if name := element.String("", ""); component.Find(setup.Entities, setup.Entity, component.Name, name) == ecs.None {
			setup.Report(element.Element().Place().Notef("the world has no %q to float yet", name).
				Advise(`name a model, or a link as "model::link"`))
		}
	}
}

func (f *fluid) Close() {
	if f.edits != nil {
		f.edits.Close()
	}
}

// survey lists the floats afresh.
func (f *fluid) survey(store *ecs.Store) {
	f.edits.Skip()
	known := f.hulls
	f.floats, f.hulls = f.floats[:0], map[sdf.Geometry]*hull{}
	for collision := range component.Collision.All(store) {
		link, geometry := store.Parent(collision), component.Geometry.Of(store, collision)
		if !f.isEnabled(store, link) {
			continue
		}
		shape := cmp.Or(f.hulls[geometry], known[geometry])
		if shape == nil {
			if shape = newHull(geometry); shape.volume == 0 && geometry.Mesh != nil {
				f.report(component.Locate(store, collision, problem.Place{}.Warningf("the mesh is not closed, so it has no buoyancy").
					Advise("close its holes, or give the link a simple shape of the right volume")))
			}
		}
		if f.hulls[geometry] = shape; shape.volume > 0 {
			f.floats = append(f.floats, float{system.Link{Entity: link}, collision, shape})
		}
	}
}

func (f *fluid) isEnabled(store *ecs.Store, link ecs.Entity) bool {
	enabled := len(f.enabled) == 0
	for _, e := range component.Path(store, link) {
		if component.Static.Has(store, e) {
			return false
		}
		enabled = enabled || slices.Contains(f.enabled, component.ScopedName(store, e))
	}
	return enabled
}

func (f *fluid) PreUpdate(step system.Step, store *ecs.Store) {
	if step.Paused {
		return
	}
	if f.edits.Changed() {
		f.survey(store)
	}
	up := f.world.Gravity(store).Neg()
	for _, float := range f.floats {
		link := float.link.Pose(store)
		pose := link.Mul(component.LocalPose(store, float.collision))
		displaced := f.displacedBy(float.hull, pose)
		moment := pose.Rotation.Rotate(displaced.moment).AddScaled(pose.Position.Sub(link.Position), displaced.amount)
		component.AddWrench(store, float.link.Entity, spatial.Wrench{Force: up.Scale(displaced.amount), Torque: moment.Cross(up)})
	}
}

// displacedBy returns the mass of the fluid that a hull displaces, layer by layer.
func (f *fluid) displacedBy(h *hull, pose spatial.Pose) (mass bulk) {
	up := pose.Rotation.Inverse().Rotate(spatial.V(0, 0, 1))
	density := f.density
	for _, layer := range f.layers {
		mass.add(h.below(up, layer.Floor-pose.Position.Z), density-layer.Density)
		density = layer.Density
	}
	mass.add(h.whole(), density)
	return mass
}
