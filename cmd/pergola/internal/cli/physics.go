package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/pergola-sim/pergola/server/physics"
	"github.com/pergola-sim/pergola/server/system"
)

// withPhysics has every server, with a window or without, offered the further physics engines.
func (g Graphics) withPhysics() Graphics {
	if g.RegisterPhysics == nil {
		return g
	}
	both := g
	both.RegisterRenderer = func(registry *system.Registry) {
		if g.RegisterPhysics(registry); g.RegisterRenderer != nil {
			g.RegisterRenderer(registry)
		}
	}
	both.OpenWindow = func(ctx context.Context, window Window) error {
		window.Server.Register = g.RegisterPhysics
		return g.OpenWindow(ctx, window)
	}
	return both
}

// tryPhysics fails if --physics-engine names one of the further engines and it cannot
// start. The run would otherwise go on with nothing moving, and end as a success.
func (g Graphics) tryPhysics(command *cobra.Command, _ []string) error {
	flag := command.Flags().Lookup("physics-engine")
	if flag == nil || !flag.Changed || g.RegisterPhysics == nil {
		return nil
	}
	var further system.Registry
	g.RegisterPhysics(&further)
	// The server tells of a name that nothing has.
	if newEngine, _ := further.PhysicsEngine(flag.Value.String()); newEngine != nil {
		engine, err := newEngine(physics.Options{})
		if err != nil {
			return failed(err)
		}
		engine.Close()
	}
	return nil
}
