// Package gridconfig is the GridConfig plugin, which changes the grid on the ground.
//
// Each <insert> among its parameters adds another grid, with horizontal_cell_count
// (or cell_count), vertical_cell_count, cell_length, pose, color and visible.
// A <ground> holds the same for the grid on the ground.
package gridconfig

import (
	"fmt"
	"math"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"github.com/pergola-sim/pergola/app/plugin"
	"github.com/pergola-sim/pergola/app/plugins/internal/form"
	"github.com/pergola-sim/pergola/render/overlay"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/server/xmlfile"
	"github.com/pergola-sim/pergola/widgets"
)

// Register offers the plugin.
func Register(registry *plugin.Registry) {
	registry.Add(plugin.Definition{
		Filename: "GridConfig", Title: "Grid config", Summary: "Size, move and colour the grid", Group: plugin.ViewGroup,
		Size: fyne.NewSize(330, 296), Compact: true, Load: load,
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
	c.read(parameters)
	wanted := c.grids[0].shown
	host.KeepParameters(c.write)
	content := c.build()
	adopt := func(plugin.SceneChanged) {
		if scene := host.Scene(); scene != nil {
			c.grids[0].shown = wanted && scene.Grid()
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

func (c *config) read(parameters *xmlfile.Reader) {
	sound := func(r *xmlfile.Reader, color sdf.Color) (grid, bool) {
		g, err := readGrid(r, color)
		if err != nil {
			parameters.Report(r.Element().Place().Errorf("grid not loaded: %v", err))
		}
		return g, err == nil
	}
	if g, ok := sound(parameters.Child("ground"), ground.color); ok {
		c.grids[0] = g
	}
	for _, insert := range parameters.Children("insert") {
		if g, ok := sound(insert, insertedColor); ok {
			c.grids = append(c.grids, g)
		}
	}
}

// write leaves alone an element that says the same already, or that was refused.
func (c *config) write(parameters *xmlfile.Draft) {
	update := func(element *xmlfile.Draft, color sdf.Color, g grid) (accepted bool) {
		written, err := readGrid(xmlfile.NewReader(element.Element()), color)
		if err == nil && written != g {
			g.write(element)
		}
		return err == nil
	}
	if c.grids[0] != ground || parameters.Element().Child("ground") != nil {
		update(parameters.Ensure("ground", parameters.Place), ground.color, c.grids[0])
	}
	inserted := c.grids[1:]
	for _, child := range parameters.Children {
		if child.Name == "insert" && len(inserted) > 0 && update(child, insertedColor, inserted[0]) {
			inserted = inserted[1:]
		}
	}
}

func (c *config) build() fyne.CanvasObject {
	number := func(allowed form.Range, field func(*grid) *float64) fyne.CanvasObject {
		n := form.NewNumber(c.host, allowed, 0, func(value float64) { c.edit(func(g *grid) { *field(g) = value }) })
		c.refreshers = append(c.refreshers, func(g grid) { n.SetValues(*field(&g)) })
		return n
	}
	count := func(allowed form.Range, field func(*grid) *int) fyne.CanvasObject {
		n := form.NewNumber(c.host, allowed, 0, func(value float64) { c.edit(func(g *grid) { *field(g) = int(math.Round(value)) }) })
		c.refreshers = append(c.refreshers, func(g grid) { n.SetValues(float64(*field(&g))) })
		return n
	}
	shown := widgets.NewToggle(func(shown bool) { c.edit(func(g *grid) { g.shown = shown }) })
	color := widgets.NewColorField(func(rgb widgets.RGB, _ widgets.Progress) {
		c.edit(func(g *grid) { g.color.R, g.color.G, g.color.B = rgb[0], rgb[1], rgb[2] })
	})
	pose := form.NewPose(func(pose spatial.Pose) { c.edit(func(g *grid) { g.pose = pose }) })
	c.refreshers = append(c.refreshers, func(g grid) {
		shown.SetOn(g.shown)
		color.SetColor(widgets.RGB{g.color.R, g.color.G, g.color.B})
		pose.SetValue(g.pose)
	})
	across := form.Range{Name: "The cells along each side", Least: 1, Most: mostCells, Step: 0.25}
	up := form.Range{Name: "The levels of cells above the ground", Most: mostCells, Step: 0.1}
	length := form.Range{Name: "The length of a cell", Unit: "m", Least: 1e-4, Most: 1e6}
	opacity := form.Range{Name: "The opacity", Most: 1, Step: 0.01}
	return form.Card(c.picker(), form.Row("Show", shown),
		form.Row("Cells across", count(across, func(g *grid) *int { return &g.cells })),
		form.Row("Cells up", count(up, func(g *grid) *int { return &g.levels })),
		form.Row("Cell size", number(length, func(g *grid) *float64 { return &g.length })),
		pose.Position, pose.Rotation, form.Row("Colour", color),
		form.Row("Opacity", number(opacity, func(g *grid) *float64 { return &g.color.A })))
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
		c.host.Notify("The grid is unchanged", err.Error())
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
