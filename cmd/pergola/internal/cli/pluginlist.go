package cli

import (
	"fmt"
	"io"
	"os"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/pergola-sim/pergola/server"
	"github.com/pergola-sim/pergola/server/library"
)

func newPluginListCommand(graphics Graphics) *cobra.Command {
	return &cobra.Command{
		Use:   "list",
		Short: "Show each plugin, where it was found and what it hides",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			registry := server.NewRegistry(os.Getenv, nil)
			if graphics.RegisterRenderer != nil {
				graphics.RegisterRenderer(registry)
			}
			listings := registry.Catalog()
			if graphics.ListPlugins != nil {
				listings = append(listings, graphics.ListPlugins())
			}
			table := tabwriter.NewWriter(command.OutOrStdout(), 0, 0, 2, ' ', 0)
			for i, listing := range listings {
				if i > 0 {
					fmt.Fprintln(table)
				}
				printListing(table, listing)
			}
			return failed(table.Flush())
		},
	}
}

func printListing(table io.Writer, listing library.Listing) {
	fmt.Fprintf(table, "%s%ss, sought in: %s\n", strings.ToUpper(listing.Kind[:1]), listing.Kind[1:], strings.Join(listing.Places, ", "))
	for _, entry := range listing.Entries {
		var lines []string
		if entry.Place != "" {
			lines = append(lines, entry.Place)
		}
		for _, hidden := range entry.Hides {
			lines = append(lines, "hides "+hidden)
		}
		for _, skipped := range entry.Skipped {
			lines = append(lines, "not loaded: "+skipped.Message)
		}
		fmt.Fprintf(table, "  %s\t%s\n", entry.Name, strings.Join(lines, "\n\t"))
	}
}
