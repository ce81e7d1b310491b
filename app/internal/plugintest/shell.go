package plugintest

import (
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"

	"github.com/pergola-sim/pergola/app/internal/host"
	"github.com/pergola-sim/pergola/app/internal/uitest"
	"github.com/pergola-sim/pergola/app/plugin"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/xmlfile"
	"github.com/pergola-sim/pergola/widgets"
)

// Forget implements host.Shell.
func (f *Fixture) Forget(mended problem.List) {
	f.Problems = slices.DeleteFunc(f.Problems, func(p problem.Problem) bool { return slices.Contains(mended, p) })
	f.Hub.Emit(plugin.ProblemsChanged{})
}

// ShowPlugin implements host.Shell. The test loads what it needs.
func (*Fixture) ShowPlugin(string) {}

// AdditionsChanged implements host.Shell.
func (*Fixture) AdditionsChanged() {}

// Rows returns those of the first list that the plugin last loaded shows.
func (f *Fixture) Rows() []widgets.Row { return f.list().All() }

// Choose waits for a row of that list to have a text, and clicks it.
func (f *Fixture) Choose(text string) {
	f.t.Helper()
	at := -1
	f.Until("the row "+text, func() bool {
		at = slices.IndexFunc(f.Rows(), func(row widgets.Row) bool { return row.Text == text })
		return at >= 0
	})
	f.list().OnChosen(at)
}

func (f *Fixture) list() *widgets.Rows { return uitest.Find[*widgets.Rows](f.window.Content())[0] }

// SaveAs answers the dialog that asks where to save.
func (f *Fixture) SaveAs(path string) {
	name := uitest.Find[*widgets.SearchField](f.window.Canvas().Overlays().Top())[0]
	name.TypedShortcut(&fyne.ShortcutSelectAll{})
	test.Type(name, path)
	name.TypedKey(&fyne.KeyEvent{Name: fyne.KeyReturn})
}

// Parameters returns a <plugin> with some parameters, once a plugin has brought it up to date as for a saved layout.
func (f *Fixture) Parameters(instance *host.Instance, before string) *xmlfile.Element {
	f.t.Helper()
	draft := f.element(before).Draft()
	instance.WriteParameters(draft)
	return draft.Element()
}
