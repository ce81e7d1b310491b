// Package cli is the command line: flags, wiring and exit statuses.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/pergola-sim/pergola/server"
	"github.com/pergola-sim/pergola/server/library"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/system"
)

// Version is the program's version, as in FyneApp.toml.
const Version = "0.1.0"

const (
	exitFailure = 1
	exitUsage   = 2
)

// ErrReported ends the program with a failure that the user has already been told of.
var ErrReported = errors.New("failed")

// Graphics is what needs OpenGL or cgo, which this package does without.
type Graphics struct {
	// RegisterPhysics offers further physics engines to every server. It may be nil.
	RegisterPhysics func(*system.Registry)
	// RegisterRenderer offers the render engine to a server with no window. It may be nil.
	RegisterRenderer func(*system.Registry)
	// ListPlugins tells of the GUI plugins. It may be nil.
	ListPlugins func() library.Listing
	// OpenWindow returns when the window has closed.
	OpenWindow func(context.Context, Window) error
}

// Window says what the window should open.
type Window struct {
	Server server.Config
	// Remote shows a server in another process, in place of Server's world.
	Remote    bool
	GUIConfig string
	// RenderEngine is empty for the one that the configuration names.
	RenderEngine string
	// Drive runs the first world.
	Drive func(context.Context, *server.Server) error
}

// failureError marks an error as that of a run. Any other is wrong usage.
type failureError struct{ error }

func failed(err error) error {
	if err == nil {
		return nil
	}
	return failureError{err}
}

// Main runs the program and returns its exit status.
func Main(ctx context.Context, args []string, stdout, stderr io.Writer, graphics Graphics) int {
	if len(args) > 0 && args[0] == "gz" {
		return gz(ctx, args[1:], stdout, stderr, graphics)
	}
	root := newRootCommand(graphics.withPhysics())
	root.PersistentPreRunE = graphics.tryPhysics
	root.SetArgs(joinVerbosity(args))
	root.SetOut(stdout)
	root.SetErr(stderr)
	command, err := root.ExecuteContextC(ctx)
	var run failureError
	var status statusError
	switch {
	case err == nil:
		return 0
	case errors.As(err, &status):
		return int(status)
	case !errors.As(err, &run):
		fmt.Fprintf(stderr, "error: %v\nSee '%s --help'.\n", err, command.CommandPath())
		return exitUsage
	case !errors.Is(run.error, ErrReported):
		fmt.Fprintln(stderr, problem.From(run.error, problem.Place{}))
	}
	return exitFailure
}

func newRootCommand(graphics Graphics) *cobra.Command {
	options := simOptions{graphics: graphics}
	root := &cobra.Command{
		Use:   "pergola [FILE]",
		Short: "A robot simulator that opens Gazebo's worlds",
		Long: "Pergola is a robot simulator that opens the worlds, models and configuration of Gazebo Sim 9.\n" +
			"FILE is an SDF world or model, a URDF robot, or a built-in example. With none, an empty world opens.",
		Example: `  pergola                    open an empty world
  pergola demo               open a built-in example
  pergola robot.sdf          open a world or a model
  pergola sim -s -r demo     run without a window
  pergola check robot.sdf    list a file's problems`,
		Version:           Version,
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: completeWorlds,
		SilenceErrors:     true,
		SilenceUsage:      true,
		RunE:              func(command *cobra.Command, args []string) error { return failed(options.run(command, args)) },
	}
	root.SetVersionTemplate("Pergola {{.Version}}\n")
	options.verbosity.addFlag(root)
	root.AddCommand(newSimCommand(graphics), newCheckCommand(graphics))
	root.AddCommand(newTopicCommand(), newServiceCommand(), newModelCommand(), newLogCommand())
	root.AddCommand(newResourceCommand(), newPluginCommand(graphics))
	root.AddCommand(newFuelCommand(), newIntrospectCommand())
	root.AddCommand(newSDFCommand(), newManualCommand())
	return root
}

func completeWorlds(*cobra.Command, []string, string) ([]cobra.Completion, cobra.ShellCompDirective) {
	return []cobra.Completion{"sdf", "world", "urdf"}, cobra.ShellCompDirectiveFilterFileExt
}
