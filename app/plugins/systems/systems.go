// Package systems is the Systems plugin, which shows what the server has loaded,
// where each was asked for, and its share of a step.
package systems

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"

	"github.com/pergola-sim/pergola/app/plugin"
	"github.com/pergola-sim/pergola/app/plugins/internal/panel"
	"github.com/pergola-sim/pergola/app/plugins/internal/pulse"
	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/transport"
	"github.com/pergola-sim/pergola/server/xmlfile"
	"github.com/pergola-sim/pergola/widgets"
	"github.com/pergola-sim/pergola/widgets/icon"
)

// Filename names the plugin.
const Filename = "Systems"

const configVariable = "GZ_SIM_SERVER_CONFIG_PATH"

// Register offers the plugin.
func Register(registry *plugin.Registry) {
	registry.Add(plugin.Definition{
		Filename: Filename, Summary: "What is loaded, and its time per step", Group: plugin.InspectGroup,
		Size: fyne.NewSize(420, 340), Below: true, Load: load,
	})
}

type table struct {
	host plugin.Host
	// profile is the last that covered any steps.
	profile *msgs.SystemProfile
	failure error
	asking  bool
	// entities has the scoped name of each row's entity.
	entities []string

	rows    *widgets.Rows
	summary *widgets.Text
	open    *widgets.Button
}

func load(host plugin.Host, _ *xmlfile.Reader) (fyne.CanvasObject, error) {
	t := &table{host: host, summary: widgets.NewCaption("")}
	t.summary.Shrinks = true
	t.rows = widgets.NewRows(func(row int) {
		if entity := component.FindAnywhere(host.Entities(), component.Name, t.entities[row]); entity != ecs.None && t.entities[row] != "" {
			host.Select(entity)
		}
	})
	t.open = panel.Tool(icon.Edit, "server.config", "", func() {
		_, file := host.Systems()
		panel.Open(host, file)
	})
	plugin.On(host, func(plugin.SystemsChanged) {
		t.profile = nil
		t.update()
	})
	t.update()
	t.ask()
	new(pulse.Pulse).Start(host, time.Second, t.ask)
	header := container.NewBorder(nil, nil, nil, t.open, container.New(layout.NewCustomPaddedLayout(0, 0, 8, 0), t.summary))
	return panel.Padded(container.NewBorder(header, nil, nil, nil, t.rows)), nil
}

func (t *table) ask() {
	if t.asking {
		return
	}
	t.asking = true
	transport.CallAsync(t.host.Node(), plugin.WorldTopic(t.host, "system/profile"), &msgs.Empty{}, func(profile *msgs.SystemProfile, err error) {
		if t.asking, t.failure = false, err; profile.GetSteps() > 0 {
			t.profile = profile
		}
		t.update()
	})
}

func (t *table) update() {
	running, file := t.host.Systems()
	timings := t.profile.GetSystems()
	if len(timings) != len(running) {
		timings = make([]*msgs.SystemProfile_System, len(running))
	}
	var sources []string
	for _, system := range running {
		if source := t.sourceOf(system, file); !slices.Contains(sources, source) {
			sources = append(sources, source)
		}
	}
	var rows []widgets.Row
	t.entities = nil
	for _, source := range sources {
		rows, t.entities = append(rows, widgets.Row{Text: source, Heading: true}), append(t.entities, "")
		for i, system := range running {
			if t.sourceOf(system, file) == source {
				for _, row := range t.rowsOf(system, timings[i]) {
					rows, t.entities = append(rows, row), append(t.entities, cmp.Or(system.Entity, timings[i].GetEntity()))
				}
			}
		}
	}
	t.rows.Set(rows)
	t.summary.SetText(t.sumUp(len(running)))
	t.open.Tooltip = "No server.config on this computer is in use"
	if panel.Enable(t.open, panel.IsFile(file)); panel.IsFile(file) {
		t.open.Tooltip = "Open " + file + ". Saving it applies it at once"
	}
}

// rowsOf returns a system's row, and one for each stage of its work.
func (t *table) rowsOf(system plugin.System, timing *msgs.SystemProfile_System) []widgets.Row {
	rows := []widgets.Row{{
		Icon: icon.Gear, Text: system.Title, Note: cmp.Or(system.Entity, timing.GetEntity()),
		Tooltip: strings.TrimSuffix(system.Filename+", "+system.Place.String(), ", "),
	}}
	if timing == nil {
		return rows
	}
	rows[0].Detail = duration(timing.GetSeconds())
	if share := timing.GetSeconds() / t.profile.GetStepSeconds(); share >= 0.01 {
		rows[0].Share = float32(min(share, 1))
	}
	for _, stage := range timing.GetStages() {
		rows = append(rows, widgets.Row{Depth: 2, Text: stage.GetName(), Detail: duration(stage.GetSeconds())})
	}
	return rows
}

func (t *table) sourceOf(system plugin.System, configFile string) string {
	switch file := system.Place.File; {
	case file == "":
		return "Source unknown"
	case strings.HasPrefix(file, "/world/"):
		return "Added on request"
	case file != configFile && strings.HasPrefix(file, "(built-in server"):
		return "From the built-in server.config"
	case file != configFile:
		return "From the SDF: " + strings.Trim(filepath.Base(file), "()")
	case sameFile(file, t.host.Getenv(configVariable)):
		return "From " + configVariable
	case panel.IsFile(file):
		return "From the home server.config"
	}
	return "From the built-in server.config"
}

func sameFile(a, b string) bool {
	fullA, _ := filepath.Abs(a)
	fullB, _ := filepath.Abs(b)
	return b != "" && fullA == fullB
}

func (t *table) sumUp(count int) string {
	switch {
	case t.failure != nil:
		return fmt.Sprintf("%d loaded. No times: %v", count, t.failure)
	case t.profile == nil:
		return fmt.Sprintf("%d loaded. Play to see their times.", count)
	}
	return fmt.Sprintf("%d loaded. A step takes %s.", count, duration(t.profile.GetStepSeconds()))
}

func duration(seconds float64) string {
	if seconds >= 1e-3 {
		return fmt.Sprintf("%.2f ms", seconds*1e3)
	}
	return fmt.Sprintf("%.1f µs", seconds*1e6)
}
