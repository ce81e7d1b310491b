// Package plotting is the Plotting plugin, which plots introspection items and the
// numbers in topics against simulated time.
//
// Each of its <curve> parameters has an attribute item or topic, and a field
// such as "position.z" unless the item is a plain number.
package plotting

import (
	"bytes"
	"context"
	"image/png"
	"path/filepath"
	"slices"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"

	"github.com/pergola-sim/pergola/app/plugin"
	"github.com/pergola-sim/pergola/app/plugins/internal/panel"
	"github.com/pergola-sim/pergola/app/plugins/internal/pulse"
	"github.com/pergola-sim/pergola/app/plugins/internal/topics"
	"github.com/pergola-sim/pergola/server/homefile"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/xmlfile"
	"github.com/pergola-sim/pergola/widgets"
	"github.com/pergola-sim/pergola/widgets/icon"
	"github.com/pergola-sim/pergola/widgets/plot"
)

const (
	maxCurves   = 32
	redrawEvery = 66 * time.Millisecond
)

// Register offers the plugin.
func Register(registry *plugin.Registry) {
	registry.Add(plugin.Definition{
		Filename: "Plotting", Summary: "Any value against simulated time", Group: plugin.InspectGroup,
		Size: fyne.NewSize(760, 340), Below: true, Many: true, Load: load,
	})
}

// source is one number of an introspection item, or else of a topic.
type source struct{ item, topic, field string }

type curve struct {
	source
	series *plot.Series
	color  int
}

type plotter struct {
	host     plugin.Host
	curves   []curve
	recorder *recorder
	browser  *browser
	// folder is where the last export went.
	folder string

	plot        *plot.Plot
	placeholder *widgets.Placeholder
	pause       *widgets.Button
	tools       []*widgets.Button
}

func load(host plugin.Host, parameters *xmlfile.Reader) (fyne.CanvasObject, error) {
	p := &plotter{host: host, plot: plot.New("Sim time (s)"), folder: "."}
	p.recorder = newRecorder(host, p.split)
	p.browser = newBrowser(host, p.isPlotted, p.toggle, p.recorder.setManagers)
	content := p.build()
	for _, element := range parameters.Children("curve") {
		attr := func(name string) string { return element.Attr(name).String("", "") }
		if given := (source{attr("item"), attr("topic"), attr("field")}); (given.item == "") != (given.topic == "") {
			p.add(given)
		} else {
			parameters.Report(element.Element().Place().Errorf("<curve> needs either an item or a topic"))
		}
	}
	p.recorder.assumeOnlyManager(p.curves)
	p.changed()
	plugin.On(host, func(request topics.PlotRequested) {
		if !*request.Taken {
			*request.Taken = true
			p.add(source{topic: request.Topic, field: request.Field})
			p.changed()
		}
	})
	host.KeepParameters(p.writeCurves)
	new(pulse.Pulse).Start(host, redrawEvery, p.plot.Update)
	return content, nil
}

func (p *plotter) build() fyne.CanvasObject {
	p.pause = panel.Tool(icon.Pause, "", "Hold the plot. Recording goes on", func() { p.setPaused(!p.plot.Paused()) })
	p.tools = []*widgets.Button{
		p.pause,
		panel.Tool(icon.Fit, "", "Show everything (double click). The wheel zooms, and a drag pans", p.plot.Fit),
		panel.Tool(icon.Sweep, "", "Forget the samples so far", p.clear),
		panel.Tool(icon.Table, "", "Export the samples as CSV", p.exportCSV),
		panel.Tool(icon.Picture, "", "Export the plot as PNG", p.exportPNG),
		panel.Tool(icon.Close, "", "Remove every curve", func() {
			p.curves = nil
			p.changed()
		}),
	}
	tools := container.New(layout.NewCustomPaddedVBoxLayout(1))
	for _, tool := range p.tools {
		tools.Add(tool)
	}
	p.placeholder = widgets.NewPlaceholder(icon.Plot, widgets.Message{Title: "Nothing is plotted", Body: "Open an entity or a topic in the list, and click a value."})
	return widgets.NewSplit(panel.Padded(p.browser.content), panel.Padded(container.NewBorder(nil, nil, nil, tools, container.NewStack(p.plot, p.placeholder))), 0.3)
}

