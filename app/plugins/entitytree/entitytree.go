// Package entitytree is the EntityTree plugin, which lists, finds and selects the world's entities.
package entitytree

import (
	"fmt"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/widget"

	"github.com/pergola-sim/pergola/app/plugin"
	"github.com/pergola-sim/pergola/app/plugins/internal/entities"
	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/xmlfile"
	"github.com/pergola-sim/pergola/widgets"
)

// Register offers the plugin.
func Register(registry *plugin.Registry) {
	registry.Add(plugin.Definition{
		Filename: "EntityTree", Title: "Entity tree", Summary: "List, find and select what is in the world", Group: plugin.InspectGroup,
		Size: fyne.NewSize(280, 400), Load: load,
	})
}

type tree struct {
	host     plugin.Host
	outline  []entry
	open     map[ecs.Entity]bool
	selected map[ecs.Entity]bool
	// rows are the places in outline of the entries that are shown.
	rows []int
	// found holds, during a search, the places of the entries that match.
	found []int

	list   *widget.List
	search *widgets.SearchField
	count  *widgets.Text
}

func load(host plugin.Host, _ *xmlfile.Reader) (fyne.CanvasObject, error) {
	t := &tree{host: host, open: map[ecs.Entity]bool{}, count: widgets.NewCaption("")}
	t.list = widget.NewList(
		func() int { return len(t.rows) },
		func() fyne.CanvasObject { return newRow(t) },
		func(n widget.ListItemID, object fyne.CanvasObject) {
			if r, isRow := object.(*row); isRow && n < len(t.rows) {
				opened := n+1 < len(t.rows) && t.outline[t.rows[n+1]].depth > t.outline[t.rows[n]].depth
				r.show(t.outline[t.rows[n]], opened)
			}
		})
	t.list.HideSeparators = true
	t.search = widgets.NewSearchField("Find by name or kind", func(string) {
		t.unfold()
		t.list.ScrollToTop()
	})
	t.search.OnKey = t.steer

	plugin.On(host, func(event plugin.EntitiesChanged) {
		if changesOutline(event.Delta) {
			t.reread()
		}
	})
	plugin.On(host, func(plugin.SelectionChanged) { t.reveal() })
	t.reread()
	t.reveal()

	header := container.NewBorder(nil, nil, nil, container.New(layout.NewCustomPaddedLayout(0, 0, 4, 0), t.count), t.search)
	return container.NewBorder(container.New(layout.NewCustomPaddedLayout(8, 2, 8, 12), header), nil, nil, nil, t.list), nil
}

func (t *tree) reread() {
	entities.Prune(t.host.Entities(), t.open)
	t.outline = outlineOf(t.host.Entities())
	t.unfold()
}

func (t *tree) isSearching() bool { return strings.TrimSpace(t.search.Text) != "" }

// unfold lists the entries whose ancestors are all open. A search lists what matches, and what holds it.
func (t *tree) unfold() {
	t.rows, t.found = t.rows[:0], t.found[:0]
	if t.isSearching() {
		t.rows, t.found = find(t.outline, t.search.Matcher(), t.open)
		t.count.SetText(fmt.Sprintf("%d found", len(t.found)))
	} else {
		for n := 0; n < len(t.outline); n++ {
			if t.rows = append(t.rows, n); !t.open[t.outline[n].entity] {
				n += t.outline[n].descendants
			}
		}
		if t.count.SetText(fmt.Sprintf("%d entities", len(t.outline))); len(t.outline) == 1 {
			t.count.SetText("1 entity")
		}
	}
	t.list.Refresh()
	t.list.ScrollToOffset(t.list.GetScrollOffset()) // It would stay beyond the end of a shorter list.
}

func (t *tree) toggle(e ecs.Entity) {
	t.open[e] = !t.open[e]
	t.unfold()
}

func (t *tree) rowOf(e ecs.Entity) int {
	return slices.IndexFunc(t.rows, func(n int) bool { return t.outline[n].entity == e })
}

// reveal marks the selection, and brings the latest of it into sight.
func (t *tree) reveal() {
	selection := t.host.Selection()
	t.selected = map[ecs.Entity]bool{}
	for _, e := range selection {
		t.selected[e] = true
	}
	if len(selection) == 0 {
		t.list.Refresh()
		return
	}
	view, latest := t.host.Entities(), selection[len(selection)-1]
	for _, holder := range component.Path(view, view.Parent(latest)) {
		t.open[holder] = t.open[holder] || !t.isSearching()
	}
	t.unfold()
	if at := t.rowOf(latest); at >= 0 {
		t.list.ScrollTo(at)
	}
}

// press follows the usual keys: Ctrl adds one entity, and Shift the rows from the last one.
func (t *tree) press(e ecs.Entity, event *desktop.MouseEvent) {
	selection := t.host.Selection()
	switch {
	case event.Button == desktop.MouseButtonSecondary:
		t.host.Emit(plugin.ContextMenuRequested{Entity: e, X: event.AbsolutePosition.X, Y: event.AbsolutePosition.Y})
	case event.Modifier&fyne.KeyModifierShortcutDefault != 0:
		entities.Toggle(t.host, e)
	case event.Modifier&fyne.KeyModifierShift != 0 && len(selection) > 0 && t.rowOf(selection[len(selection)-1]) >= 0:
		from, to := t.rowOf(selection[len(selection)-1]), t.rowOf(e)
		for _, n := range t.rows[min(from, to) : max(from, to)+1] {
			selection = append(selection, t.outline[n].entity)
		}
		t.host.Select(append(slices.DeleteFunc(selection, func(other ecs.Entity) bool { return other == e }), e)...)
	default:
		t.host.Select(e)
	}
}

// steer lets Return and the arrows in the search field select among what it has found.
func (t *tree) steer(key fyne.KeyName) bool {
	step, steers := map[fyne.KeyName]int{fyne.KeyUp: -1, fyne.KeyDown: 1, fyne.KeyReturn: 1, fyne.KeyEnter: 1}[key]
	places := t.rows
	if t.isSearching() {
		places = t.found
	}
	if steers && len(places) > 0 {
		at := slices.IndexFunc(places, func(n int) bool { return t.selected[t.outline[n].entity] })
		t.host.Select(t.outline[places[(max(at+step, -1)+len(places))%len(places)]].entity)
	}
	return steers
}
