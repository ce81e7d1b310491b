package chrome

import (
	"cmp"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"github.com/pergola-sim/pergola/app/plugin"
	"github.com/pergola-sim/pergola/widgets"
	"github.com/pergola-sim/pergola/widgets/icon"
)

const (
	pickerWidth, maxPickerHeight = 480, 720
	otherGroup                   = plugin.Group("Other")
)

var groupOrder = map[plugin.Group]int{
	plugin.InspectGroup: -4, plugin.EditGroup: -3, plugin.ViewGroup: -2, plugin.RunGroup: -1, otherGroup: 1, plugin.BehindGroup: 2,
}

// PluginChoice is an item of the Plugins menu.
type PluginChoice struct {
	plugin.Definition
	// Ticked says that choosing it removes it.
	Ticked bool
	Choose func()
}

// picker is the Plugins menu: groups of plugins, under a field that narrows them.
type picker struct {
	choices []PluginChoice
	// shown has an entry for each row, which is nil for a heading.
	shown  []*PluginChoice
	search *widgets.SearchField
	rows   *widgets.Rows
	popUp  *widget.PopUp
}

func (c *Chrome) showPlugins(choices []PluginChoice) {
	for i := range choices {
		choices[i].Group = cmp.Or(choices[i].Group, otherGroup)
	}
	slices.SortStableFunc(choices, func(a, b PluginChoice) int {
		return cmp.Or(groupOrder[a.Group]-groupOrder[b.Group], cmp.Compare(a.Group, b.Group))
	})
	p := &picker{choices: choices}
	p.rows = widgets.NewRows(func(row int) {
		p.popUp.Hide()
		p.shown[row].Choose()
	})
	p.search = widgets.NewSearchField("Search the plugins", func(string) { p.narrow() })
	p.search.OnKey = func(key fyne.KeyName) bool {
		if key == fyne.KeyEscape {
			p.popUp.Hide()
		}
		return p.rows.Steer(key)
	}
	p.narrow()
	p.popUp = widget.NewPopUp(container.New(layout.NewCustomPaddedLayout(4, 2, 4, 4), container.NewBorder(p.search, nil, nil, nil, p.rows)), c.canvas)

	top, room := c.under(c.Plugins).Y, c.canvas.Size()
	size := fyne.NewSize(pickerWidth, min(maxPickerHeight, p.rows.FullHeight()+p.search.MinSize().Height+24)).Min(room.SubtractWidthHeight(16, top+40))
	p.popUp.Resize(size)
	p.popUp.ShowAtPosition(fyne.NewPos(room.Width-size.Width-8, top))
	c.canvas.Focus(p.search)
}

// fit is highest for a title that starts with what was typed, and lowest for a match in the summary alone.
func (p *picker) fit(title string, byName bool) int {
	switch {
	case strings.HasPrefix(strings.ToLower(title), strings.ToLower(p.search.Text)):
		return 2
	case byName:
		return 1
	}
	return 0
}

// narrow marks the best match, so that a few letters and Return add a plugin.
func (p *picker) narrow() {
	var rows []widgets.Row
	matches, group, best, bestFit := p.search.Matcher(), plugin.Group(""), -1, -1
	p.shown = nil
	for i, choice := range p.choices {
		name := choice.Title + " " + choice.Filename
		if !matches(name + " " + choice.Summary) {
			continue
		}
		if choice.Group != group {
			group = choice.Group
			rows, p.shown = append(rows, widgets.Row{Text: string(group), Heading: true}), append(p.shown, nil)
		}
		if fit := p.fit(choice.Title, matches(name)); p.search.Text != "" && fit > bestFit {
			best, bestFit = len(rows), fit
		}
		row := widgets.Row{Icon: icon.Blank, Text: choice.Title, Note: choice.Summary}
		if choice.Ticked {
			row.Icon, row.IconColor = icon.Check, theme.ColorNamePrimary
		}
		rows, p.shown = append(rows, row), append(p.shown, &p.choices[i])
	}
	if len(rows) == 0 {
		rows, p.shown = []widgets.Row{{Note: "No plugin matches.", Heading: true}}, []*PluginChoice{nil}
	}
	p.rows.Set(rows)
	p.rows.Mark(best)
}
