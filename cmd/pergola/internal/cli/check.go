package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/pergola-sim/pergola/server"
	"github.com/pergola-sim/pergola/server/problem"
)

func newCheckCommand(graphics Graphics) *cobra.Command {
	var strict, offline bool
	var level verbosity
	command := &cobra.Command{
		Use:   "check [flags] FILE...",
		Short: "Load worlds or models without stepping, and list their problems",
		Long: "Load worlds or models as `pergola sim` would, systems included, without stepping.\n" +
			"Each problem is printed as file:line: error: ... or file:line: warning: ...",
		Example: `  pergola check robot.sdf
  pergola check --strict worlds/*.sdf`,
		Args:              cobra.MinimumNArgs(1),
		ValidArgsFunction: completeWorlds,
		RunE: func(command *cobra.Command, files []string) error {
			found := &tally{}
			report := found.counting(level.printer(command.OutOrStdout()))
			for _, file := range files {
				if command.Context().Err() != nil {
					return failed(fmt.Errorf("interrupted before %s", file))
				}
				check(command.Context(), server.Config{
					File: file, Register: graphics.RegisterRenderer, Download: !offline, Progress: downloadMeter(command.ErrOrStderr()),
					Report: report,
				})
			}
			fmt.Fprintf(command.ErrOrStderr(), "%s checked: %s\n", plural(len(files), "file"), found)
			if found.hasErrors() || strict && !found.isEmpty() {
				return failed(ErrReported)
			}
			return nil
		},
	}
	command.Flags().BoolVar(&strict, "strict", false, "fail on warnings too")
	command.Flags().BoolVar(&offline, "offline", false, offlineUsage)
	level.addFlag(command)
	return command
}

func check(ctx context.Context, config server.Config) {
	file, report := config.File, config.Report
	if file == "" {
		report(problem.Place{}.Errorf("a file's name is empty"))
		return
	}
	srv, err := server.Load(ctx, config)
	if err != nil {
		report.All(problem.From(err, problem.Place{File: file}))
		return
	}
	srv.Close()
}

func plural(count int, noun string) string {
	if count == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", count, noun)
}
