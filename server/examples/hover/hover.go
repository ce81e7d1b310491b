// Package hover is a system that holds a model in the air.
package hover

import (
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/server/system"
)

// Register offers the system.
func Register(registry *system.Registry) {
	registry.AddSystem(system.Definition{Filename: "hover", New: func() system.System { return &lift{Height: 1} }})
}

type lift struct {
	Height float64 `sdf:"height,positive"`
	model  system.Model
}

func (l *lift) Configure(setup *system.Setup) (err error) {
	if l.model, err = setup.Model(); err != nil {
		return err
	}
	return setup.Params.Decode(l)
}

// PreUpdate bears the weight, and adds a spring and a damper.
func (l *lift) PreUpdate(_ system.Step, store *ecs.Store) {
	link := l.model.CanonicalLink(store)
	up := 9.8 + 16*(l.Height-link.Pose(store).Position.Z) - 8*link.Velocity(store).Linear.Z
	link.AddForce(store, spatial.V(0, 0, link.Mass(store)*up))
}
