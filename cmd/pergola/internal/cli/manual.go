package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/pergola-sim/pergola/cmd/pergola/internal/manpage"
)

// newManualCommand is for packaging/install.sh, so it is hidden.
func newManualCommand() *cobra.Command {
	return &cobra.Command{
		Use:    "manual",
		Short:  "Print the manual page, in roff",
		Hidden: true,
		Args:   cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			_, err := fmt.Fprint(command.OutOrStdout(), manpage.Of(command.Root()))
			return failed(err)
		},
	}
}
