package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/pergola-sim/pergola/server/resource"
)

// mediaExtensions mark a URI that is sought as a mesh is, and not as an include is.
var mediaExtensions = strings.Fields(".dae .stl .obj .mtl .gltf .glb .bvh .png .jpg .jpeg .tga .tif .tiff .dem .material")

func newResourceCommand() *cobra.Command {
	var from string
	resolve := &cobra.Command{
		Use:   "resolve [flags] URI",
		Short: "Show where a model or a mesh is sought, and print the path that is found",
		Long: "Search for a URI as loading a world would, without downloading. The places that are tried go to\n" +
			"standard error, and the path that is found to standard output. A URI that ends like a mesh or a\n" +
			"picture is sought as one, and any other as an <include>.",
		Example: `  pergola resource resolve model://cart
  pergola resource resolve --from worlds/yard.sdf package://arm/meshes/hand.stl`,
		Args: cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			return failed(resolveResource(args[0], from, command.OutOrStdout(), command.ErrOrStderr()))
		},
	}
	resolve.Flags().StringVar(&from, "from", "", "the `file` that holds the URI, near which it is also sought")
	command := &cobra.Command{
		Use:   "resource",
		Short: "Find models and meshes",
		Args:  cobra.NoArgs,
		RunE:  func(command *cobra.Command, _ []string) error { return command.Help() },
	}
	command.AddCommand(resolve)
	return command
}

func resolveResource(uri, from string, stdout, stderr io.Writer) error {
	finder := resource.NewFinder(os.Getenv)
	find, places := finder.Model, finder.ModelPlaces
	if slices.Contains(mediaExtensions, strings.ToLower(path.Ext(uri))) {
		find, places = finder.File, finder.FilePlaces
	}
	found, err := find(uri, from)
	for _, place := range places(uri, from) {
		if place.Path == found {
			fmt.Fprintf(stderr, "found  %s (%s)\n", absolute(place.Path), place.Reason)
			break
		}
		fmt.Fprintf(stderr, "tried  %s (%s)\n", absolute(place.Path), place.Reason)
	}
	if err != nil {
		return err
	}
	if _, warning, isStandIn := finder.StandIn(found); isStandIn {
		return errors.New(warning) // it is built in, so there is no path to print
	}
	_, err = fmt.Fprintln(stdout, absolute(found))
	return err
}

func absolute(name string) string {
	if full, err := filepath.Abs(name); err == nil {
		return full
	}
	return name
}
