// Package gridconfig is the GridConfig plugin, which changes the grid on the ground.
//
// Each <insert> among its parameters adds another grid, with horizontal_cell_count
// (or cell_count), vertical_cell_count, cell_length, pose and color.
package gridconfig

import (
	"fmt"
	"math"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"github.com/pergola-sim/pergola/app/plugin"
	"github.com/pergola-sim/pergola/app/plugins/internal/form"
	"github.com/pergola-sim/pergola/render/overlay"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/server/xmlfile"
)

// Register offers the plugin.
func Register(registry *plugin.Registry) {
	registry.Add(plugin.Definition{
		Filename: "GridConfig", Title: "Grid config", Summary: "Size, move and colour the grid", Group: plugin.ViewGroup,
		Size: fyne.NewSize(330, 330), Load: load,
	})
}

type config struct {
	host  plugin.Host
	layer *plugin.Layer
	// grids begins with the one on the ground.
	grids  []grid
	chosen int
	// refreshers bring each control into line with the chosen grid.
	refreshers []func(grid)
}

func load(host plugin.Host, parameters *xmlfile.Reader) (fyne.CanvasObject, error) {
	c := &config{host: host, layer: plugin.NewLayer(host), grids: []grid{ground}}
	for _, insert := range parameters.Children("insert") {
		if g, err := readGrid(insert); err != nil {
			parameters.Report(insert.Element().Place().Errorf("grid not loaded: %v", err))
		} else {
			c.grids = append(c.grids, g)
		}
	}
	content := c.build()
	adopt := func(plugin.SceneChanged) {
		if scene := host.Scene(); scene != nil {
			c.grids[0].shown = scene.Grid()
		}
		c.draw()
	}
	adopt(plugin.SceneChanged{})
	plugin.On(host, adopt)
	host.OnClose(func() {
		if scene := host.Scene(); scene != nil {
			scene.SetGrid(c.grids[0].shown)
		}
	})
	return content, nil
}

func (c *config) build() fyne.CanvasObject {
	number := func(allowed form.Range, field func(*grid) *float64) fyne.CanvasObject {
		n := form.NewNumber(c.host, allowed, 0, func(value float64) { c.edit(func(g *grid) { *field(g) = value }) })
		c.refreshers = append(c.refreshers, func(g grid) { n.SetValue(*field(&g)) })
		return n
	}
	count := func(allowed form.Range, field func(*grid) *int) fyne.CanvasObject {
		n := form.NewNumber(c.host, allowed, 0, func(value float64) { c.edit(func(g *grid) { *field(g) = int(math.Round(value)) }) })
		c.refreshers = append(c.refreshers, func(g grid) { n.SetValue(float64(*field(&g))) })
		return n
	}
	shown := widget.NewCheck("Show the grid", func(shown bool) { c.edit(func(g *grid) { g.shown = shown }) })
	pose := form.NewPose(c.host, func(pose spatial.Pose) { c.edit(func(g *grid) { g.pose = pose }) })
	c.refreshers = append(c.refreshers, func(g grid) {
		shown.SetChecked(g.shown)
		pose.SetValue(g.pose)
	})
	level := form.Range{Name: "a part of a colour", Most: 1}
	return form.Card(c.picker(), shown,
		form.Row("Cells across", count(form.Range{Name: "the number of cells", Least: 1, Most: mostCells}, func(g *grid) *int { return &g.cells })),
		form.Row("Cells up", count(form.Range{Name: "the number of cells", Most: mostCells}, func(g *grid) *int { return &g.levels })),
		form.Row("Cell (m)", number(form.Range{Name: "the length of a cell", Least: 1e-4, Most: 1e6}, func(g *grid) *float64 { return &g.length })),
		pose.Position, pose.Rotation,
		form.Row("R G B A",
			number(level, func(g *grid) *float64 { return &g.color.R }), number(level, func(g *grid) *float64 { return &g.color.G }),
			number(level, func(g *grid) *float64 { return &g.color.B }), number(level, func(g *grid) *float64 { return &g.color.A })))
}

func (c *config) picker() fyne.CanvasObject {
	picker := widget.NewSelect([]string{"The ground's grid"}, nil)
	for i := range c.grids[1:] {
		picker.Options = append(picker.Options, fmt.Sprint("Inserted grid ", i+1))
	}
	picker.Selected, picker.Hidden = picker.Options[0], len(c.grids) == 1
	picker.OnChanged = func(string) {
		c.chosen = picker.SelectedIndex()
		c.draw()
	}
	return picker
}

func (c *config) edit(change func(*grid)) {
	edited := c.grids[c.chosen]
	if change(&edited); edited == c.grids[c.chosen] {
		return
	}
	if err := edited.check(); err != nil {
		c.host.Report(problem.Place{}.Errorf("%v", err))
	} else {
		c.grids[c.chosen] = edited
	}
	c.draw()
}

func (c *config) draw() {
	var shapes []overlay.Shape
	for i, g := range c.grids {
		if g.shown && (i > 0 || g != ground) {
			shapes = append(shapes, g.shape())
		}
	}
	c.layer.Show(shapes...)
	if scene := c.host.Scene(); scene != nil {
		scene.SetGrid(c.grids[0] == ground)
	}
	for _, refresh := range c.refreshers {
		refresh(c.grids[c.chosen])
	}
}
