// Package faulty holds a system for each phase, which panics in it.
package faulty

import (
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/system"
)

func Register(r *system.Registry) {
	for _, phase := range []string{"New", "Configure", "PreUpdate", "Update", "PostUpdate", "Close"} {
		r.AddSystem(system.Definition{Name: phase, New: func() system.System {
			plugin(phase).in("New")
			return plugin(phase)
		}})
	}
}

type plugin string

func (p plugin) in(phase string) {
	if string(p) == phase {
		panic("oops in " + phase)
	}
}

func (p plugin) Configure(*system.Setup) error     { p.in("Configure"); return nil }
func (p plugin) PreUpdate(system.Step, *ecs.Store) { p.in("PreUpdate") }
func (p plugin) Update(system.Step, *ecs.Store)    { p.in("Update") }
func (p plugin) PostUpdate(system.Step, ecs.View)  { p.in("PostUpdate") }
func (p plugin) Close()                            { p.in("Close") }
