// Package worldstats is the WorldStats plugin, which shows the world's clocks and
// puts the control of its speed in the status bar.
//
// Its parameters sim_time, real_time, real_time_factor and iterations each show a
// figure, and topic replaces the world's own statistics.
package worldstats

import (
	"fmt"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/theme"

	"github.com/pergola-sim/pergola/app/plugin"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/transport"
	"github.com/pergola-sim/pergola/server/xmlfile"
	"github.com/pergola-sim/pergola/widgets"
)

// Register offers the plugin.
func Register(registry *plugin.Registry) {
	registry.Add(plugin.Definition{
		Filename: "WorldStats", Title: "World statistics", Summary: "The clocks, and the speed", Group: plugin.RunGroup,
		Size: fyne.NewSize(290, 142), Compact: true, Load: load,
	})
}

type figure struct {
	parameter, caption string
	format             func(*msgs.WorldStatistics) string
}

var figures = []figure{
	{"sim_time", "Sim time", func(s *msgs.WorldStatistics) string { return clock(s.GetSimTime().Duration()) }},
	{"real_time_factor", "Real-time factor", factor},
	{"real_time", "Real time", func(s *msgs.WorldStatistics) string { return clock(s.GetRealTime().Duration()) }},
	{"iterations", "Iterations", func(s *msgs.WorldStatistics) string { return grouped(s.GetIterations()) }},
}

func load(host plugin.Host, parameters *xmlfile.Reader) (fyne.CanvasObject, error) {
	grid := container.NewGridWithColumns(2)
	var updates []func(*msgs.WorldStatistics)
	for _, f := range figures {
		if !parameters.Bool(f.parameter, true) {
			continue
		}
		value := widgets.NewText("–")
		value.SizeName, value.Shrinks = theme.SizeNameSubHeadingText, true
		grid.Add(container.New(layout.NewCustomPaddedVBoxLayout(0), layout.NewSpacer(), widgets.NewCaption(f.caption), value, layout.NewSpacer()))
		updates = append(updates, func(stats *msgs.WorldStatistics) { value.SetText(f.format(stats)) })
	}
	addSpeedControl(host)
	topic := parameters.String("topic", plugin.WorldTopic(host, "stats"))
	_, err := transport.Subscribe(host.Node(), topic, func(stats *msgs.WorldStatistics) {
		for _, update := range updates {
			update(stats)
		}
	})
	return container.New(layout.NewCustomPaddedLayout(8, 8, 16, 8), grid), err
}

func clock(d time.Duration) string {
	ms := d.Milliseconds()
	return fmt.Sprintf("%02d:%02d:%02d.%03d", ms/3_600_000, ms/60_000%60, ms/1000%60, ms%1000)
}

func factor(stats *msgs.WorldStatistics) string {
	if stats.GetPaused() {
		return "Paused"
	}
	return fmt.Sprintf("%.1f %%", 100*stats.GetRealTimeFactor())
}

func grouped(n uint64) string {
	if n < 1000 {
		return fmt.Sprint(n)
	}
	return fmt.Sprintf("%s,%03d", grouped(n/1000), n%1000)
}
