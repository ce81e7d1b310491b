// Package problems is the Problems plugin, which lists every error, warning and note.
// A click on one selects its entity, and shows its place in its file.
package problems

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"github.com/pergola-sim/pergola/app/plugin"
	"github.com/pergola-sim/pergola/app/plugins/internal/panel"
	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/xmlfile"
	"github.com/pergola-sim/pergola/widgets"
	"github.com/pergola-sim/pergola/widgets/icon"
)

// Filename names the plugin.
const Filename = "Problems"

// Register offers the plugin.
func Register(registry *plugin.Registry) {
	registry.Add(plugin.Definition{
		Filename: Filename, Summary: "Every warning and error, with its line", Group: plugin.InspectGroup,
		Size: fyne.NewSize(720, 300), Below: true, Load: load,
	})
}

var levels = [...]widgets.Level{problem.Note: widgets.Info, problem.Warning: widgets.Warning, problem.Error: widgets.Error}

type list struct {
	host   plugin.Host
	shown  problem.List
	chosen problem.Problem
	// withNotes adds the notes, which tell of what does no harm.
	withNotes bool

	search      *widgets.SearchField
	notes       *widgets.Button
	rows        *widgets.Rows
	placeholder *widgets.Placeholder
	detail      *detail
	split       *fyne.Container
}

func load(host plugin.Host, _ *xmlfile.Reader) (fyne.CanvasObject, error) {
	l := &list{host: host, detail: newDetail(host), placeholder: widgets.NewPlaceholder(icon.Check, widgets.Message{})}
	l.search = widgets.NewSearchField("Filter", func(string) { l.update() })
	l.rows = widgets.NewRows(l.choose)
	l.search.OnKey = l.rows.Steer
	l.notes = panel.Tool(icon.Info, "", "Show or hide the notes, which tell of what does no harm", func() {
		l.withNotes = !l.withNotes
		l.update()
	})
	tools := panel.Tools(l.notes,
		panel.Tool(icon.Clips, "", "Copy the list", func() { fyne.CurrentApp().Clipboard().SetContent(l.shown.Error()) }),
		panel.Tool(icon.Sweep, "", "Clear the list", func() { host.Forget(host.Problems()) }))
	listing := container.NewBorder(container.NewBorder(nil, nil, nil, tools, l.search), nil, nil, nil, container.NewStack(l.rows, l.placeholder))
	l.split = widgets.NewSplit(panel.Padded(listing), l.detail.content, 0.5)
	l.detail.content.Hide()
	l.update()
	plugin.On(host, func(plugin.ProblemsChanged) { l.update() })
	return l.split, nil
}

func (l *list) update() {
	all, matches, notes := l.host.Problems(), l.search.Matcher(), 0
	var rows []widgets.Row
	l.shown = nil
	for _, p := range all {
		if p.Severity == problem.Note {
			notes++
		}
		if (l.withNotes || p.Severity > problem.Note) && matches(p.Error()) {
			l.shown, rows = append(l.shown, p), append(rows, rowOf(p))
		}
	}
	l.rows.Set(rows)
	l.notes.Label, l.notes.Active = fmt.Sprint("Notes: ", notes), l.withNotes
	if len(rows) == 0 && l.search.Text != "" {
		l.placeholder.SetMessage(widgets.Message{Body: "Nothing matches."})
	} else {
		l.placeholder.SetMessage(widgets.Message{Title: "No problems", Body: "Whatever is refused or ignored will be listed here."})
	}
	panel.Reveal(l.placeholder, len(rows) == 0)
	l.showChosen()
}

func rowOf(p problem.Problem) widgets.Row {
	text, _, _ := strings.Cut(p.Message, "\n")
	place := p.Place
	if panel.IsFile(place.File) {
		place.File = filepath.Base(place.File)
	}
	return widgets.Row{Icon: levels[p.Severity].Icon(), IconColor: levels[p.Severity].ColorName(), Text: text, Note: p.Entity, Detail: place.String()}
}

func (l *list) choose(row int) {
	l.chosen = l.shown[row]
	if entity := nearest(l.host.Entities(), l.chosen.Entity); entity != ecs.None {
		l.host.Select(entity)
	}
	l.detail.show(l.chosen)
	l.showChosen()
}

func (l *list) showChosen() {
	row := slices.Index(l.shown, l.chosen)
	l.rows.Mark(row)
	panel.Reveal(l.detail.content, row >= 0)
	l.split.Refresh()
}

// nearest returns the entity of a scoped name or, if that was not loaded, the one that would hold it.
func nearest(entities ecs.View, name string) ecs.Entity {
	found, world := ecs.None, component.WorldEntity(entities)
	name = strings.TrimPrefix(name, component.Name.Of(entities, world)+"::")
	for scope := world; name != "" && scope != ecs.None; {
		part, rest, _ := strings.Cut(name, "::")
		inner := ecs.None
		for child := range entities.Children(scope) {
			if component.Name.Of(entities, child) == part {
				inner, found = child, child
				break
			}
		}
		scope, name = inner, rest
	}
	return found
}
