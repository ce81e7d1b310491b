package plugin_test

import (
	"fmt"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"github.com/pergola-sim/pergola/app/plugin"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/transport"
	"github.com/pergola-sim/pergola/server/xmlfile"
)

// Register offers a panel that shows the simulated time.
func Register(registry *plugin.Registry) {
	registry.Add(plugin.Definition{Filename: "SimClock", Title: "Clock", Load: load})
}

func load(host plugin.Host, parameters *xmlfile.Reader) (fyne.CanvasObject, error) {
	label, caption := widget.NewLabel(""), parameters.String("caption", "Time: ")
	_, err := transport.Subscribe(host.Node(), plugin.WorldTopic(host, "stats"), func(stats *msgs.WorldStatistics) {
		label.SetText(caption + stats.GetSimTime().Duration().String())
	})
	return label, err
}

func Example() {
	var registry plugin.Registry
	Register(&registry)
	definition, _ := registry.Find("libSimClock.so")
	fmt.Println(definition.Title)
	// Output: Clock
}
