// Package palette is a row of buttons that each offer something to insert.
package palette

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"

	"github.com/pergola-sim/pergola/app/plugin"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/widgets"
	"github.com/pergola-sim/pergola/widgets/icon"
)

// Item is one thing to insert.
type Item struct {
	Title   string
	Icon    icon.Icon
	Request plugin.SpawnRequested
}

// Offer hands something to the Spawn plugin, or says that there is none.
func Offer(host plugin.Host, request plugin.SpawnRequested) {
	if !host.Emit(request) {
		host.Report(problem.Place{}.Errorf("nothing can be inserted without the Spawn plugin").Advise("add it from the Plugins menu"))
	}
}

// New returns the buttons. The one whose item is being placed is marked.
func New(host plugin.Host, items []Item) fyne.CanvasObject {
	row := container.NewGridWithRows(1)
	for _, item := range items {
		button := widgets.NewButton(item.Icon, item.Title, func() { Offer(host, item.Request) })
		button.IconSize = 24
		plugin.On(host, func(spawning plugin.Spawning) {
			button.Active = spawning.Request == item.Request
			button.Refresh()
		})
		row.Add(button)
	}
	return container.New(layout.NewCustomPaddedLayout(4, 4, 4, 4), container.NewVBox(row))
}
