package cli_test

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/pergola-sim/pergola/cmd/pergola/internal/cli"
	"github.com/pergola-sim/pergola/server/physics"
	"github.com/pergola-sim/pergola/server/physics/rigid"
	"github.com/pergola-sim/pergola/server/system"
)

func TestFurtherPhysicsEngines(t *testing.T) {
	t.Setenv("HOME", t.TempDir())
	graphics := cli.Graphics{
		RegisterPhysics: func(registry *system.Registry) {
			registry.AddPhysicsEngine(rigid.New, "spare")
			registry.AddPhysicsEngine(func(physics.Options) (physics.Engine, error) { return nil, errors.New("install it") }, "absent")
		},
		OpenWindow: func(_ context.Context, window cli.Window) error {
			var registry system.Registry
			window.Server.Register(&registry)
			_, err := registry.PhysicsEngine(window.Server.PhysicsEngine)
			return err
		},
	}
	for line, want := range map[string]struct {
		status int
		text   string
	}{
		"plugin list":                       {0, "spare"},
		"sim --physics-engine spare":        {0, ""},
		"sim --physics-engine absent":       {1, "install it"},
		"sim -s -r --physics-engine absent": {1, "install it"},
	} {
		var output strings.Builder
		status := cli.Main(t.Context(), strings.Fields(line), &output, &output, graphics)
		if status != want.status || !strings.Contains(output.String(), want.text) {
			t.Errorf("%s ends with %d and prints:\n%s\nwant %d and %q", line, status, &output, want.status, want.text)
		}
	}
}
