// Package counter is an example plugin that offers a variable to introspection.
// Run `pergola sim -r introspection`, and then the program in ../watcher.
package counter

import (
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/introspect"
	"github.com/pergola-sim/pergola/server/system"
)

// Register offers the plugin as libStepCounter.so.
func Register(registry *system.Registry) {
	registry.AddSystem(system.Definition{
		Filename: "libStepCounter.so",
		New:      func() system.System { return new(counter) },
	})
}

type counter struct{ steps int }

func (c *counter) Configure(setup *system.Setup) error {
	return introspect.Register(setup.Introspection, "data://my_plugin/counter", func() int { return c.steps })
}

func (c *counter) PreUpdate(step system.Step, _ *ecs.Store) {
	if !step.Paused {
		c.steps++
	}
}
