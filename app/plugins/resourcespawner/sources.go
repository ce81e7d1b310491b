package resourcespawner

import (
	"cmp"
	"context"
	"iter"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pergola-sim/pergola/server/fuel"
	"github.com/pergola-sim/pergola/server/resource"
	"github.com/pergola-sim/pergola/server/xmlfile"
)

// model is something that can be placed.
type model struct {
	name, detail string
	// uri is what Spawn is given.
	uri string
	// folder is where its files are, or empty if they are yet to be downloaded.
	folder string
}

// source is a place to browse. Its list runs off the UI thread.
type source struct {
	title string
	// whenEmpty says what to do about having no models at all.
	whenEmpty string
	list      func(ctx context.Context, search string) iter.Seq2[model, error]
}

func localSource(folders []string) source {
	return source{
		title:     "Local models",
		whenEmpty: "Add the folders that hold your models to GZ_SIM_RESOURCE_PATH.",
		list: func(_ context.Context, search string) iter.Seq2[model, error] {
			var models []model
			for _, folder := range folders {
				models = append(models, modelsIn(folder)...)
			}
			return matching(models, search)
		},
	}
}

// modelsIn finds the model folders and URDF files right inside a folder, which may be a model itself.
func modelsIn(folder string) (models []model) {
	entries, _ := os.ReadDir(folder) // Search paths often name folders that are not there.
	paths := []string{folder}
	for _, entry := range entries {
		paths = append(paths, filepath.Join(folder, entry.Name()))
	}
	for _, path := range paths {
		found := model{name: filepath.Base(path), detail: filepath.Dir(path), uri: path, folder: path}
		if manifest := resource.Manifest(path); manifest != "" {
			if document, err := xmlfile.Read(manifest); err == nil { // Placing the model reports a fault.
				found.name = cmp.Or(document.Roots()[0].Child("name").Text(), found.name)
			}
		} else if !strings.EqualFold(filepath.Ext(path), ".urdf") {
			continue
		}
		models = append(models, found)
	}
	return models
}

func cacheSource(client *fuel.Client) source {
	return source{
		title:     "Downloaded from Fuel",
		whenEmpty: "Models from Fuel are kept here once they have been used.",
		list: func(_ context.Context, search string) iter.Seq2[model, error] {
			var models []model
			for _, listing := range client.ListCached(fuel.Models) {
				models = append(models, listed(listing))
			}
			return matching(models, search)
		},
	}
}

func serverSource(client *fuel.Client, server string) source {
	title := server
	if address, err := url.Parse(server); err == nil {
		title = address.Host
	}
	return source{
		title:     title,
		whenEmpty: "The server has none.",
		list: func(ctx context.Context, search string) iter.Seq2[model, error] {
			return func(yield func(model, error) bool) {
				for listing, err := range client.List(ctx, fuel.Query{Server: server, Search: search}) {
					if !yield(listed(listing), err) {
						return
					}
				}
			}
		},
	}
}

func listed(listing fuel.Listing) model {
	return model{name: listing.URL.Title(), detail: listing.URL.Owner, uri: listing.URL.String(), folder: listing.Path}
}

// matching returns, by name and once each, the models whose name or whose owner or
// folder has every word of a search.
func matching(models []model, search string) iter.Seq2[model, error] {
	slices.SortFunc(models, func(a, b model) int {
		return cmp.Or(cmp.Compare(strings.ToLower(a.name), strings.ToLower(b.name)), cmp.Compare(a.uri, b.uri))
	})
	words := strings.Fields(strings.ToLower(search))
	return func(yield func(model, error) bool) {
		for _, m := range slices.Compact(models) {
			text := strings.ToLower(m.name + " " + filepath.Base(m.detail))
			if !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(text, word) }) && !yield(m, nil) {
				return
			}
		}
	}
}
