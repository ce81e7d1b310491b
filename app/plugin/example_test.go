package plugin_test

import (
	"fmt"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"github.com/pergola-sim/pergola/app/plugin"
	"github.com/pergola-sim/pergola/server/xmlfile"
)

// A panel that shows how many entities are selected. A library has these lines in its function Register.
func ExampleRegistry_Add() {
	var registry plugin.Registry
	registry.Add(plugin.Definition{
		Filename: "Tally",
		Title:    "Selection count",
		Load: func(host plugin.Host, parameters *xmlfile.Reader) (fyne.CanvasObject, error) {
			caption := parameters.String("caption", "Selected:")
			label := widget.NewLabel(caption)
			plugin.On(host, func(plugin.SelectionChanged) { label.SetText(fmt.Sprintln(caption, len(host.Selection()))) })
			return label, nil
		},
	})

	definition, found := registry.Find("libTally.so")
	fmt.Println(definition.Title, found)
	// Output: Selection count true
}
