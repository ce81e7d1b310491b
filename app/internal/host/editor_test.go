package host_test

import (
	"slices"
	"testing"

	"fyne.io/fyne/v2"

	"github.com/pergola-sim/pergola/app/internal/plugintest"
	"github.com/pergola-sim/pergola/app/plugin"
	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/server/transport"
	"github.com/pergola-sim/pergola/server/xmlfile"
)

func TestAGestureIsOneStepAndEndsWithItsPlugin(t *testing.T) {
	f := plugintest.New(t, plugintest.Crate("a", 0))
	host, crate := f.Host(), f.Entity("a")
	untilAt := func(x float64, steps int) {
		t.Helper()
		f.Until("the crate", func() bool {
			return component.Pose.Of(host.Entities(), crate).Position.X == x && host.History().UndoSteps == steps && !f.Hub.IsEditing()
		})
	}
	drag := host.Begin("Move a")
	for x := range 1000 {
		drag.Preview(plugin.Move(crate, spatial.At(float64(x), 0, 0)))
	}
	drag.Commit()
	drag.Preview(plugin.Move(crate, spatial.At(5, 0, 0)))
	untilAt(999, 1)

	mover := f.Hub.Load(plugin.Definition{Filename: "Mover", Load: func(h plugin.Host, _ *xmlfile.Reader) (fyne.CanvasObject, error) {
		h.Begin("Move a").Preview(plugin.Move(crate, spatial.At(7, 0, 0)))
		return nil, nil
	}}, nil, f.Report)
	untilAt(7, 1)
	mover.Close()
	untilAt(999, 1)
	host.Undo()
	untilAt(0, 0)
	if history := host.History(); history != (plugin.History{Redo: "Move a", RedoSteps: 1}) || len(f.Problems) > 0 {
		t.Errorf("the history is %+v, with %v", history, f.Problems)
	}
}

func TestAResetKeepsTheEditsForRedoAndTheSelectionThatIsLeft(t *testing.T) {
	f := plugintest.New(t, plugintest.Crate("a", 0))
	host, crate := f.Host(), f.Entity("a")
	host.Try("Paste a", func(outcome plugin.Outcome) { host.Select(append(outcome.Created, crate)...) }, plugin.Copy(crate, spatial.At(3, 0, 0)))
	f.Until("the copy to be selected", func() bool { return len(host.Selection()) == 2 })

	reset := &msgs.WorldControl{Pause: true, Reset_: &msgs.WorldReset{All: true}}
	transport.CallAsync(host.Node(), "/world/test/control", reset, func(*msgs.Boolean, error) {})
	f.Until("the reset", func() bool { return slices.Equal(host.Selection(), []ecs.Entity{crate}) && len(f.Notices) == 1 })
	host.Redo()
	if at := component.Pose.Of(host.Entities(), f.Entity("a_0")).Position; at.X != 3 {
		t.Errorf("the copy is back at %v", at)
	}
}

func TestWithoutUserCommandsEditsAreRefusedWithTheReason(t *testing.T) {
	f := plugintest.New(t, `<gz:policies><include_server_config_plugins>false</include_server_config_plugins></gz:policies>
		<plugin filename="gz-sim-physics-system" name="gz::sim::systems::Physics"/>`)
	f.Host().Apply("Set gravity", plugin.SetGravity(spatial.Vec3{}))
	f.UntilReported("Set gravity: the UserCommands system is not running")
}
