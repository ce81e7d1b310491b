// Package levels reads a world's performers and levels, and holds the PerformerDetector system.
//
// Every level stays loaded, as in Gazebo when it runs without --levels.
package levels

import (
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/server/system"
	"github.com/pergola-sim/pergola/server/systems/internal/performer"
	"github.com/pergola-sim/pergola/server/systems/internal/port"
)

// Register offers the systems under Gazebo's names.
func Register(registry *system.Registry) {
	// Gazebo keeps these in a <plugin> that names no real library.
	registry.AddSystem(system.Definition{Filename: "dummy", Name: "gz::sim", New: func() system.System { return &cast{} }})
	registry.AddSystem(system.Definition{
		Filename: "gz-sim-performer-detector-system",
		Name:     "gz::sim::systems::PerformerDetector",
		New:      func() system.System { return &detector{} },
	})
}

// cast marks the world's performers.
type cast struct{}

func (cast) Configure(setup *system.Setup) error {
	store, params, world := setup.Entities, setup.Params, setup.World()
	for _, role := range params.Children("performer") {
		size := performer.ReadBox(role)
		model, err := world.Model(store, role.String("ref", ""))
		for _, p := range problem.From(err, role.Place("ref")) {
			p.Severity = problem.Warning
			params.Report(p)
		}
		performer.Size.Set(store, model.Entity, size)
	}
	if params.Skip("level"); params.Has("level") {
		params.Report(params.Place("level").Notef("every <level> stays in the world, as in Gazebo without --levels"))
	}
	port.Serve(setup, "plugin", "/world/"+setup.WorldName+"/level/set_performer", func(name *msgs.StringMsg) *msgs.Boolean {
		model, err := world.Model(store, name.GetData())
		if err != nil {
			setup.Report(problem.Place{}.Warningf("there is no model %q to make a performer", name.GetData()))
		} else if !performer.Size.Has(store, model.Entity) {
			performer.Size.Set(store, model.Entity, spatial.V(2, 2, 2))
		}
		return &msgs.Boolean{Data: err == nil}
	})
	return nil
}
