package cli

import "github.com/spf13/cobra"

// Cobra would otherwise refuse to run when it is started by a double click.
func init() { cobra.MousetrapHelpText = "" }
