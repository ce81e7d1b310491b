// Package entitytree is the EntityTree plugin, which lists the world's entities.
package entitytree

import (
	"context"
	"fmt"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"github.com/pergola-sim/pergola/app/plugin"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/state"
	"github.com/pergola-sim/pergola/server/xmlfile"
	"github.com/pergola-sim/pergola/widgets"
	"github.com/pergola-sim/pergola/widgets/icon"
)

// lookInterval spaces the tree's reading of the feed. Most of what changes there
// is poses, which it does not show.
const lookInterval = 150 * time.Millisecond

// Register offers the plugin.
func Register(registry *plugin.Registry) {
	registry.Add(plugin.Definition{Filename: "EntityTree", Title: "Entity tree", Size: fyne.NewSize(280, 400), Load: load})
}

type tree struct {
	outline []entry
	open    map[ecs.Entity]bool
	// rows are the places in outline of the entries whose ancestors are all open.
	rows []int

	list  *widget.List
	count *widgets.Text
}

func load(host plugin.Host, _ *xmlfile.Reader) (fyne.CanvasObject, error) {
	t := &tree{open: map[ecs.Entity]bool{}, count: widgets.NewCaption("")}
	t.list = widget.NewList(
		func() int { return len(t.rows) },
		func() fyne.CanvasObject { return newRow(t.toggle) },
		func(n widget.ListItemID, object fyne.CanvasObject) {
			if r, isRow := object.(*row); isRow {
				shown := t.outline[t.rows[n]]
				r.show(shown, t.open[shown.entity])
			}
		})
	t.list.HideSeparators = true

	subscription := host.Feed().Subscribe()
	host.OnClose(subscription.Close)
	host.Go(func(ctx context.Context) {
		follow(ctx, subscription, func(outline []entry) { host.Do(func() { t.setOutline(outline) }) })
	})

	name := widgets.NewText(host.World().Name)
	name.Bold, name.Shrinks = true, true
	header := container.NewBorder(nil, nil, widgets.NewGlyph(icon.World, 18, theme.ColorNamePrimary), t.count,
		container.New(layout.NewCustomPaddedLayout(0, 0, 4, 0), name))
	return container.NewBorder(container.New(layout.NewCustomPaddedLayout(12, 4, 12, 12), header), nil, nil, nil, t.list), nil
}

// follow keeps a replica of the world, and hands over its outline whenever that changes.
func follow(ctx context.Context, subscription *state.Subscription, changed func([]entry)) {
	var replica ecs.Store
	for {
		select {
		case <-ctx.Done():
			return
		case <-subscription.Ready():
		}
		if update := subscription.Take(); update != nil {
			replica.Apply(update.Delta)
			if changesOutline(update.Delta) {
				changed(outlineOf(replica.View()))
			}
			time.Sleep(lookInterval)
		}
	}
}

func (t *tree) setOutline(outline []entry) {
	t.outline = outline
	if len(outline) == 1 {
		t.count.SetText("1 entity")
	} else {
		t.count.SetText(fmt.Sprintf("%d entities", len(outline)))
	}
	t.unfold()
}

func (t *tree) toggle(entity ecs.Entity) {
	t.open[entity] = !t.open[entity]
	t.unfold()
}

func (t *tree) unfold() {
	t.rows = t.rows[:0]
	for n := 0; n < len(t.outline); n++ {
		t.rows = append(t.rows, n)
		if !t.open[t.outline[n].entity] {
			n += t.outline[n].descendants
		}
	}
	t.list.Refresh()
}
