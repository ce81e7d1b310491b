package cli

import (
	"fmt"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/pergola-sim/pergola/cmd/pergola/internal/sdftext"
	"github.com/pergola-sim/pergola/server/fuel"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/resource"
)

// sdfLayoutFlags are Gazebo's flags for other ways to print the same values.
var sdfLayoutFlags = []string{"degrees", "expand-auto-inertials", "precision", "snap-to-degrees", "snap-tolerance"}

type sdfOptions struct {
	check, print, keepIncludes, offline bool
	verbosity                           verbosity
}

func newSDFCommand() *cobra.Command {
	o := &sdfOptions{}
	command := &cobra.Command{
		Use:   "sdf -k|-p [flags] FILE",
		Short: "Check a file or print it as SDF, with the flags of `gz sdf`",
		Long: "Check an SDF or URDF file, or print it as SDF 1.12. No system is loaded, and a mesh that is not found is\n" +
			"only a warning; `pergola check` is stricter. A file with errors ends with status 255.",
		Example: `  pergola sdf -k world.sdf
  pergola sdf -p robot.urdf > robot.sdf`,
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: completeWorlds,
		RunE:              func(command *cobra.Command, args []string) error { return o.run(command, args[0]) },
	}
	flags := command.Flags()
	flags.SortFlags = false
	flags.BoolVarP(&o.check, "check", "k", false, "print \"Valid.\" if the file has no errors")
	flags.BoolVarP(&o.print, "print", "p", false, "print the file as SDF, with its includes written out")
	flags.BoolVarP(&o.keepIncludes, "preserve-includes", "i", false, "let -p keep each <include>")
	flags.BoolVar(&o.offline, "offline", false, offlineUsage)
	o.verbosity.addFlag(command)
	for _, name := range sdfLayoutFlags {
		if slices.Contains(sdfLayoutFlags[:2], name) {
			flags.Bool(name, false, "")
		} else {
			flags.Float64(name, 0, "")
		}
		flags.Lookup(name).Hidden = true
	}
	command.MarkFlagsOneRequired("check", "print")
	command.MarkFlagsMutuallyExclusive("check", "print")
	return command
}

func (o *sdfOptions) run(command *cobra.Command, file string) error {
	report := o.verbosity.printer(command.ErrOrStderr())
	report.All(ignoredFlags(command, "values are printed as the file has them", sdfLayoutFlags...))
	client := fuel.NewClient(fuel.Options{Download: !o.offline, Getenv: os.Getenv, Progress: downloadMeter(command.ErrOrStderr()), Report: report})
	finder := resource.NewFinder(os.Getenv).WithFuel(command.Context(), client)
	text, problems := "Valid.\n", sdftext.Check(finder, file)
	if o.print && !problems.Has(problem.Error) {
		var more problem.List
		text, more = sdftext.Print(finder, file, o.keepIncludes)
		problems.Add(more...)
	}
	report.All(problems)
	if problems.Has(problem.Error) {
		return statusError(exitGazebo)
	}
	_, err := fmt.Fprint(command.OutOrStdout(), text)
	return failed(err)
}

// statusError ends the program with a status of its own, once the user has been told why.
type statusError int

func (e statusError) Error() string { return fmt.Sprintf("exit status %d", int(e)) }
