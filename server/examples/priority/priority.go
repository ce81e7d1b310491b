// Package priority is a system that prints its label in each phase of the first step.
// Several of them show that <gz:system_priority> orders PreUpdate and Update.
package priority

import (
	"fmt"

	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/system"
)

// Register offers the system.
func Register(registry *system.Registry) {
	registry.AddSystem(system.Definition{Filename: "priority", New: func() system.System { return new(printer) }})
}

type printer struct {
	Label string `sdf:"label,required"`
}

func (p *printer) Configure(setup *system.Setup) error      { return setup.Params.Decode(p) }
func (p *printer) PreUpdate(step system.Step, _ *ecs.Store) { p.print(step, "PreUpdate") }
func (p *printer) Update(step system.Step, _ *ecs.Store)    { p.print(step, "Update") }

func (p *printer) print(step system.Step, phase string) {
	if step.Iterations == 1 && !step.Paused {
		fmt.Printf("%s: %s\n", phase, p.Label)
	}
}
