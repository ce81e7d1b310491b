package chrome

import (
	"cmp"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/theme"

	"github.com/pergola-sim/pergola/app/plugin"
	"github.com/pergola-sim/pergola/widgets"
)

const shortcutsTitle = "Keyboard shortcuts"

// ToggleShortcuts lists the shortcuts of some commands by their menus, or else their sections, in two columns.
func (c *Chrome) ToggleShortcuts(commands []plugin.Command) {
	if c.Sheet.Visible() && c.Sheet.title == shortcutsTitle {
		c.Sheet.Hide()
		return
	}
	commands = slices.DeleteFunc(slices.Clone(commands), func(c plugin.Command) bool { return c.Shortcut.Key == "" })
	for i, command := range commands {
		commands[i].Section = cmp.Or(string(command.Menu), command.Section)
	}
	slices.SortStableFunc(commands, func(a, b plugin.Command) int { return menuRank(a.Menu) - menuRank(b.Menu) })
	tight := layout.NewCustomPaddedVBoxLayout(3)
	columns, headings := [2]*fyne.Container{container.New(tight), container.New(tight)}, sections(commands)
	for _, section := range headings {
		column := columns[0]
		if len(column.Objects) >= (len(commands)+len(headings))/2 {
			column = columns[1]
		}
		heading := widgets.NewText(section)
		heading.Bold = true
		column.Add(container.New(layout.NewCustomPaddedLayout(10, 0, 0, 0), heading))
		for _, command := range commands {
			if command.Section == section {
				column.Add(shortcutRow(command))
			}
		}
	}
	c.Sheet.show(shortcutsTitle, []fyne.CanvasObject{container.NewGridWithColumns(2, columns[0], columns[1])}, nil)
}

func menuRank(menu plugin.Menu) int {
	if at := slices.Index(menus, menu); at >= 0 {
		return at
	}
	return len(menus)
}

func shortcutRow(command plugin.Command) fyne.CanvasObject {
	label, keys := widgets.NewText(strings.TrimSuffix(command.Label, "…")), widgets.NewText(command.Shortcut.String())
	label.Shrinks, keys.SizeName = true, theme.SizeNameCaptionText
	keyCap := widgets.NewBar(theme.ColorNameInputBackground, container.New(layout.NewCustomPaddedLayout(2, 2, 7, 7), keys))
	return container.New(layout.NewCustomPaddedLayout(0, 0, 0, 24), container.NewBorder(nil, nil, nil, keyCap, label))
}
