package cli

import (
	"github.com/spf13/cobra"

	"github.com/pergola-sim/pergola/server/problem"
)

// ignoredFlags has a warning for each of some flags that was given.
func ignoredFlags(command *cobra.Command, why string, names ...string) (warnings problem.List) {
	for _, name := range names {
		if command.Flags().Changed(name) {
			warnings.Add(problem.Place{}.Warningf("--%s is ignored: %s", name, why))
		}
	}
	return warnings
}
