package cli

import (
	"fmt"
	"runtime"
	"slices"

	"github.com/spf13/cobra"

	"github.com/pergola-sim/pergola/cmd/pergola/internal/plugintool"
)

func newPluginCommand(graphics Graphics) *cobra.Command {
	command := &cobra.Command{
		Use:   "plugin",
		Short: "Write, build and list plugins",
		Example: `  pergola plugin new hover
  pergola plugin build hover
  GZ_SIM_SYSTEM_PLUGIN_PATH=hover pergola sim -r hover/hover.sdf`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error { return command.Help() },
	}
	command.AddCommand(newPluginNewCommand(), newPluginBuildCommand(), newPluginListCommand(graphics), newPluginBundleCommand())
	return command
}

// withTool makes a command's action of one that needs Pergola's source.
func withTool(action func(*cobra.Command, []string, *plugintool.Tool) error) func(*cobra.Command, []string) error {
	return func(command *cobra.Command, args []string) error {
		tool, err := plugintool.Find(Version, command.ErrOrStderr())
		if err != nil {
			return failed(err)
		}
		return failed(action(command, args, tool))
	}
}

func completeFolders(*cobra.Command, []string, string) ([]cobra.Completion, cobra.ShellCompDirective) {
	return nil, cobra.ShellCompDirectiveFilterDirs
}

func newPluginNewCommand() *cobra.Command {
	kinds := plugintool.Kinds()
	kind := kinds[0]
	command := &cobra.Command{
		Use:   "new NAME",
		Short: "Write a working plugin, its test and a world into the folder NAME",
		Args:  cobra.ExactArgs(1),
		PreRunE: func(_ *cobra.Command, args []string) error {
			at := slices.IndexFunc(kinds, func(k plugintool.Kind) bool { return k.Name == kind.Name })
			if at < 0 {
				return fmt.Errorf("--kind is %q; give system, gui, sensor, physics or render", kind.Name)
			}
			kind = kinds[at]
			return plugintool.CheckName(args[0])
		},
		RunE: withTool(func(command *cobra.Command, args []string, tool *plugintool.Tool) error {
			if err := tool.New(args[0], kind); err != nil {
				return err
			}
			const next = "Wrote %[1]s. To build it and run its world:\n  pergola plugin build %[1]s\n  %[2]s=%[1]s pergola sim -r %[1]s/%[1]s.sdf\n"
			fmt.Fprintf(command.OutOrStdout(), next, args[0], kind.Variable)
			return nil
		}),
	}
	command.Flags().StringVar(&kind.Name, "kind", kind.Name, "the `KIND` of plugin: system, gui, sensor, physics or render")
	return command
}

func newPluginBuildCommand() *cobra.Command {
	return &cobra.Command{
		Use:               "build DIR...",
		Short:             "Build the plugin in DIR to DIR/libDIR.so, to match this program",
		Long:              "Build the plugin in DIR to DIR/libDIR.so, to match this program. It needs Go and a C compiler.\nThe first build takes a minute or more, and later ones seconds.",
		Args:              cobra.MinimumNArgs(1),
		ValidArgsFunction: completeFolders,
		RunE: withTool(func(command *cobra.Command, folders []string, tool *plugintool.Tool) error {
			for _, folder := range folders {
				path, err := tool.Build(command.Context(), folder)
				if err != nil {
					return err
				}
				fmt.Fprintln(command.OutOrStdout(), path)
			}
			return nil
		}),
	}
}

func newPluginBundleCommand() *cobra.Command {
	output, noGUI := "pergola-bundle", false
	if runtime.GOOS == "windows" {
		output += ".exe"
	}
	command := &cobra.Command{
		Use:               "bundle DIR...",
		Short:             "Build one program with the plugins compiled in",
		Args:              cobra.MinimumNArgs(1),
		ValidArgsFunction: completeFolders,
		RunE: withTool(func(command *cobra.Command, folders []string, tool *plugintool.Tool) error {
			if err := tool.Bundle(command.Context(), folders, output, noGUI); err != nil {
				return err
			}
			fmt.Fprintln(command.OutOrStdout(), output)
			return nil
		}),
	}
	command.Flags().StringVarP(&output, "output", "o", output, "write the program to `FILE`")
	command.Flags().BoolVar(&noGUI, "nogui", false, "leave out the window and the cameras, and with them the need for a C compiler")
	return command
}
