// Package resourcespawner is the ResourceSpawner plugin, which browses models on
// this machine, in the Fuel cache and on Fuel servers, for the Spawn plugin to place.
//
// Local models are those in the folders of GZ_SIM_RESOURCE_PATH and SDF_PATH, and
// of each local_path parameter. No server is asked until the user chooses it.
package resourcespawner

import (
	"context"
	"errors"
	"path/filepath"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/widget"

	"github.com/pergola-sim/pergola/app/plugin"
	"github.com/pergola-sim/pergola/app/plugins/internal/palette"
	"github.com/pergola-sim/pergola/server/fuel"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/xmlfile"
	"github.com/pergola-sim/pergola/widgets"
	"github.com/pergola-sim/pergola/widgets/icon"
)

const (
	// typingPause is how long after a key the search begins.
	typingPause = 250 * time.Millisecond
	// batchSize is how many more models are listed when the last comes into sight.
	batchSize = 60
)

// Register offers the plugin.
func Register(registry *plugin.Registry) {
	registry.Add(plugin.Definition{
		Filename: "ResourceSpawner", Title: "Resource spawner", Summary: "Browse and insert models", Group: plugin.EditGroup,
		Size: fyne.NewSize(320, 480), Load: load,
	})
}

type browser struct {
	host       plugin.Host
	sources    []source
	models     []model
	thumbnails *thumbnails
	// placing is the URI that Spawn is busy with.
	placing string

	// stop ends the listing that fills models, and wanted asks it for more.
	stop   context.CancelFunc
	wanted chan struct{}

	picker      *widget.Select
	search      *widget.Entry
	list        *widget.List
	placeholder *widgets.Placeholder
}

func load(host plugin.Host, parameters *xmlfile.Reader) (fyne.CanvasObject, error) {
	b := &browser{host: host, stop: func() {}}
	b.sources = []source{localSource(localFolders(host, parameters)), cacheSource(host.Fuel())}
	for _, server := range host.Fuel().Servers() {
		b.sources = append(b.sources, serverSource(host.Fuel(), server))
	}
	content := b.build()
	b.thumbnails = newThumbnails(host, b.list.Refresh)
	b.picker.SetSelectedIndex(0)
	plugin.On(host, func(spawning plugin.Spawning) {
		b.placing = spawning.Request.URI
		b.list.Refresh()
	})
	host.OnClose(func() { b.stop() })
	return content, nil
}

func localFolders(host plugin.Host, parameters *xmlfile.Reader) (folders []string) {
	for _, list := range append(parameters.Strings("local_path"), host.Getenv("GZ_SIM_RESOURCE_PATH"), host.Getenv("SDF_PATH")) {
		for _, folder := range filepath.SplitList(list) {
			if absolute, err := filepath.Abs(folder); err == nil && folder != "" {
				folders = append(folders, absolute)
			}
		}
	}
	return folders
}

func (b *browser) build() fyne.CanvasObject {
	b.picker = widget.NewSelect(nil, func(string) { b.browse(0) })
	for _, s := range b.sources {
		b.picker.Options = append(b.picker.Options, s.title)
	}
	b.search = widget.NewEntry()
	b.search.PlaceHolder, b.search.OnChanged = "Search", func(string) { b.browse(typingPause) }
	refresh := widgets.NewButton(icon.Refresh, "List the models again", func() { b.browse(0) })
	refresh.IconSize = 18

	b.list = widget.NewList(
		func() int { return len(b.models) },
		func() fyne.CanvasObject { return newRow(b.place) },
		b.showRow)
	b.list.HideSeparators = true
	b.placeholder = widgets.NewPlaceholder(icon.Box, widgets.Message{})
	top := container.NewVBox(container.NewBorder(nil, nil, nil, refresh, b.picker), b.search)
	return container.NewBorder(container.New(layout.NewCustomPaddedLayout(8, 2, 8, 8), top), nil, nil, nil, container.NewStack(b.list, b.placeholder))
}

func (b *browser) showRow(n widget.ListItemID, object fyne.CanvasObject) {
	if r, isRow := object.(*row); isRow {
		m := b.models[n]
		r.show(m, b.thumbnails.of(m.folder), m.uri == b.placing)
	}
	if n == len(b.models)-1 {
		select {
		case b.wanted <- struct{}{}:
		default:
		}
	}
}

func (b *browser) place(m model) {
	b.host.Window().Canvas().Unfocus() // The search box would keep Space.
	palette.Offer(b.host, plugin.SpawnRequested{URI: m.uri})
}

// browse lists the chosen source afresh, after a delay in which it may be overtaken.
func (b *browser) browse(delay time.Duration) {
	b.stop()
	ctx, stop := context.WithCancel(context.Background())
	wanted := make(chan struct{}, 1)
	b.list.ScrollToOffset(0)
	b.stop, b.wanted, b.models = stop, wanted, nil
	b.show(widgets.Message{Title: "Looking…"})

	from, search := b.sources[b.picker.SelectedIndex()], b.search.Text
	deliver := func(batch []model, err error) {
		b.host.Do(func() {
			if ctx.Err() == nil {
				b.add(batch, whyEmpty(from, search, err), err)
			}
		})
	}
	b.host.Go(func(context.Context) {
		select {
		case <-ctx.Done():
		case <-time.After(delay):
			inBatches(ctx, from, search, wanted, deliver)
		}
	})
}

// inBatches goes no further through a source than the user has looked.
func inBatches(ctx context.Context, from source, search string, wanted <-chan struct{}, deliver func([]model, error)) {
	var batch []model
	for m, err := range from.list(ctx, search) {
		if err != nil {
			deliver(batch, err)
			return
		}
		if batch = append(batch, m); len(batch) < batchSize {
			continue
		}
		deliver(batch, nil)
		batch = nil
		select {
		case <-ctx.Done():
			return
		case <-wanted:
		}
	}
	deliver(batch, nil)
}

func (b *browser) add(batch []model, whenEmpty widgets.Message, err error) {
	if b.models = append(b.models, batch...); err != nil && len(b.models) > 0 {
		b.host.Report(problem.Place{}.Errorf("the list of models is cut short: %v", err))
	}
	b.show(whenEmpty)
}

func (b *browser) show(whenEmpty widgets.Message) {
	b.placeholder.Hidden = len(b.models) > 0
	b.placeholder.SetMessage(whenEmpty)
	b.list.Refresh()
}

func whyEmpty(from source, search string, err error) widgets.Message {
	switch {
	case errors.Is(err, fuel.ErrOffline):
		return widgets.Message{Title: "Downloads are off", Body: "Start without --offline and PERGOLA_OFFLINE to browse this server."}
	case err != nil:
		return widgets.Message{Level: widgets.Warning, Title: "The models cannot be listed", Body: err.Error()}
	case search != "":
		return widgets.Message{Title: "No model matches “" + search + "”"}
	}
	return widgets.Message{Title: "No models", Body: from.whenEmpty}
}
