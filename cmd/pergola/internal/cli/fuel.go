package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
	"strings"
	"sync"

	"github.com/spf13/cobra"

	"github.com/pergola-sim/pergola/server/fuel"
	"github.com/pergola-sim/pergola/server/problem"
)

func newFuelCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "fuel",
		Short: "Download and list the models and worlds on Fuel",
		Long: "Download and list the models and worlds on Fuel. The cache, ~/.gz/fuel or GZ_FUEL_CACHE_PATH,\n" +
			"is shared with Gazebo. Other servers and private tokens go in ~/.gz/fuel/config.yaml.",
		Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error { return errors.New("say what to do: download or list") },
	}
	command.AddCommand(newFuelDownloadCommand(), newFuelListCommand())
	return command
}

func newFuelClient(command *cobra.Command, level verbosity) *fuel.Client {
	stderr := command.ErrOrStderr()
	return fuel.NewClient(fuel.Options{Download: true, Progress: downloadMeter(stderr), Report: level.printer(stderr)})
}

// kindsOf returns what a --type flag asks for.
func kindsOf(flag string, unset ...fuel.Kind) ([]fuel.Kind, error) {
	switch kind := fuel.Kind(strings.TrimSuffix(flag, "s") + "s"); {
	case flag == "":
		return unset, nil
	case kind == fuel.Models || kind == fuel.Worlds:
		return []fuel.Kind{kind}, nil
	}
	return nil, fmt.Errorf("--type is %q; give model or world", flag)
}

func newFuelDownloadCommand() *cobra.Command {
	var texts []string
	var kind string
	var level verbosity
	command := &cobra.Command{
		Use:   "download [flags] URL...",
		Short: "Put models, worlds or whole collections in the cache, and print where they are",
		Long: "Put models, worlds or whole collections in the cache, with what they depend on, and print where they are.\n" +
			"For a URL with no version the server is asked for its newest.",
		Example: `  pergola fuel download 'https://fuel.gazebosim.org/1.0/OpenRobotics/models/Construction Cone'
  pergola fuel download -t model https://fuel.gazebosim.org/1.0/OWNER/collections/NAME`,
		RunE: func(command *cobra.Command, args []string) error {
			kinds, err := kindsOf(kind, fuel.Models, fuel.Worlds)
			if err != nil {
				return err
			}
			var urls []fuel.URL
			for _, text := range slices.Concat(texts, args) {
				u, err := fuel.ParseURL(text)
				if err != nil {
					return err
				}
				urls = append(urls, u)
			}
			if len(urls) == 0 {
				return errors.New("give the URL of a model, a world or a collection")
			}
			return failed(download(command, newFuelClient(command, level), urls, kinds))
		},
	}
	command.Flags().StringArrayVarP(&texts, "url", "u", nil, "a `URL`, given as Gazebo's tool takes it")
	command.Flags().StringVarP(&kind, "type", "t", "", "take only one `TYPE`, model or world, from a collection")
	level.addFlag(command)
	return command
}

func download(command *cobra.Command, client *fuel.Client, urls []fuel.URL, kinds []fuel.Kind) error {
	ctx := command.Context()
	urls, err := expandCollections(ctx, client, urls, kinds)
	if err != nil {
		return err
	}
	paths, failures := make([]string, len(urls)), make([]error, len(urls))
	var downloads sync.WaitGroup
	for i, u := range urls {
		downloads.Go(func() { paths[i], failures[i] = client.Update(ctx, u) })
	}
	downloads.Wait()
	var problems problem.List
	for i, path := range paths {
		if failures[i] != nil {
			problems.Add(problem.From(failures[i], problem.Place{})...)
		}
		if path != "" {
			fmt.Fprintln(command.OutOrStdout(), path)
		}
	}
	return problems.Err()
}

func expandCollections(ctx context.Context, client *fuel.Client, urls []fuel.URL, kinds []fuel.Kind) ([]fuel.URL, error) {
	var expanded []fuel.URL
	for _, u := range urls {
		if u.Kind != fuel.Collections {
			expanded = append(expanded, u)
			continue
		}
		before := len(expanded)
		for _, kind := range kinds {
			for listing, err := range client.List(ctx, fuel.Query{Server: u.Server, Owner: u.Owner, Collection: u.Name, Kind: kind}) {
				if err != nil {
					return nil, err
				}
				expanded = append(expanded, listing.URL)
			}
		}
		if len(expanded) == before {
			return nil, fmt.Errorf("the collection %s holds nothing to download", u)
		}
	}
	return expanded, nil
}

func newFuelListCommand() *cobra.Command {
	var query fuel.Query
	var kind string
	var cached bool
	var level verbosity
	command := &cobra.Command{
		Use:   "list [flags] [WORD...]",
		Short: "Print the URLs of the models or worlds on a server, or in the cache",
		Example: `  pergola fuel list -o OpenRobotics table
  pergola fuel list -t world
  pergola fuel list --cached`,
		RunE: func(command *cobra.Command, words []string) error {
			kinds, err := kindsOf(kind, fuel.Models)
			if err != nil {
				return err
			}
			query.Kind, query.Search = kinds[0], strings.Join(words, " ")
			client := newFuelClient(command, level)
			if cached {
				return failed(printListings(command.OutOrStdout(), cachedListings(client, query)))
			}
			return failed(printListings(command.OutOrStdout(), client.List(command.Context(), query)))
		},
	}
	flags := command.Flags()
	flags.StringVarP(&kind, "type", "t", "", "list one `TYPE`: model, which is the default, or world")
	flags.StringVarP(&query.Owner, "owner", "o", "", "list only those of `OWNER`")
	flags.StringVarP(&query.Server, "url", "u", "", "ask the server at `URL`, not the first of config.yaml or else "+fuel.DefaultServer)
	flags.BoolVar(&cached, "cached", false, "list the cache, and ask no server")
	flags.BoolP("raw", "r", true, "print one URL a line, as is always done")
	level.addFlag(command)
	return command
}

func cachedListings(client *fuel.Client, query fuel.Query) iter.Seq2[fuel.Listing, error] {
	return func(yield func(fuel.Listing, error) bool) {
		for _, listing := range client.ListCached(query.Kind) {
			u := listing.URL
			text := strings.ToLower(u.Title() + " " + listing.Description)
			lacksWord := slices.ContainsFunc(strings.Fields(strings.ToLower(query.Search)), func(word string) bool { return !strings.Contains(text, word) })
			if lacksWord || query.Owner != "" && !strings.EqualFold(query.Owner, u.Owner) || !strings.HasPrefix(u.Server+"/", query.Server) {
				continue
			}
			if !yield(listing, nil) {
				return
			}
		}
	}
}

func printListings(out io.Writer, listings iter.Seq2[fuel.Listing, error]) error {
	for listing, err := range listings {
		if err != nil {
			return err
		}
		if _, err := fmt.Fprintln(out, listing.URL); err != nil {
			return err
		}
	}
	return nil
}