func (p *plotter) isPlotted(s source) bool {
	return slices.ContainsFunc(p.curves, func(c curve) bool { return c.source == s })
}

func (p *plotter) toggle(s source) {
	if p.isPlotted(s) {
		p.remove(s)
	} else {
		p.add(s)
	}
	p.changed()
}

func (p *plotter) remove(s source) {
	p.curves = slices.DeleteFunc(p.curves, func(c curve) bool { return c.source == s })
}

func (p *plotter) add(s source) {
	if p.isPlotted(s) {
		return
	}
	if len(p.curves) == maxCurves {
		p.host.Report(problem.Place{}.Errorf("%s is not plotted: a plot holds %d curves", s.name(), maxCurves).Advise("add a second Plotting from the Plugins menu"))
		return
	}
	color := 0
	for slices.ContainsFunc(p.curves, func(c curve) bool { return c.color == color }) {
		color++
	}
	p.curves = append(p.curves, curve{s, &plot.Series{}, color})
}

// split replaces a source that has turned out not to be a plain number by its parts, if it has any.
func (p *plotter) split(whole source, fields []string) {
	if !p.isPlotted(whole) {
		return
	}
	if p.remove(whole); len(fields) == 0 {
		p.host.Report(problem.Place{}.Errorf("%s is not plotted: it holds no such number", whole.name()))
	}
	for _, field := range fields {
		p.add(source{item: whole.item, field: field})
	}
	p.browser.learn(whole.item, fields)
	p.changed()
}

func (p *plotter) changed() {
	shown := make([]plot.Curve, len(p.curves))
	for i, c := range p.curves {
		shown[i] = plot.Curve{Name: c.name(), Color: plot.Color(c.color), Series: c.series}
	}
	p.plot.SetCurves(shown)
	p.setPaused(false)
	p.recorder.record(p.curves)
	p.browser.update()
	panel.Reveal(p.plot, len(shown) > 0)
	panel.Reveal(p.placeholder, len(shown) == 0)
	for _, tool := range p.tools {
		panel.Enable(tool, len(shown) > 0)
	}
}

func (p *plotter) setPaused(paused bool) {
	p.plot.SetPaused(paused)
	p.pause.Active = paused
	p.pause.Refresh()
}

func (p *plotter) clear() {
	for i := range p.curves {
		p.curves[i].series = &plot.Series{}
	}
	p.plot.Fit()
	p.changed()
}

func (p *plotter) writeCurves(element *xmlfile.Draft) {
	element.Children = slices.DeleteFunc(element.Children, func(child *xmlfile.Draft) bool { return child.Name == "curve" })
	for _, c := range p.curves {
		written := element.Add("curve", element.Place)
		for _, attr := range []xmlfile.Attr{{Name: "item", Value: c.item}, {Name: "topic", Value: c.topic}, {Name: "field", Value: c.field}} {
			if attr.Value != "" {
				written.SetAttr(attr.Name, attr.Value)
			}
		}
	}
}

func (p *plotter) exportCSV() {
	curves := p.plot.Curves()
	p.export("Export the samples", "plot.csv", func() ([]byte, error) { return plot.CSV("sim_time", curves), nil })
}

func (p *plotter) exportPNG() {
	draw := p.plot.Picture(900, 450)
	p.export("Export the plot", "plot.png", func() ([]byte, error) {
		var file bytes.Buffer
		err := png.Encode(&file, draw())
		return file.Bytes(), err
	})
}

func (p *plotter) export(title, name string, content func() ([]byte, error)) {
	widgets.AskWhereToSave(p.host.Window(), title, filepath.Join(p.folder, name), func(path string) {
		p.folder = filepath.Dir(path)
		p.host.Go(func(context.Context) {
			data, err := content()
			if err == nil {
				err = homefile.Replace(path, data)
			}
			p.host.Do(func() {
				if err != nil {
					p.host.Report(problem.Place{}.Errorf("the plot was not exported: %v", err))
					return
				}
				p.host.Notify("Plot exported", path)
			})
		})
	})
}
